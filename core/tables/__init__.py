"""Users' tables, from the bytes of a file to a `Design`. Only this package imports pandas."""

from condtui.core.tables.request import TableRequest
from condtui.core.tables.table import Table, table_of

__all__ = ["Table", "TableRequest", "table_of"]
