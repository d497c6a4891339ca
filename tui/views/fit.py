"""The data, and what each run makes of it now: curves for one feature, else predicted against actual."""

from functools import lru_cache
from math import ceil
from typing import NamedTuple

import numpy as np

from condtui.core.arrays import Floats
from condtui.core.explain.fitted import along_feature, feature_names, fitted_at
from condtui.core.names import shortened
from condtui.core.objectives.fit import Fit
from condtui.core.runs import Run
from condtui.core.text import count
from condtui.tui.plots.description import (
    Axis,
    Curve,
    Mark,
    Marker,
    Message,
    Picture,
    Plot,
    Points,
    Role,
    Room,
    Span,
    symbol_of,
)
from condtui.tui.views import fit_classes
from condtui.tui.views.frame import Entry, Frame
from condtui.tui.views.parts import around_followed, legend_of, linear_axis, title_of
from condtui.tui.views.steps import samples

_MOST_CURVES = 6
# A curve may swing this many times the data's range beyond the data before it leaves the axes.
_SWING = 1.5
# The axis closes in with the followed run, and fits the data once that is within this share of their range.
_CLOSE = 0.15


class _Backdrop(NamedTuple):
    x: Axis
    y: Axis
    marks: tuple[Mark, ...]


def draw(frame: Frame, room: Room) -> tuple[Picture, ...]:
    fit = frame.followed.run.objective.fit
    if fit is None:
        return (_network(frame),)
    if fit.classes:
        return (fit_classes.describe(frame, fit, room),)
    if fit.design.sample.features.shape[1] == 1:
        return (_curves(frame, fit, room),)
    return (_against_actual(frame, fit),)


def _curves(frame: Frame, fit: Fit, room: Room) -> Plot:
    entries, followed = around_followed(frame, _MOST_CURVES), frame.followed
    # A cell has one colour and the data's wins, so too many points would take all colour from the curves.
    stride = 1 if frame.fine else ceil(len(fit.design.sample.target) / max(room.width * room.height / 20, 20))
    backdrop = _curve_backdrop(fit, followed, _miss(frame, fit), frame.hide_answers, stride, room.width)
    curves, markers = [], []
    for place, entry in sorted(enumerate(entries, 1), key=lambda pair: pair[1] is followed):
        own, step = entry.run.objective.fit, frame.step_of(entry)
        assert own is not None
        x, rows = along_feature(own.design)
        # At speed a bouncing curve would flicker, or hide its bounce, so both of its sides are drawn.
        first = step - 1 if frame.blurred and 0 < step < entry.run.reached else step
        for shown in range(first, step + 1):
            y = _values(rows, entry.run, shown)
            curves.append(Curve(x, y, entry.ink))
        # Curves that have arrived cover each other, so each has its symbol at a place of its own.
        at = len(x) * place // (len(entries) + 1)
        if backdrop.y.low <= y[at] <= backdrop.y.high:
            markers.append(Marker(float(x[at]), float(y[at]), entry.ink, symbol_of(entry.ink)))
    pinned = {
        entry: curve for entry in frame.entries if entry.pinned and (curve := _pinned_curve(frame, entry))
    }
    return Plot(
        title_of("Fit"),
        *backdrop,
        moving=(*pinned.values(), *curves, *markers),
        corner=_rows_shown(fit, stride),
        legend=legend_of((*entries, *pinned)),
    )


def _pinned_curve(frame: Frame, entry: Entry) -> Curve | None:
    """Where a pinned run ended, if it too fitted a curve."""
    fit = entry.run.objective.fit
    if fit is None or fit.classes or fit.design.sample.features.shape[1] != 1:
        return None
    x, rows = along_feature(fit.design)
    return Curve(x, _values(rows, entry.run, frame.step_of(entry)), entry.ink)


def _values(rows: Floats, run: Run, step: int) -> Floats:
    with np.errstate(all="ignore"):
        return rows @ fitted_at(run, step)


def _rows_shown(fit: Fit, stride: int = 1) -> tuple[Span, ...]:
    shown, rows = len(fit.design.sample.target[::stride]), fit.design.rows
    return (Span(f"{shown} of {count(rows)} points", Role.MUTED),) if shown < rows else ()


def _miss(frame: Frame, fit: Fit) -> float | None:
    """The share of its first miss that the followed run has left, in coarse stages. None before it starts."""
    run, step = frame.followed.run, frame.step_of(frame.followed)
    if not step:
        return None
    if run.recipe.stop == "loss":
        # By the readings to come and not by this step's, so that a swing does not make the axis flicker.
        drawn = samples(run)
        share = np.sqrt(abs(drawn.readings[max(int(drawn.steps.searchsorted(step, "right")) - 1, 0) :].max()))
    else:  # the readings then say little of the fitted values
        with np.errstate(all="ignore"):
            share = np.linalg.norm(fitted_at(run, step) - fit.exact) / _first_miss(run, fit)
    if share * _first_miss(run, fit) <= _CLOSE * np.ptp(fit.design.sample.target):
        return 0
    return next((stage for stage in (0.125, 0.25, 0.5) if share <= stage), 1)


