"""From blocks of numbers to a `Table`: drop the gaps, code the text, choose the model and reduce."""

import gc
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from condtui.core.arrays import Floats, Ints
from condtui.core.errors import InputError
from condtui.core.fitting.reduction import Reducer
from condtui.core.names import listed, shortened
from condtui.core.tables import limits
from condtui.core.tables.cells import Kind, kind_of
from condtui.core.tables.choice import STARTS_EMPTY, TOO_MANY_LABELS
from condtui.core.tables.coding import Feature, coded, in_order, names_of
from condtui.core.tables.request import TableRequest
from condtui.core.tables.table import GAP_LABEL, Origin, Table, UsedColumn
from condtui.core.tables.targets import TargetValues
from condtui.core.text import count, counted, exact, number, plain

_CODED_ROWS = 8192  # at a time, since indicators can make a block many times wider
_WORTH_COLLECTING = 4_000_000  # values


class Block(NamedTuple):
    """The used columns and then the target. A gap is NaN, and a label is its place in the column's list."""

    values: Floats
    rows: Ints  # the number of each row, as its owner would count
    share: float | None  # how much of the source has been read, where that is known


class RowSource(Protocol):
    origin: Origin
    columns: list[UsedColumn]
    target: UsedColumn | None
    skipped: dict[str, str]

    def blocks(self) -> Iterator[Block]: ...

    def remarks(self) -> list[str]: ...


def assemble(source: RowSource, request: TableRequest) -> Table:
    assembly = _Assembly(source, request)
    for block in source.blocks():
        assembly.add(block)
    return assembly.table()


