"""The shadow screen's escapes, played on an emulator, against a plain grid of what was drawn."""

import math
import random

import pyte
import pytest
from rich.cells import cell_len
from rich.console import Console
from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip

from condtui.tui.driver.glyphs import is_ambiguous
from condtui.tui.driver.shadow import ShadowScreen

WIDTH, HEIGHT = 70, 4
STYLES = [
    "",
    "red",
    "bold #e69f00 on #102030",
    "on #102030",
    "reverse blue",
    "underline italic on color(200)",
]


def escapes(x, y, segments, colours="truecolor"):
    strip = Strip([Segment(text, Style.parse(style) if style else None) for text, style in segments])
    return f"\x1b[{y + 1};{x + 1}H{strip.render(Console(color_system=colours))}\n\x1b[1;1H"


def emulated(text):
    screen = pyte.Screen(WIDTH, HEIGHT)
    pyte.Stream(screen).feed("\x1b[?7l" + text)
    return screen


def looks(cell):
    """What can be seen of a cell."""
    if not cell.data:
        return ""
    return cell.bg if cell.data == " " and not (cell.reverse or cell.underscore) else cell


def shadow_screen(can_show=lambda _: True):
    shadow = ShadowScreen(can_show)
    shadow.forget(WIDTH, HEIGHT)
    return shadow


@pytest.mark.parametrize("colours", ["truecolor", "256", "standard"])
@pytest.mark.parametrize("seed", range(6))
def test_any_updates_in_any_portions_give_what_was_drawn(seed, colours):
    rng, shadow, sent = random.Random(seed), shadow_screen(), ""
    grid = [[(" ", "")] * WIDTH for _ in range(HEIGHT)]
    for y in range(HEIGHT):
        shadow.draw(escapes(0, y, grid[y]))
    for _ in range(60):
        cells = []
        for _ in range(rng.randint(1, 8)):
            style = rng.choice(STYLES)
            for letter in rng.choices("ab  κ⣿日本", k=rng.randint(1, 4)):
                cells += [(letter, style), ("", style)][: cell_len(letter)]
        x, y = rng.randint(0, WIDTH - len(cells)), rng.randrange(HEIGHT)
        row = grid[y]
        row[x : x + len(cells)] = cells
        # A wide character that has lost a half is a blank.
        if x and cell_len(row[x - 1][0]) == 2:
            row[x - 1] = " ", row[x - 1][1]
        if (end := x + len(cells)) < WIDTH and not row[end][0]:
            row[end] = " ", row[end][1]
        shadow.draw(escapes(x, y, [cell for cell in cells if cell[0]], colours))
        if rng.random() < 0.7:
            sent += shadow.changes(rng.choice([1, 100, math.inf]))
    sent += shadow.changes(math.inf)
    expected = emulated("".join(escapes(0, y, row, colours).replace("\n", "") for y, row in enumerate(grid)))
    shown = emulated(sent)
    for y in range(HEIGHT):
        assert [looks(shown.buffer[y][x]) for x in range(WIDTH)] == [
            looks(expected.buffer[y][x]) for x in range(WIDTH)
        ]
    assert shadow.up_to_date and shadow.changes(math.inf) == ""


def test_only_the_cells_that_differ_are_sent():
    shadow = shadow_screen()
    shadow.draw(escapes(0, 1, [("step 1741   ", "red")]))
    shadow.changes(math.inf)
    shadow.draw(escapes(0, 1, [("step 1742", "red"), ("   ", "blue")]))
    assert shadow.changes(math.inf) == "\x1b[2;9H2"


def test_a_small_change_goes_first_and_a_large_one_is_not_starved():
    shadow, sent = shadow_screen(), []
    shadow.draw(escapes(0, 0, [("x" * 32, "")]))
    for turn in range(700):
        shadow.draw(escapes(0, 3, [("ab"[turn % 2], "")]))
        sent.append(shadow.changes(1))
    assert sent[0].endswith("a") and "x" * 32 in "".join(sent)


def test_a_block_that_cannot_be_shown_becomes_a_blank_in_its_main_colour():
    shadow = shadow_screen(str.isascii)
    shadow.draw(escapes(0, 0, [("▇▁", "#e69f00 on blue"), ("█", "red")]))
    row = emulated(shadow.changes(math.inf)).buffer[0]
    assert [looks(row[x]) for x in range(3)] == ["e69f00", "blue", "red"]


def test_a_frame_for_a_larger_terminal_is_cut_to_this_one():
    shadow = shadow_screen()
    shadow.draw(escapes(0, 0, [("a" * (WIDTH - 1) + "日本", "")]) + escapes(0, HEIGHT, [("below", "")]))
    assert "".join(emulated(shadow.changes(math.inf)).display).strip() == "a" * (WIDTH - 1)


@pytest.mark.parametrize(
    ("can_show", "text", "expected"),
    [
        (str.isascii, "╭─κ=é⠤●日|", "+-k=e-o? |"),
        (lambda character: not is_ambiguous(character), "╭─κ⠤●|", "+-k⠤o|"),
        (lambda _: True, "e\u0301\x07\x9b|", "e\u0301|"),
        (lambda _: True, "👩\u200d🔬❤\ufe0f|", "👩\x1b[1;3H❤ |"),
    ],
)
def test_stand_ins_keep_every_column_in_place(can_show, text, expected):
    shadow = shadow_screen(can_show)
    shadow.draw(escapes(0, 0, [(text, "")]))
    assert shadow.changes(math.inf) == "\x1b[1;1H\x1b[0m" + expected
