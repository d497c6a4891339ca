"""Mending the terminal's input."""

import random

import pytest

from condtui.tui.driver.keyboard import ForgivingParser, InputMender


@pytest.mark.parametrize("cut", range(1, 8))
@pytest.mark.parametrize("gap", [0.01, 0.2, 1.0])
def test_an_answer_in_two_packets_is_not_typing(cut, gap):
    mender, answer = InputMender(), b"\x1b[12;34R"
    first, _ = mender.feed(b"a" + answer[:cut], 0, True)
    meanwhile, _ = mender.feed(b"", gap, True)
    assert mender.feed(answer[cut:] + b"b", gap, True) == ("b", [34]) and first == "a"
    # An Escape that stays alone for long must count as the key, which is harmless.
    assert meanwhile == ("\x1b[27u" if (cut, gap) == (1, 1.0) else "")


def test_a_letter_in_two_packets_is_one_letter():
    mender = InputMender()
    assert [mender.feed(bytes([byte]), 0, False)[0] for byte in "κ".encode()] == ["", "κ"]


@pytest.mark.parametrize(
    ("report", "expected"),
    [
        (b"\x1b[M \x85%\x1b[M#\x85%", "\x1b[<0;101;5M\x1b[<0;101;5m"),
        (b'\x1b[M"!!\x1b[M#!!', "\x1b[<2;1;1M\x1b[<2;1;1m"),
        (b"\x1b[M`!!", "\x1b[<64;1;1M"),
        (b"\x1b[MC!!", "\x1b[<35;1;1M"),
        (b"\x1b[32;230;5M", "\x1b[<0;230;5M"),
        (b"\x1b[M \0%", ""),
    ],
)
def test_old_mouse_reports_become_new_ones(report, expected):
    assert InputMender().feed(report, 0, False) == (expected, [])


def test_line_noise_never_raises():
    rng, mender, parser = random.Random(0), InputMender(), ForgivingParser()
    pieces = [b"\x1b", b"\x1b[", b"\x1b[M", b"\x1b[<", b";", b":", b"1", b"99999", b"M", b"R", b"u", b"~"]
    for now in range(4000):
        data = b"".join(rng.choice([*pieces, rng.randbytes(1)]) for _ in range(rng.randint(0, 9)))
        list(parser.messages(mender.feed(data, now, False)[0]))
    mender.feed(b"", 5000, False)
    assert list(parser.messages(mender.feed(b"\x1b[Aq", 5000, False)[0]))[-1].key == "q"
