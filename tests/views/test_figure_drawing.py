"""Any description as a figure."""

import re
from io import BytesIO
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from figure_checks import faults
from PIL import Image

from condtui.tui.plots.description import (
    Axis,
    Curve,
    Guide,
    Listing,
    Marker,
    Message,
    Meter,
    Plot,
    Points,
    Role,
    Room,
    Shading,
    Span,
    Trail,
)
from condtui.tui.plots.figure import KINDS, Pane, draw_figure, is_figure
from condtui.tui.plots.figure_page import compose

AWKWARD = r"_cost $\frac{a$ <b>&amp; 100%"
STEPS = np.arange(200.0)


def alone(*pictures):
    return [[Pane(pictures, Room(100, 30))]]


def every_mark(name="raw"):
    title, unit = (Span("Title", Role.STRONG), Span(" · ", Role.FAINT), Span(name, 0)), Axis(-1, 1, name)
    valley = (
        Shading(lambda x, y: np.sqrt(x**2 + 9 * y**2) / 3),
        Trail(0.9 * 0.98**STEPS, 0.5 * (-0.97) ** STEPS, STEPS, 0, cloud_from=150),
    )
    curves = [Curve(STEPS, 0.9**STEPS, colour, f"{name} {colour}", steps=STEPS) for colour in range(3)]
    wild = Curve(STEPS[:5], np.array([1, 1e30, 1e300, np.inf, np.nan]), 3, "diverges")
    heat = Shading(
        lambda x, y: np.where(x < y + 1, np.floor(3.4 * (x + 1)), np.nan), "heat", tuple("abcdefg")
    )
    dots = Points(np.linspace(-1, 1, 20), np.sin(np.arange(20)), 1, "■")
    rows = tuple((Span(name), Meter(share, 1), Span(f"{share}")) for share in (0.2, 1.0))
    plots = (
        Plot(
            title, unit, unit, valley, (Marker(0, 0, 0, "●", name, True),), corner=(Span("κ 9"),), bare=True
        ),
        Plot(
            title,
            Axis(0, 200, "step", "symlog"),
            Axis(1e-7, 10, "loss", "log"),
            (*curves, wild, Guide("y", 1e-6, "tolerance"), Guide("x", 100, "now")),
            step=100,
            legend=(Span(name, 0), Span("other", 1)),
            caption="A caption that is long enough to need a second line under a plot of this width. " * 2,
        ),
        Plot(title, unit, unit, (heat, dots)),
    )
    room = Room(62, 20)
    return [
        [Pane(plots[:1], room), Pane(plots[1:2], room)],
        [Pane(plots[2:], room), Pane((Message(title, name),), room)],
        [Pane((Listing(title, rows, ("run", "", "share"), (2,), caption=name),), Room(124, 10))],
    ]


def words_in(svg):
    return [element.text for element in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


def test_no_text_lands_on_text_or_off_the_page():
    assert faults(every_mark()) == []


def test_crowded_ticks_are_thinned_across_and_the_layout_check_would_see_them():
    crowded = Axis(0, 1, ticks=((0.5, "one name"), (0.51, "another")))
    assert faults(alone(Plot((), crowded, Axis(0, 1)))) == []
    assert faults(alone(Plot((), Axis(0, 1), crowded))) == ["'one name' on 'another'"]


def test_stacked_plots_on_one_axis_line_up():
    heights = Axis(0, 1), Axis(0, 500_000, "a name")
    upper, lower = compose([[Pane((Plot((), Axis(0, 9), y),), Room(100, 16))] for y in heights], "").axes
    assert upper.bbox.intervalx == pytest.approx(lower.bbox.intervalx, abs=1)


def test_names_stay_text_whatever_matplotlib_is_set_to():
    with matplotlib.rc_context({"text.usetex": True, "svg.fonttype": "path"}):
        words = words_in(draw_figure(every_mark(AWKWARD), AWKWARD, "svg"))
    assert words.count(AWKWARD) >= 14
    assert {"step (log scale)", "10⁻⁶", "tolerance"} <= set(words)


def test_a_curve_shows_only_up_to_the_step_and_under_another_that_covers_it():
    x = np.linspace(0, 1, 11)
    curves = tuple(Curve(x, x * 0 + 0.5, colour, steps=np.arange(11)) for colour in (0, 1))
    plot = Plot((), Axis(0, 1), Axis(0, 1), curves, step=4)
    pixels = np.array(Image.open(BytesIO(draw_figure(alone(plot), "", "png"))).convert("RGB"))
    for colour in ((0xD5, 0x5E, 0), (0, 0x72, 0xB2)):
        columns = np.flatnonzero((pixels == colour).all(axis=2).any(axis=0))
        assert len(columns) / pixels.shape[1] == pytest.approx(0.38, abs=0.03)


@pytest.mark.parametrize("kind", KINDS)
def test_a_figure_is_repeatable_and_known_again_until_it_is_edited(kind, tmp_path):
    rows, path = alone(Plot((Span("Title"),), Axis(0, 1), Axis(0, 1))), tmp_path / f"out.{kind}"
    content = draw_figure(rows, "", kind)
    assert content == draw_figure(rows, "", kind)
    assert content.startswith({"svg": b"<?xml", "pdf": b"%PDF", "png": b"\x89PNG"}[kind])
    path.write_bytes(content)
    assert is_figure(path)
    if kind == "png":
        Image.open(path).verify()
    for changed in (content + b"\n% a note", re.sub(b"condtui", b"someone", content)):
        path.write_bytes(changed)
        assert not is_figure(path)
