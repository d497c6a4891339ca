"""The built-in lectures on a real pseudo-terminal, with nothing but a clicker."""

import os
import re

import pytest
from lecture_kit import built_in, revealed
from terminals import CONDTUI, Terminal

from condtui.tui.lecture.slide import text_of

# What the footer offers before each beat.
OFFERS = {"show": "PgDn next scene", "ask": "PgDn ask", "play": "PgDn play", "reveal": "PgDn reveal"}


def squeezed(text):
    return re.sub(r"[\s│]", "", text)


def beats_of(name):
    """Each beat's scene, and all that must be on screen, whole, at 80×24."""
    scenes = built_in(name).scenes
    beats = [(index, beat) for index, scene in enumerate(scenes) for beat in scene.beats]
    for (index, beat), following in zip(beats, [*beats[1:], None], strict=True):
        slide = revealed(name, index).slide
        parts = {"show": [slide.text, slide.formula], "reveal": [slide.answer]}
        words = [text_of(part) for part in parts.get(beat, [slide.text, slide.formula, slide.question])]
        words += [f"{index + 1}/{len(scenes)} {slide.title}", OFFERS[following[1]] if following else "PgUp"]
        if beat == "reveal":
            words += [number.caption for number in slide.numbers]
        yield index, beat, words


def secrets(slide):
    """The numbers that the reveal brings. One or two digits could as well be on an axis."""
    said = {phrase.text for phrase in slide.text + slide.formula + slide.question}
    brought = {phrase.text for phrase in slide.answer if phrase.computed} | {n.text for n in slide.numbers}
    return {text for text in brought - said if len(text) > 2} | {"diverges", "stalls"}


@pytest.mark.parametrize(
    ("name", "onward", "backward"),
    [("conditioning", "pagedown", "pageup"), ("noise", "right", "left"), ("curvature", "down", "up")],
)
def test_a_lecture_forward_and_back(name, onward, backward):
    beats = list(beats_of(name))
    with Terminal([*CONDTUI, "lecture", name, "--fps", "5"]) as terminal:

        def arrive(words, secret=frozenset()):
            """All is waited for together, since half of a frame still has parts of the last scene in it."""

            def there():
                text, screen = terminal.text, squeezed(terminal.text)
                counting = re.search(r"step \d", text.splitlines()[0])
                leaking = secret and (counting or secret & set(re.findall(r"\S*\w%?", text)))
                return all(squeezed(each) in screen for each in words) and not (leaking or "press 0" in text)

            terminal.wait_until(there, timeout=60)

        for index, beat, words in beats:
            arrive(words, set() if beat == "reveal" else secrets(revealed(name, index).slide))
            terminal.send(onward)  # which at the very end does nothing
        for _, _, words in reversed(beats):
            arrive(words)
            terminal.send(backward)
        terminal.send("q")
        assert terminal.wait_for_exit() == 0 and terminal.modes == terminal.modes_before


def test_notes_go_to_the_other_terminal_alone():
    with Terminal(["sleep", "600"]) as laptop:
        name = os.ttyname(laptop._slave)
        with Terminal([*CONDTUI, "lecture", "--scene", "6", "--notes-on", name]) as projector:
            projector.wait_for("6/16", "PgDn ask")
            laptop.wait_until(lambda: projector.run_for(0.01) or "2237 steps" in laptop.text)
            laptop.wait_for("promised", "Next    A deeper bowl")
            laptop.hang_up()
            projector.send(*["pagedown"] * 4)
            projector.wait_for("7/16")
            assert b"promised" not in projector.output


def test_notes_are_never_sent_to_the_projector_or_a_file(tmp_path):
    (tmp_path / "mine").write_text("mine")
    for path, cause in (("/dev/stdout", "the class will see"), (tmp_path / "mine", "not a terminal")):
        with Terminal([*CONDTUI, "lecture", "--notes-on", str(path)], (200, 24)) as terminal:
            assert terminal.wait_for_exit() == 2 and cause in terminal.text
    assert (tmp_path / "mine").read_text() == "mine"
