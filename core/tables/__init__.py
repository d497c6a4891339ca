"""Users' tables, from the bytes of a file to a `Design`. Only this package imports pandas."""

from condtui.core.tables.table import Table, read_table, table_of

__all__ = ["Table", "read_table", "table_of"]
