"""Users' tables, from a file, an array or a DataFrame to a `Design`. Only this package imports pandas."""

from condtui.core.tables.reading import numeric_columns, table_from, table_of
from condtui.core.tables.request import MODELS, TableRequest
from condtui.core.tables.table import Origin, Table, UsedColumn

__all__ = [
    "MODELS",
    "Origin",
    "Table",
    "TableRequest",
    "UsedColumn",
    "numeric_columns",
    "table_from",
    "table_of",
]
