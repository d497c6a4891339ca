"""The true error beside the training error, which shows when it would pay to stop early."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from condtui.core.objectives.fit import Fit
from condtui.core.text import count, number
from condtui.tui.plots.description import (
    Axis,
    Curve,
    Guide,
    Mark,
    Marker,
    Message,
    Picture,
    Plot,
    Role,
    Room,
    symbol_of,
)
from condtui.tui.views.frame import Entry, Frame
from condtui.tui.views.parts import around_followed, legend_of, log_axis, title_of
from condtui.tui.views.steps import extent, samples, step_axis

_MOST_RUNS = 6
# The lowest true error is pointed out once the error has risen to this many times as much.
_RISEN = 1.25
_APART = 1.5


def draw(frame: Frame, room: Room) -> tuple[Picture, ...]:
    followed, fit = frame.followed, frame.followed.run.objective.fit
    if fit is None or fit.truth is None:
        return (Message(title_of("True error"), "Only the built-in fit has a true curve to measure from."),)
    entries = around_followed(frame, _MOST_RUNS)
    y, still = _curves(
        fit, entries, followed, tuple(extent(each.run) for each in entries), frame.hide_answers
    )
    errors = {each: each.run.at(frame.step_of(each)).true_error or 0.0 for each in entries}
    heads = [
        Marker(frame.step_of(each), error, each.ink, symbol_of(each.ink))
        for each, error in sorted(errors.items(), key=lambda item: item[0] is not followed)
    ]
    named = _training_label(followed, frame.step, y)
    plot = Plot(
        title_of("True error"),
        # Overfitting sets in over decades of steps, so this axis is always logarithmic.
        step_axis(replace(frame, log_steps=True)),
        y,
        still,
        (*heads, *named),
        frame.step,
        legend=legend_of(entries),
    )
    if frame.hide_answers:
        return (plot,)
    now = errors.get(followed, np.nan)
    if np.isfinite(now):
        heads[0] = heads[0]._replace(label=number(now, 3))
    return (plot._replace(moving=(*_lowest(followed, frame.step, now), *heads, *named)),)


@lru_cache(maxsize=2)
def _curves(
    fit: Fit, entries: tuple[Entry, ...], followed: Entry, extents: tuple[int, ...], hidden: bool
) -> tuple[Axis, tuple[Mark, ...]]:
    exact = float(fit.true_errors(fit.design.projection))
    marks: list[Mark] = [] if hidden else [Guide("y", exact, f"exact fit {number(exact, 3)}")]
    drawn = samples(followed.run)
    steps = drawn.steps.astype(float)
    marks.append(Curve(steps, drawn.training_errors, Role.MUTED, dashed=True, steps=steps))
    held = [np.array([exact]), drawn.training_errors[:1]]
    for entry in sorted(entries, key=lambda entry: entry is followed):
        drawn = samples(entry.run)
        steps = drawn.steps.astype(float)
        marks.append(Curve(steps, drawn.true_errors, entry.ink, steps=steps))
        held.append(np.minimum(drawn.true_errors, 30 * max(drawn.true_errors[0], exact)))
    # The training error of an interpolation falls for ever, and may leave at the bottom.
    least = np.nanmin(np.concatenate(held))
    held.append(np.maximum(samples(followed.run).training_errors[-1:], least / 3))
    return log_axis(np.concatenate(held), "mean squared error", 12), tuple(marks)


def _training_label(entry: Entry, step: int, y: Axis) -> tuple[Marker, ...]:
    """At the latest point where the dashed curve is in view, and clear of the run's own."""
    drawn = samples(entry.run)
    training = drawn.training_errors
    apart = (training / _APART > drawn.true_errors) | (training < drawn.true_errors / _APART)
    places = np.flatnonzero(apart & (drawn.steps <= step) & (training > y.low) & (training < y.high))[-1:]
    return tuple(Marker(drawn.steps[at], training[at], Role.MUTED, label="training error") for at in places)


def _lowest(entry: Entry, step: int, now: float) -> tuple[Marker, ...]:
    drawn = samples(entry.run)
    passed = np.nan_to_num(drawn.true_errors[: max(1, drawn.steps.searchsorted(step, "right"))], nan=np.inf)
    best = int(passed.argmin())
    at, error = int(drawn.steps[best]), float(passed[best])
    # A run that bounces has its lowest error a step or two ago, which is no sign of overfitting.
    if not (at and now > _RISEN * error and step > _RISEN * at + 1):
        return ()
    # Later steps are sampled, so the lowest of them is only near the lowest of all.
    where = f"at step {at}" if at == best and at < 100 else f"near step {count(round(float(f'{at:.2g}')))}"
    return (Marker(at, error, Role.STRONG, "★", f"{number(error, 3)} {where}"),)
