"""The drawing layer: what reaches plotext, and what reaches the terminal."""

import numpy as np
import pyte
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from condtui.tui.drawing import axes, escapes, inks, labels, raster
from condtui.tui.drawing.chart import Chart, Series
from condtui.tui.drawing.glyphs import BLANK, decode
from condtui.tui.drawing.grid import Grid

TEXT = st.text("ab 中文é\u0301عر👩\u200d🔬\ufe0f\x1b\n[]", max_size=14)


@given(st.lists(st.floats(), min_size=1, max_size=30), st.integers(0, 40), st.integers(0, 12), st.booleans())
def test_no_value_reaches_plotext_that_would_abort_it(values, width, height, joined):
    series = Series(np.arange(len(values), dtype=float), np.array(values), inks.GOOD, joined)
    chart = Chart(width, height, axes.linear(0, 30, 3), axes.decades(-6, 0, 3), [series])
    if chart.fits and any(1e-5 < value < 0.1 for value in values):
        assert (chart.grid.inks == inks.GOOD).any()


@given(st.floats(0, 10), st.floats(-1, 1))
def test_plotext_and_the_raster_put_a_point_on_the_same_cell(x, y):
    point = Series(np.array([x]), np.array([y]), inks.GOOD, joined=False)
    chart = Chart(50, 12, axes.linear(0, 10, 3), axes.linear(-1, 1, 3), [point])
    ((row, column),) = np.argwhere(chart.canvas(chart.grid).cells != BLANK)
    across, down = chart.dots(x, y)
    assert abs(column + 0.5 - across / 2) < 0.51 and abs(row + 0.5 - down / 4) < 0.51


@given(st.integers(0, 10**6), st.integers(1, 20), st.integers(1, 6))
def test_a_note_covers_as_little_as_a_search_of_every_place_finds(seed, width, height):
    taken = np.random.default_rng(seed).random((height, width)) < 0.2
    canvas, rows, columns = Grid(width, height), min(2, height), min(5, width)
    labels.place_note(canvas, [[("abcde", inks.BAD)]] * 2, taken, near=(0, 0))

    def covered(y, x):
        return taken[y : y + rows, max(0, x - 1) : x + columns + 1].sum()

    everywhere = np.ndindex(height - rows + 1, width - columns + 1)
    assert covered(*np.argwhere(canvas.cells != BLANK)[0]) == min(covered(y, x) for y, x in everywhere)


def test_a_line_from_far_outside_is_clipped_not_bent():
    columns, rows, _ = raster.line_dots(np.array([-1e6, 1e6]) + 0.5, np.array([-1e6, 1e6]) + 0.5, 10, 20)
    assert set(zip(columns, rows, strict=True)) == {(k, k) for k in range(10)}


@given(
    st.lists(st.lists(st.tuples(st.integers(-2, 12), st.integers(0, 2), TEXT, st.integers(0, 9))), max_size=4)
)
def test_the_changes_turn_one_grid_into_the_next(frames):
    screen, palette, old = pyte.Screen(16, 5), inks.palette("dark", "many"), Grid(12, 3)
    stream = pyte.Stream(screen)
    for puts in frames:
        new = Grid(12, 3)
        for put in puts:
            new.put(*put)
        stream.feed(escapes.changes(old, new, palette))
        for y, row in enumerate(new.cells.tolist()):
            assert cell_len(decode(row)) == 12
            shown = "".join(screen.buffer[y][x].data for x in range(12))
            assert shown.replace("\u0301", "").replace("á", "a") == decode(row).replace("\u0301", "").replace(
                "á", "a"
            )
        old = new


@given(st.lists(TEXT, max_size=6), st.integers(5, 30))
def test_wrapping_fits_and_loses_nothing(texts, width):
    grid = Grid(width, 1)
    lines = ["".join(text for text, _ in line) for line in grid.wrap([(text, 0) for text in texts])]
    assert all(grid.measure(line) <= width for line in lines)
    assert "".join("".join(lines).split()) == "".join("".join(texts).split())
