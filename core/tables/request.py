"""What to read from a table."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TableRequest:
    data: str  # a path, or - for standard input
    target: str | None = None
    features: tuple[str, ...] = ()
    degree: int = 1
    no_intercept: bool = False
    sheet: str | None = None
