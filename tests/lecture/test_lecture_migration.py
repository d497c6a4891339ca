"""Format 1 files mean what they meant. as_released.json is what release 1.0 made of those in format1/."""

import json
from pathlib import Path

import pytest

from condtui.tui.lecture import script
from condtui.tui.lecture.rehearsal import rehearse
from condtui.tui.lecture.slide import text_of

FOLDER = Path(__file__).with_name("format1")
RELEASED = json.loads((FOLDER / "as_released.json").read_text(encoding="utf-8"))
# The same numbers, with the digits that a class needs. A limit on α is no longer rounded up past itself.
RESPELLED = {"1.417": "1.418", "0.99802": "0.998", "0.9802": "0.98"}


@pytest.mark.parametrize("name", RELEASED)
def test_every_word_and_number_is_as_released(name):
    lecture = script.load(FOLDER / f"{name}.toml", checking=True)
    assert len(lecture.scenes) == len(RELEASED[name])
    for index, released in enumerate(RELEASED[name]):
        slide = rehearse(lecture, index).slide
        now = {part: getattr(slide, part) for part in ("text", "question", "answer")}
        for part, prose in now.items():
            respelled = [phrase._replace(text=RESPELLED.get(phrase.text, phrase.text)) for phrase in prose]
            assert text_of(respelled) == released[part]
        assert slide.title == released["title"]
        assert [RESPELLED.get(number.text, number.text) for number in slide.numbers] == released["digits"]


def test_without_the_migration_those_scenes_would_differ(tmp_path):
    (tmp_path / "patients.csv").write_bytes((FOLDER / "patients.csv").read_bytes())
    text = (FOLDER / "defaults.toml").read_text(encoding="utf-8")
    (tmp_path / "new.toml").write_text(
        text.replace("format = 1", "format = 2").replace(r"\nis\t", " "), encoding="utf-8"
    )
    lecture = script.load(tmp_path / "new.toml")
    for index in (3, 6, 7):
        assert text_of(rehearse(lecture, index).slide.text) != RELEASED["defaults"][index]["text"]
    assert lecture.scenes[0].settings.stop == "weights" and not lecture.scenes[0].settings.features


def test_the_pictures_are_those_of_format_1():
    lecture = script.load(FOLDER / "defaults.toml")
    table = rehearse(lecture, 0)
    assert table.rows == ((1, ("loss",)),) and not table.frame.logarithmic
    assert table.frame.followed.run.objective.names[1:] == ("id", "dose", "age")
    assert rehearse(lecture, 5).rows == ((1, ("map",)),)
    assert rehearse(script.load(FOLDER / "conditioning.toml"), 8).frame.logarithmic
