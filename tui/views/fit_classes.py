"""A classifier's fit: the rows by class, and where each run now draws the line between them."""

from functools import lru_cache

import numpy as np

from condtui.core.arrays import Bools, Floats, Ints
from condtui.core.explain.fitted import (
    along_feature,
    boundary,
    chances,
    feature_names,
    fitted_at,
    over_features,
)
from condtui.core.names import shortened
from condtui.core.objectives.fit import Fit
from condtui.core.text import count, percent
from condtui.tui.plots.description import (
    CLASSES,
    Axis,
    Curve,
    Guide,
    Mark,
    Plot,
    Points,
    Role,
    Room,
    Shading,
    Span,
    symbol_of,
)
from condtui.tui.views.frame import Entry, Frame
from condtui.tui.views.parts import around_followed, legend_of, linear_axis, title_of

_SEPARABLE = "Separable classes have no minimum: the weights grow for ever. Add a ridge."
_MOST_RUNS = 4
_CHANCE_TICKS = ((0.0, "0"), (0.5, "0.5"), (1.0, "1"))


def describe(frame: Frame, fit: Fit, room: Room) -> Plot:
    features, classes = fit.design.sample.features.shape[1], len(fit.classes)
    if features == 2 and classes <= len(CLASSES):
        plot = _boundaries(frame, fit, room)
    elif features == 1 and classes == 2:
        plot = _chance_curves(frame, fit)
    else:
        plot = _chances_by_class(frame, fit, room)
    plot = plot._replace(live=True)
    if frame.hide_answers:
        return plot
    caption = plot.caption if frame.followed.run.objective.has_minimum else _SEPARABLE
    return plot._replace(corner=_score(frame, fit), caption=caption)


def _chances_now(frame: Frame, entry: Entry, rows: Floats) -> Floats:
    return chances(rows, fitted_at(entry.run, frame.step_of(entry)))


def _is_right(fit: Fit, given: Floats) -> Bools:
    """Whether each sampled row's own class is given more than any other. A tie is not right."""
    own = given[np.arange(len(given)), fit.design.sample.target.astype(int)]
    return (given >= own[:, None]).sum(axis=1) == 1


def _score(frame: Frame, fit: Fit) -> tuple[Span, ...]:
    entry, design = frame.followed, fit.design
    given = _chances_now(frame, entry, design.sample.orthonormal)
    if not np.ptp(given) > 0:
        return ()
    of = f" of {count(len(given))} sampled rows" if len(given) < design.rows else ""
    return (
        Span(f"{symbol_of(entry.ink)} {percent(float(_is_right(fit, given).mean()))}{of} right", entry.ink),
    )


def _class_names(fit: Fit) -> list[str]:
    """A bare number says nothing without its column's name."""
    numbered = all(label.lstrip("-").replace(".", "", 1).isdigit() for label in fit.classes)
    prefix = f"{shortened(fit.design.target, 12)} " if numbered else ""
    return [prefix + shortened(label, 14) for label in fit.classes]


def _boundaries(frame: Frame, fit: Fit, room: Room) -> Plot:
    entries = around_followed(frame, _MOST_RUNS)
    x, y, _ = over_features(fit.design)
    on_top = sorted(entries, key=lambda entry: entry is frame.followed)
    tinted = not frame.hide_answers and frame.followed.run.objective.has_minimum
    crowded = not frame.fine and len(fit.design.sample.target) > room.width * room.height / 2
    across, up = (shortened(name, 24) for name in feature_names(fit.design))
    return Plot(
        title_of("Boundary"),
        Axis(float(x[0]), float(x[-1]), across),
        Axis(float(y[0]), float(y[-1]), up),
        _class_marks(fit, tinted, crowded),
        tuple(_boundary_of(fit, entry, frame.step_of(entry)) for entry in on_top),
        legend=(*map(Span, _class_names(fit), CLASSES), *legend_of(entries)),
        caption="The best boundary is where the tints meet." if tinted and room.height >= 18 else "",
    )


