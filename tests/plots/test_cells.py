"""The terminal renderer, on hand-made descriptions."""

import re

import numpy as np
import pytest
from painting import COLOUR, LOOKS, is_braille, painted
from rich.cells import cell_len
from rich.color import Color

from condtui.tui.plots.description import (
    Axis,
    Curve,
    Guide,
    Listing,
    Marker,
    Meter,
    Plot,
    Points,
    Role,
    Shading,
    Span,
)
from condtui.tui.plots.palette import BOLD, LAND, RUN, RUN_COLOURS, Look, ink, palette_for
from condtui.tui.plots.scales import scale_for

UNIT, LINE = Axis(0, 1), np.linspace(0, 1, 50)


def plot(*still, x=UNIT, y=UNIT, **rest):
    return Plot((Span("title"),), x, y, still, **rest)


def test_equal_decades_are_equally_far_apart_and_the_range_is_all_there():
    random = np.random.default_rng(0)
    for _ in range(400):
        low, span, upright = random.uniform(-30, 3), random.uniform(2, 40), random.random() < 0.5
        cells = int(random.integers(4, 50) if upright else random.integers(20, 200))
        scale = scale_for(Axis(10**low, 10 ** (low + span), scale="log"), cells, upright)
        places = [place for place, _ in scale.ticks]
        assert len(set(np.diff(np.floor(places)))) <= 1
        assert places == pytest.approx([scale.place(float(label)) for _, label in scale.ticks])
        assert -1e-6 <= scale.place(10**low) < scale.place(10 ** (low + span)) <= cells + 1e-6
        assert scale.place(10 ** (low + span)) - scale.place(10**low) > 0.45 * cells


@pytest.mark.parametrize("room", [(30, 7), (80, 20)])
def test_a_logarithmic_axis_says_so(room):
    axis = Axis(1, 1e6, "steps", "log")
    lines = painted([plot(x=axis, y=axis)], room).canvas.text().splitlines()
    assert "log" in lines[0]
    assert "steps, log scale" in lines[-2] or "steps (log)" in lines[-1]


@pytest.mark.parametrize("width", range(24, 60, 3))
def test_a_short_plot_has_room_for_two_numbers_beside_the_name_of_its_axis(width):
    steps = Axis(0, 1e5, "steps", "symlog", whole=True)
    lines = painted([plot(x=steps, y=Axis(1, 1e4, scale="log"))], (width, 9)).canvas.text().splitlines()
    assert "steps" in lines[-2] + lines[-1] and len(re.findall(r"\b1(?:0*|e\d)\b", lines[-1])) >= 2


@pytest.mark.parametrize("steps", [None, LINE])
@pytest.mark.parametrize(("x", "y"), [(LINE, LINE), (LINE, 0 * LINE + 0.4), (0 * LINE + 0.4, LINE)])
@pytest.mark.parametrize("layer", ["still", "moving"])
def test_curves_that_coincide_are_all_seen(x, y, steps, layer):
    curves = tuple(Curve(x, y, colour, steps=steps) for colour in range(3))
    canvas = painted([plot(*curves) if layer == "still" else plot(moving=curves)], (60, 16)).canvas
    assert set(canvas.front[is_braille(canvas.codes)]) == {ink(colour) for colour in range(3)}


def test_playing_uncovers_a_curve_as_far_as_the_step_and_stepping_back_covers_it():
    curve, painter, ends = Curve(LINE, LINE, 0, steps=100 * LINE), painted([], (64, 12)), []
    for step in (25, 100, 25):
        painter.paint([plot(curve, step=step, bare=True)])
        ends.append(np.flatnonzero(is_braille(painter.canvas.codes).any(axis=0)).max())
    assert ends == [15, 63, 15]


def test_points_stay_visible_under_curves():
    x = np.array([0.2, 0.5, 0.8])
    picture = plot(Points(x, x, Role.TEXT, "o"), moving=(Curve(LINE, LINE, 0),))
    assert painted([picture], (60, 16)).canvas.text().count("o") == 3


