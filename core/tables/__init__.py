"""Users' tables, from the bytes of a file to a `Design`. Only this package imports pandas."""

from condtui.core.tables.table import Table, table_of

__all__ = ["Table", "table_of"]