@lru_cache(maxsize=2 * _MOST_RUNS)  # for the runs that have ended, while a slow one goes on
def _boundary_of(fit: Fit, entry: Entry, step: int) -> Curve:
    x, y, rows = over_features(fit.design)
    with np.errstate(all="ignore"):
        logits = rows @ fitted_at(entry.run, step)
    return Curve(*boundary(x, y, logits), entry.ink, bold=True)


@lru_cache(maxsize=2)
def _class_marks(fit: Fit, tinted: bool, crowded: bool) -> tuple[Mark, ...]:
    def tint(x: Floats, y: Floats) -> Floats:
        given = chances(fit.design.orthonormal_at(np.column_stack([x.ravel(), y.ravel()])), fit.exact)
        return given.argmax(axis=1).astype(float).reshape(x.shape)

    sample = fit.design.sample
    marks: list[Mark] = [Shading(tint, "tint")] if tinted else []
    for index, colour in enumerate(list(CLASSES)[: len(fit.classes)]):
        x, y = sample.features[sample.target == index].T
        marks.append(Points(x, y, colour, "" if crowded else symbol_of(colour)))
    return tuple(marks)


def _chance_curves(frame: Frame, fit: Fit) -> Plot:
    entries, (x, rows) = around_followed(frame, _MOST_RUNS), along_feature(fit.design)
    on_top = sorted(entries, key=lambda entry: entry is frame.followed)
    exact = not frame.hide_answers and frame.followed.run.objective.has_minimum
    return Plot(
        title_of("Fit"),
        linear_axis(x, shortened(feature_names(fit.design)[0], 24), 0.02),
        Axis(-0.08, 1.08, f"chance of {_class_names(fit)[1]}", ticks=_CHANCE_TICKS),
        _rows_at_ends(fit, exact),
        tuple(Curve(x, _chances_now(frame, entry, rows)[:, 1], entry.ink) for entry in on_top),
        legend=legend_of(entries),
    )


@lru_cache(maxsize=2)
def _rows_at_ends(fit: Fit, exact: bool) -> tuple[Mark, ...]:
    sample, (x, rows) = fit.design.sample, along_feature(fit.design)
    marks = Guide("y", 0.5, colour=Role.FAINT), Points(sample.features[:, 0], sample.target, Role.TEXT)
    return (
        (Curve(x, chances(rows, fit.exact)[:, 1], Role.MUTED, "exact fit", 0.8), *marks) if exact else marks
    )


def _chances_by_class(frame: Frame, fit: Fit, room: Room) -> Plot:
    """A strip of rows for each class. Two classes part to the sides; more all move to the right."""
    entry, sample, names = frame.followed, fit.design.sample, _class_names(fit)
    given, labels = _chances_now(frame, entry, sample.orthonormal), sample.target.astype(int)
    two = len(names) == 2
    x, y = given[:, 1] if two else given[np.arange(len(labels)), labels], _spread(labels)
    # Before the first step every class has the same chance, which is no mistake yet.
    wrong = ~_is_right(fit, given) & (np.ptp(given) > 0)
    stride = -(-len(names) // max(room.height // 2 - 2, 1))
    return Plot(
        title_of("Rows by class", entry),
        Axis(-0.03, 1.03, f"chance of {names[1] if two else 'its own class'}", ticks=_CHANCE_TICKS),
        Axis(-0.6, len(names) - 0.4, ticks=tuple(enumerate(names))[::stride]),
        (Guide("x", 0.5, "boundary"),) if two else (),
        (Points(x[wrong], y[wrong], Role.BAD, "×"), Points(x[~wrong], y[~wrong], entry.ink)),
        caption="× is a row put in the wrong class." if wrong.any() and room.height >= 18 else "",
    )


def _spread(labels: Ints) -> Floats:
    """Heights that scatter each class's rows evenly over its strip, by the golden ratio."""
    return labels + 0.7 * (np.arange(len(labels)) * 0.6180339887 % 1 - 0.5)