class _Assembly:
    """Holds the rows while they are few or needed, and otherwise streams them into the reducer."""

    def __init__(self, source: RowSource, request: TableRequest) -> None:
        self._source, self._request, self._columns = source, request, source.columns
        self._target = TargetValues(source.target, request.model)
        self._names = [column.name for column in [*self._columns, source.target] if column]
        self._degrees = [1 if column.kind == "text" else request.degree for column in self._columns]
        self._ceilings = limits.STORED_MAGNITUDE ** (1 / np.array([*self._degrees, 1]))
        self._ceilings[-1] = limits.MAGNITUDE  # the target has no units to change
        self._reach, self._gaps = np.zeros(len(self._ceilings)), np.zeros(len(self._ceilings), int)
        self._rows = self._incomplete = 0
        # For each text column, how many of the rows used have each code.
        self._codes = {at: Counter[int]() for at, column in enumerate(self._columns) if column.kind == "text"}
        self._held: list[Floats] = []
        self._held_numbers: list[Ints] = []
        self._reducer: Reducer | None = None
        self._streamed: list[Feature] = []
        self._check_width(len(self._columns) - len(self._codes), 0)

    def add(self, block: Block) -> None:
        values, numbers = self._complete(block)
        self._rows += len(values)
        self._target.add(values[:, -1])
        for at, codes in self._codes.items():
            if len(codes) <= limits.LABELS:
                rows = np.bincount(values[:, at].astype(int))
                codes.update({code: int(rows[code]) for code in np.flatnonzero(rows).tolist()})
            if len(codes) > limits.LABELS and self._request.features:
                self._flaw(at)  # which refuses it at once
        self._held.append(values)
        self._held_numbers.append(numbers)
        if self._reducer is None and self._must_hold(block.share):
            return
        held, self._held, self._held_numbers = self._held, [], []
        self._stream(held[0] if len(held) == 1 else np.vstack(held))

    def table(self) -> Table:
        if not self._rows:
            why = " ".join(self._gap_remarks()) or "It needs one for each observation."
            raise InputError(f"The table has no complete row. {why}")
        self._check_smallness()
        target, skipped = self._source.target, dict(self._source.skipped)
        features = self._final_features(skipped)
        classes = self._classes(self._terms(features))
        reducer, values = self._reduced(features, bool(classes))
        design = reducer.design()
        if not design.rank:
            raise InputError(
                "Every feature is all zeros, so there is nothing to fit. Choose other --features."
            )
        names = names_of(features, self._columns)
        reach = [self._reach[at] if code is None else 1.0 for at, code in features]
        used = sorted({feature.column for feature in features})
        for at in set(used) & set(self._codes):
            labels = self._columns[at].labels
            labels[:] = [labels[code] for code in in_order(labels, list(self._codes[at]))]
        if target and target.kind == "text":
            target.labels[:] = classes
        columns = tuple(self._columns[at] for at in used)
        reading = [*self._source.remarks(), *_skip_remarks(skipped), *_coding_remarks(columns)]
        logistic = self._target.logistic
        if classes and not logistic:
            reading.append(f"Read {shortened(classes[0])} as 0 and {shortened(classes[1])} as 1.")
        return Table(
            request=self._request,
            origin=self._source.origin,
            design=design,
            reducer=reducer,
            model="logistic" if logistic else "linear",
            classes=classes if logistic else (),
            whole_values=self._target.whole_values,
            columns=columns,
            target=target,
            features=names,
            feature_columns=tuple(self._columns[feature.column] for feature in features),
            reach=np.array([*reach, self._reach[-1]]),
            values=values,
            row_numbers=None if values is None else np.concatenate(self._held_numbers),
            skipped=skipped,
            rows_dropped=self._incomplete + len(self._source.origin.rows_aside),
            rows_incomplete=self._incomplete,
            reading=tuple(map(plain, [*reading, *self._gap_remarks()])),
        )

    def _complete(self, block: Block) -> tuple[Floats, Ints]:
        """The rows that have no gap, once every value is known to be within reach of a float."""
        values, numbers, _ = block
        reach = _largest(values)
        if np.isnan(reach).any():
            gaps = np.isnan(values)
            incomplete = gaps.any(axis=1)
            self._gaps += gaps.sum(axis=0)
            self._incomplete += int(incomplete.sum())
            values, numbers = values[~incomplete], numbers[~incomplete]
            reach = _largest(values)
        if (reach > self._ceilings).any():
            at, column = np.argwhere(np.abs(block.values) > self._ceilings)[0]
            where, value = (
                f"Row {count(block.rows[at])} of column {shortened(self._names[column])}",
                block.values[at, column],
            )
            if np.isinf(value):
                raise InputError(f"{where} is infinite, which no fit can use. Correct it or empty it.")
            raise InputError(f"{where} holds {exact(value)}, {self._beyond(column, 'above', 1)}")
        self._reach = np.maximum(self._reach, reach)
        return values, numbers

    def _check_smallness(self) -> None:
        for column in np.flatnonzero((self._reach > 0) & (self._reach < 1 / self._ceilings))[:1]:
            name, reach = shortened(self._names[column]), exact(self._reach[column])
            raise InputError(f"Column {name} reaches only {reach}, {self._beyond(column, 'below', -1)}")

    def _beyond(self, column: int, side: str, sign: int) -> str:
        if column == len(self._columns) or self._degrees[column] == 1:
            return f"{side} the limit of {number(self._ceilings[column] ** sign)}. Store it in other units."
        return (
            f"whose power {self._degrees[column]} is {side} the limit of "
            f"{number(limits.STORED_MAGNITUDE**sign)}. Store it in other units, or lower --degree."
        )

    def _features_so_far(self) -> list[Feature]:
        """With an indicator for every label, since any of them may turn out not to be the first."""
        features = [Feature(at) for at in range(len(self._columns)) if at not in self._codes]
        for at, codes in self._codes.items():
            if len(codes) <= limits.LABELS:
                features += [Feature(at, code) for code in sorted(codes)]
        return features

    def _terms(self, features: Iterable[Feature]) -> int:
        return sum(self._degrees[feature.column] for feature in features) + (not self._request.no_intercept)

    def _must_hold(self, share: float | None) -> bool:
        size = self._rows * self._terms(self._features_so_far())
        if not (self._request.keep_rows or self._target.logistic or self._target.undecided):
            return size <= limits.REFINED_VALUES
        # Rows vary in length, so what the part read suggests for the whole is only trusted with a margin.
        foreseen = size / share / 1.2 if share and not self._target.undecided else 0
        if max(size, foreseen) > limits.KEPT_VALUES:
            job, other = (
                ("Minibatches need", "leave out --batch-size")
                if self._request.keep_rows
                else ("A logistic model needs", "use --model linear")
            )
            raise InputError(
                f"{job} every row in memory, and the table is past the limit of {count(limits.KEPT_VALUES)} "
                f"rows × columns. Take a sample of the rows, choose fewer --features, or {other}."
            )
        return True

    def _stream(self, values: Floats) -> None:
        features = self._features_so_far()
        numeric = len(self._columns) - len(self._codes)
        self._check_width(numeric, len(features) - numeric - len(self._codes))
        if self._reducer is None:
            self._reducer, self._streamed = self._new_reducer(features), features
        self._rearrange(self._reducer, features)
        for first in range(0, len(values), _CODED_ROWS):
            part = coded(values[first : first + _CODED_ROWS], features)
            self._reducer.add(part[:, :-1], part[:, -1])

    def _rearrange(self, reducer: Reducer, features: list[Feature]) -> None:
        if features != self._streamed:
            places = {feature: at for at, feature in enumerate(self._streamed)}
            reducer.rearrange(names_of(features, self._columns), list(map(places.get, features)))
            self._streamed = features

    def _new_reducer(self, features: list[Feature]) -> Reducer:
        target, degrees = self._source.target, [self._degrees[feature.column] for feature in features]
        names = names_of(features, self._columns)
        return Reducer(names, target.name if target else "", degrees, not self._request.no_intercept)

    def _reduced(self, features: list[Feature], classes: bool) -> tuple[Reducer, Floats | None]:
        if self._reducer is not None:
            self._rearrange(self._reducer, features)
            return self._reducer, None
        if self._rows * len(features) > _WORTH_COLLECTING:
            gc.collect()  # earlier tables lie in cycles, and the collector counts objects and not their sizes
        values, first = np.empty((self._rows, len(features) + 1), order="F"), 0
        self._held.reverse()
        while self._held:  # letting go of each block in turn keeps the rows in memory only once
            part = coded(self._held.pop(), features)
            values[first : first + len(part)] = part
            first += len(part)
        if classes:
            values[:, -1] = self._target.indices(values[:, -1])
        reducer = self._new_reducer(features)
        reducer.add(values[:, :-1], values[:, -1])
        return reducer, values

    def _final_features(self, skipped: dict[str, str]) -> list[Feature]:
        """The features in the source's order. Text that cannot be coded joins `skipped`."""
        features: list[Feature] = []
        for at, column in enumerate(self._columns):
            if at not in self._codes:
                features.append(Feature(at))
            elif flaw := self._flaw(at):
                skipped[column.name] = flaw
            else:
                features += [Feature(at, code) for code in in_order(column.labels, list(self._codes[at]))[1:]]
        if not features:
            why = "".join(f" {remark}" for remark in _skip_remarks(skipped))
            raise InputError(
                f"There is no column of numbers, or of labels that repeat, to predict from.{why}"
            )
        indicators = sum(feature.code is not None for feature in features)
        self._check_width(len(features) - indicators, indicators)
        return features

    def _flaw(self, at: int) -> str | None:
        """Why a text column cannot be coded. If it was asked for, that is a refusal."""
        column, codes = self._columns[at], self._codes[at]
        if column.starts_empty and (len(codes) == 1 or Kind.NUMBER in map(kind_of, column.labels)):
            return STARTS_EMPTY
        if 2 <= len(codes) <= limits.LABELS and max(codes) < len(column.labels):
            filled = [rows for code, rows in codes.items() if column.labels[code] != GAP_LABEL]
            return (
                None
                if 2 * len(filled) <= sum(filled) or self._request.features
                else "text that seldom repeats"
            )
        flaw = "text with one label" if len(codes) == 1 else TOO_MANY_LABELS
        if self._request.features:
            raise InputError(f"Column {shortened(column.name)} is {flaw}. Leave it out of --features.")
        return flaw

    def _check_width(self, numeric: int, indicators: int) -> None:
        if (terms := numeric * self._request.degree + indicators) > limits.TERMS:
            lower = ", or lower --degree" if self._request.degree > 1 else ""
            raise InputError(
                f"The fit would have {count(terms)} columns, and the limit is {count(limits.TERMS)}. "
                f"Choose fewer with --features or --exclude{lower}."
            )

    def _classes(self, terms: int) -> tuple[str, ...]:
        target = self._source.target
        if not (self._target.logistic or (target and target.kind == "text")):
            return ()
        classes = self._target.classes()
        if terms * len(classes) > limits.LOGISTIC_WEIGHTS:
            raise InputError(
                f"{count(terms)} columns for each of {len(classes)} classes are past the limit of "
                f"{count(limits.LOGISTIC_WEIGHTS)} weights. Choose fewer with --features or --exclude."
                + ("" if target and target.kind == "text" else " Or --model linear finds the same causes.")
            )
        return classes

    def _gap_remarks(self) -> list[str]:
        if not self._incomplete:
            return []
        worst = np.argsort(-self._gaps, kind="stable")[: np.count_nonzero(self._gaps)]
        where = listed([self._names[column] for column in worst], 4)
        return [f"Dropped {counted(self._incomplete, 'row')} with a value missing from {where}."]


def _largest(values: Floats) -> Floats:
    """The largest size in each column, or NaN if it has a gap."""
    return np.maximum(values.max(axis=0, initial=0), -values.min(axis=0, initial=0))


def _skip_remarks(skipped: dict[str, str]) -> list[str]:
    by_reason: dict[str, list[str]] = {}
    for name, reason in skipped.items():
        by_reason.setdefault(reason, []).append(name)
    groups = [f"{listed(names)} ({reason})" for reason, names in by_reason.items()]
    if len(groups) > 6:
        groups[5:] = [f"{sum(map(len, list(by_reason.values())[5:]))} more"]
    return [f"Skipped {'; '.join(groups)}."] if groups else []


def _coding_remarks(columns: Sequence[UsedColumn]) -> list[str]:
    remarks = []
    if text := [column for column in columns if column.kind == "text"]:
        indicators = counted(sum(len(column.labels) - 1 for column in text), "indicator")
        remarks.append(f"Coded {listed([column.name for column in text], 4)} as {indicators}.")
    if dates := [column.name for column in columns if column.kind == "date"]:
        remarks.append(f"Read {listed(dates, 4)} as days since 1970-01-01.")
    return remarks