@lru_cache(maxsize=2)
def _first_miss(run: Run, fit: Fit) -> float:
    """The root mean square distance between the starting fit and the exact one."""
    return float(np.linalg.norm(fitted_at(run, 0) - fit.exact))


def _height_axis(
    fit: Fit, rows: Floats, run: Run, miss: float | None, answers: list[Floats], label: str
) -> Axis:
    """It holds the data and the answers; and the run's start and first overshoot, shrunk to its `miss`."""
    target = fit.design.sample.target
    reach = _SWING * float(np.ptp(target))
    held = [target, *(np.clip(values, target.min() - reach, target.max() + reach) for values in answers)]
    if miss is None:
        held.append(_values(rows, run, 0))
    elif miss:
        most, exact = 2.5 * float(np.abs(target).max()), rows @ fit.exact
        swings = (np.clip(np.nan_to_num(_values(rows, run, step)), -most, most) for step in (0, 1))
        held += [exact + miss * (swing - exact) for swing in swings]
    return linear_axis(np.concatenate(held), label)


@lru_cache(maxsize=2)
def _curve_backdrop(
    fit: Fit, entry: Entry, miss: float | None, hidden: bool, stride: int, width: int
) -> _Backdrop:
    design, ridge = fit.design, entry.run.recipe.ridge
    (x, rows), target = along_feature(design), design.sample.target
    exact = rows @ design.projection
    marks: list[Mark] = []
    if not hidden:
        marks.append(Curve(x, exact, Role.MUTED, "no ridge" if ridge else "exact fit", 0.93))
    if not hidden and ridge:
        marks.append(Curve(x, rows @ fit.exact, entry.ink, dashed=True))
    if fit.truth:
        truth = fit.truth(x)
        # Where the exact fit lies on the true curve, one line serves for both.
        if np.abs(truth - exact).max() > 0.1 * np.ptp(target):
            marks.append(Curve(x, truth, Role.MUTED, "true curve", 0.62, dashed=True))
    answers = [mark.y for mark in marks if isinstance(mark, Curve)]
    # The run is on its way there, and must not leave the picture even while that is hidden.
    if miss is not None and miss < 1:
        answers.append(rows @ fit.exact)
    y = _height_axis(fit, rows, entry.run, miss, answers, shortened(design.target, 24))
    feature = design.sample.features[:, 0]
    kept = np.argsort(feature, kind="stable")[::stride]
    marks.append(
        Points(feature[kept], target[kept], Role.STRONG, "•" if len(kept) <= max(0.7 * width, 60) else "")
    )
    return _Backdrop(linear_axis(x, shortened(feature_names(design)[0], 24), 0.02), y, tuple(marks))


def _against_actual(frame: Frame, fit: Fit) -> Plot:
    entry, sample = frame.followed, fit.design.sample
    backdrop = _scatter_backdrop(fit, entry, _miss(frame, fit))
    predicted = _values(sample.orthonormal, entry.run, frame.step_of(entry))
    points, legend = [Points(sample.target, predicted, entry.ink)], legend_of((entry,))
    if not frame.hide_answers:
        # It holds still, but is listed with what moves so that it is drawn underneath.
        points.insert(0, _exact_points(fit))
        legend += (Span("no ridge" if entry.run.recipe.ridge else "exact fit", Role.FAINT),)
    return Plot(
        title_of("Fit"),
        *backdrop,
        moving=tuple(points),
        corner=_rows_shown(fit),
        legend=legend,
    )


@lru_cache(maxsize=2)
def _exact_points(fit: Fit) -> Points:
    sample = fit.design.sample
    return Points(sample.target, sample.orthonormal @ fit.design.projection, Role.FAINT)


@lru_cache(maxsize=2)
def _scatter_backdrop(fit: Fit, entry: Entry, miss: float) -> _Backdrop:
    sample, exact = fit.design.sample, _exact_points(fit).y
    name = shortened(fit.design.target, 24)
    x = linear_axis(sample.target, f"actual {name}")
    y = _height_axis(fit, sample.orthonormal, entry.run, miss, [exact], f"predicted {name}")
    return _Backdrop(x, y, (_diagonal(x.low, x.high),))


@lru_cache(maxsize=2)
def _diagonal(low: float, high: float) -> Curve:
    ends = np.linspace(low, high, 21)
    return Curve(ends, ends, Role.MUTED, "perfect", 0.95, dashed=True)


def _network(frame: Frame) -> Picture:
    entry = frame.followed
    predictions = entry.run.at(frame.step_of(entry)).predictions
    if predictions is None:
        return Message(title_of("Fit"), "This problem has no data.")
    target, predicted = predictions
    x = linear_axis(target, "actual")
    return Plot(
        title_of("Fit", entry),
        x,
        linear_axis(target, "predicted", 0.2),
        (_diagonal(x.low, x.high),),
        (Points(target, predicted, entry.ink),),
    )