@pytest.mark.parametrize("look", LOOKS)
def test_values_that_would_abort_plotext_are_drawn(look):
    random = np.random.default_rng(1)
    wild = [np.nan, np.inf, -np.inf, 1e308, -1e308, 0, 1e-320, 0.3, 0.7, 5]
    axes = [UNIT, Axis(1, 1 + 1e-13), Axis(0, np.inf), Axis(1e-300, 1e300, scale="log"), Axis(0, 0)]
    for _ in range(40):
        x, y = random.choice(wild, (2, int(random.integers(0, 8))))
        still = Curve(x, y, 0, "name"), Curve(x, y, 1, dashed=True), Points(x, y, 2)
        guides = Guide("y", random.choice(wild), "guide"), Marker(*random.choice(wild, 2), 0, "●", "here")
        across, up = (axes[index] for index in random.integers(0, len(axes), 2))
        room = int(random.integers(1, 60)), int(random.integers(1, 16))
        text = painted([plot(*still, *guides, x=across, y=up, moving=still)], room, look).canvas.text()
        assert [len(line) for line in text.split("\n")] == [room[0]] * room[1]


def test_a_gap_in_a_curve_stays_a_gap():
    y = np.where(abs(LINE - 0.5) < 0.2, np.nan, 0.5)
    drawn = is_braille(painted([plot(Curve(LINE, y, 0))], (64, 12)).canvas.codes).any(axis=0)
    assert drawn[10] and drawn[55] and not drawn[26:42].any()


@pytest.mark.parametrize(
    "name", ["価格 (円)", "e\u0301te\u0301", "[bold]x[/]", "\x1b[2Jx", "👩\u200d🔬", "価" * 40]
)
def test_names_stay_text_and_keep_every_row_its_width(name):
    pictures = [
        plot(Marker(0.5, 0.5, 0, "●", name), x=Axis(0, 1, name), legend=(Span(name, 0),), caption=name),
        Listing((Span(name),), ((Span(name), Meter(0.5, 0)),)),
    ]
    canvas = painted(pictures, (71, 12)).canvas
    rows = canvas.segments(list(range(12)), palette_for(COLOUR, Color.parse("#000000")))
    lines = ["".join(segment.text for segment in row) for row in rows]
    assert {cell_len(line) for line in lines} == {71}
    assert "\x1b" not in "".join(lines)
    assert name.replace("\x1b", "\\x1b").replace("\u200d", "")[:8] in lines[0]


@pytest.mark.parametrize("look", LOOKS)
def test_a_landscape_is_shaded_on_every_terminal(look):
    bowl = plot(Shading(lambda x, y: 2 * np.hypot(x - 0.5, y - 0.5)), bare=True)
    canvas = painted([bowl], (33, 18), look).canvas
    assert len({tuple(cell) for cell in canvas.planes[(0, 2), 9].T}) >= 3
    assert canvas.text().isascii() or not look.ascii_only


def luminance(colour):
    rgb = np.array(colour.get_truecolor().normalized)
    return np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4) @ [0.2126, 0.7152, 0.0722]


@pytest.mark.parametrize("dark", [True, False])
@pytest.mark.parametrize("depth", ["truecolor", "256"])
def test_every_run_stands_out_on_the_valley_floor(dark, depth):
    palette = palette_for(Look(dark, depth), Color.parse("#000000" if dark else "#ffffff"))
    for run in range(RUN_COLOURS):
        style = palette[(RUN + run + BOLD) * 256 + LAND + 1]
        darker, lighter = sorted(luminance(colour) + 0.05 for colour in (style.color, style.bgcolor))
        assert lighter / darker >= 3  # WCAG's ratio for graphics


def test_a_listing_drops_its_optional_columns_and_scales_its_bars():
    rows = tuple(
        (Span(name), Span("a long remark"), Meter(share, 0)) for name, share in (("x", 1), ("y", 0.5))
    )
    listing = Listing((Span("title"),), rows, optional=(1,))
    assert "a long remark" in painted([listing], (40, 6)).canvas.text()
    lines = painted([listing], (24, 6)).canvas.text().splitlines()
    assert [line.count("█") for line in lines[1:4:2]] == [20, 10]


def test_a_curve_over_a_map_leaves_the_rest_of_it_alone():
    heat = Shading(lambda x, y: np.floor(3.5 * (x + y)), "heat")
    before, after = (painted([plot(heat, *more)], (60, 16)).canvas for more in ((), (Curve(LINE, LINE, 0),)))
    elsewhere = ~is_braille(after.codes)
    assert np.array_equal(before.planes[:, elsewhere], after.planes[:, elsewhere])
