"""Which columns are the target and the features, and why the others are skipped."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from condtui.core.errors import InputError
from condtui.core.names import find, listed, matches, shortened
from condtui.core.tables import limits
from condtui.core.tables.request import TableRequest
from condtui.core.tables.table import UsedColumn

DEFAULT_TARGETS = ("y", "target")
IDENTIFIER, EMPTY, NESTED = "an identifier", "empty", "lists or records"
STARTS_EMPTY = "empty in its first rows"
TOO_MANY_LABELS = f"text with over {limits.LABELS} labels"
# id, user_id, ID number, PassengerId and #, but not acid or valid.
_ID_NAME = re.compile(r"(?i:(?<![^\W\d_])(?:id|identifier)(?![^\W_]))|[a-z]I[dD]$|^#$|^(?i:user|item|row)id$")


class Candidate(NamedTuple):
    column: UsedColumn
    unfit: str | None = None  # why it is no feature unless it is asked for


class ColumnChoice(NamedTuple):
    features: list[UsedColumn]
    target: UsedColumn | None
    skipped: dict[str, str]  # each other column, with the reason

    @property
    def used(self) -> list[UsedColumn]:
        return [*self.features, self.target] if self.target else self.features


def named_like_id(name: str) -> bool:
    return _ID_NAME.search(name) is not None


def evident_target(names: Sequence[str], named: bool) -> int | None:
    """The column that a file's target is taken to be: y or target, or the last if they have no names."""
    if not named:
        return len(names) - 1
    return next((found[0] for name in DEFAULT_TARGETS if (found := matches(name, names))), None)


def choose(candidates: Sequence[Candidate], request: TableRequest, default: int | None) -> ColumnChoice:
    """`default` is the target's place among the candidates, unless the request names one."""
    columns, unfit = [each.column for each in candidates], dict(candidates)
    names = [column.name for column in columns]

    def looked_up(wanted: Sequence[str]) -> list[UsedColumn]:
        return list(dict.fromkeys(columns[find(name, names)] for name in _rejoined(wanted, names)))

    at = default if request.target is None else find(request.target, names)
    if at is None and request.needs_target:
        choices = listed([column.name for column in columns if not unfit[column]], 20) or "another table"
        raise InputError(f"Name the column to predict with --target. Choose from {choices}.")
    target = None if at is None else columns[at]
    asked, excluded = looked_up(request.features), set(looked_up(request.exclude))
    if target and (target in asked or target in excluded):
        option = "--features" if target in asked else "--exclude"
        raise InputError(f"{shortened(target.name)} is the target, so leave it out of {option}.")

    # Labels that begin late cost no rows, since a gap is a label. Numbers would cost all those before them.
    for column in columns:
        if unfit[column] == STARTS_EMPTY and column is not target and not (asked or request.numbers_only):
            column.kind, column.starts_empty, unfit[column] = "text", True, None

    def reason(column: UsedColumn) -> str | None:
        if column in excluded:
            return "in --exclude"
        if asked:
            return None if column in asked else unfit[column] or "not in --features"
        if request.numbers_only and (column.kind == "text" or unfit[column] == IDENTIFIER):
            return "text" if column.kind == "text" else None
        return unfit[column]

    skipped = {each.name: why for each in columns if each is not target and (why := reason(each))}
    features = [each for each in asked or columns if each is not target and each.name not in skipped]
    choice = ColumnChoice(features, target, skipped)
    for column in choice.used:
        if unfit[column] in (EMPTY, NESTED):
            raise InputError(f"Column {shortened(column.name)} has no values to fit ({unfit[column]}).")
    return choice


def _rejoined(parts: Sequence[str], names: Sequence[str]) -> list[str]:
    """The columns asked for, where the option's commas have split names that hold one."""
    reach, wanted, at = 1 + max((name.count(",") for name in names), default=0), [], 0
    while at < len(parts):
        ends = range(min(at + reach, len(parts)), at + 1, -1)
        end = next((end for end in ends if matches(",".join(parts[at:end]), names)), at + 1)
        wanted.append(",".join(parts[at:end]))
        at = end
    return wanted
