"""Reading a lecture file, and checking all of it before anything is shown."""

import tomllib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from condtui.core import limits, values
from condtui.core.errors import InputError, suggestion
from condtui.core.lineup import race
from condtui.core.options import OPTIONS
from condtui.core.settings import Settings
from condtui.core.text import count
from condtui.tui.lecture.placeholders import Placeholder, Template, parse_placeholder, parse_template
from condtui.tui.state.display import DISPLAY_OPTIONS, Display
from condtui.tui.state.views import DATA_PANES, PANES

FORMAT = 1
BUILT_IN = Path(__file__).with_name("conditioning.toml")
STARTER = Path(__file__).with_name("starter.toml")
_PROSE = ("text", "question", "answer")
SCENE_KEYS = ("title", *_PROSE, "panes", "digits", "pinned", *OPTIONS, *DISPLAY_OPTIONS)
_MOST_FIGURES, _MOST_PANES = 4, 4


@dataclass(frozen=True)
class Scene:
    title: str
    text: Template
    question: Template
    answer: Template
    panes: tuple[str, ...]  # empty to show the view's own
    digits: tuple[tuple[str, Placeholder], ...] | None  # captions and values; None is each run's steps
    settings: Settings
    pin: Mapping[str, object] | None  # the options that differ for the grey runs
    display: Mapping[str, object]  # the display options that it names


@dataclass(frozen=True)
class Lecture:
    title: str
    scenes: tuple[Scene, ...]


class LectureError(InputError):
    """Every mistake in a file, one to a line."""

    def __init__(self, mistakes: Iterable[InputError]) -> None:
        ValueError.__init__(self, "\n".join(map(str, mistakes)))


@contextmanager
def _within(place: str, joint: str = ": ") -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}{joint}{error}") from None


def load(path: Path) -> Lecture:
    with _within(path.name):
        document = _document(path)
    scenes, mistakes = [], []
    for number, table in enumerate(document["scene"], 1):
        title = table.get("title")
        try:
            with _within(
                f"{path.name}, scene {number}" + (f" ({title[:40]})" if isinstance(title, str) else "")
            ):
                scenes.append(_scene(table, path.parent))
        except InputError as error:
            mistakes.append(error)
    if mistakes:
        raise LectureError(mistakes)
    return Lecture(document.get("title", path.stem), tuple(scenes))


def _text(path: Path) -> str:
    from charset_normalizer import from_bytes  # only a lecture needs it, and it is slow to import

    try:
        with path.open("rb") as file:
            data = file.read(limits.LECTURE_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}.") from None
    if len(data) > limits.LECTURE_BYTES:
        raise InputError(f"the file is over the limit of {count(limits.LECTURE_BYTES)} bytes for a lecture.")
    return str(from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10).best())


def _document(path: Path) -> dict[str, Any]:
    text = _text(path)
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        escapes = "escape" in str(error).lower() or "hex" in str(error)
        hint = " Put a path with backslashes in 'single quotes'." * escapes
        raise InputError(f"this is not valid TOML: {str(error)[:160]}.{hint}") from None
    document = _known_keys(document, ("format", "title", "scene"))
    version = document.get("format")
    if version is None:
        raise InputError(f"the file must begin with format = {FORMAT}.")
    if str(version) != str(FORMAT):
        raise InputError(f"format is {version!r}, and this condtui reads format = {FORMAT}.")
    scenes = document.get("scene")
    if not isinstance(scenes, list) or not scenes or not all(isinstance(scene, dict) for scene in scenes):
        raise InputError("there is no scene. Begin each with a line that reads [[scene]].")
    if len(scenes) > limits.SCENES:
        raise InputError(f"there are {count(len(scenes))} scenes, and the limit is {limits.SCENES}.")
    _words(document, "title")
    return document


def _known_keys(table: Mapping[str, Any], known: Iterable[str]) -> dict[str, Any]:
    """The table with its keys in lower case and dashes as underscores."""
    names, found = {key: key.replace("_", "-") for key in known}, {}
    for written, value in table.items():
        key = written.lower().replace("-", "_")
        if key not in names:
            raise InputError(f"there is no key {written[:40]!r}.{suggestion(written, names.values())}")
        if key in found:
            raise InputError(f"{names[key]} is given twice.")
        found[key] = value
    return found


def _words(table: Mapping[str, Any], key: str) -> str:
    text = table.get(key, "")
    if not isinstance(text, str):
        raise InputError(f"{key} must be text in quotes.")
    if len(text) > limits.SCENE_TEXT:
        raise InputError(f"{key} has {count(len(text))} characters, and a screen holds {limits.SCENE_TEXT}.")
    return text


def _options(table: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    options = {key: value for key, value in table.items() if key in OPTIONS}
    if "data" in options:
        options["data"] = str(folder / OPTIONS["data"].parse(options["data"]).replace("\\", "/"))
    return options


def _scene(table: Mapping[str, Any], folder: Path) -> Scene:
    table = _known_keys(table, SCENE_KEYS)
    title = " ".join(_words(table, "title").split())
    if not title:
        raise InputError("title is missing.")
    settings, pin = Settings(**_options(table, folder)), None
    race(settings)  # reads the table, and finds what only the data can show
    if "pinned" in table:
        if not isinstance(table["pinned"], dict):
            raise InputError("pinned must be a table of options, such as pinned = { kappa = 10 }.")
        with _within("pinned"):
            pin = _options(_known_keys(table["pinned"], OPTIONS), folder)
            race(settings.change(**pin))
    display = {key: value for key, value in table.items() if key in DISPLAY_OPTIONS}
    Display().with_options(settings, **display)
    prose = []
    for key in _PROSE:
        words = _words(table, key)
        with _within(key, " "):
            prose.append(parse_template(words, settings, pin is not None))
    text, question, answer = prose
    with _within("panes", " "):
        panes = _panes(table.get("panes"), settings)
    with _within("digits", " "):
        digits = _digits(table.get("digits"), settings, pin is not None)
    return Scene(title, text, question, answer, panes, digits, settings, pin, display)


def _panes(written: object, settings: Settings) -> tuple[str, ...]:
    panes = () if written is None else values.list_of(values.one_of(PANES))(written)
    if len(panes) > _MOST_PANES:
        raise InputError(f"names {len(panes)}, and {_MOST_PANES} fit on a screen.")
    for pane in panes:
        if pane in DATA_PANES and settings.problem == "bowl":
            raise InputError(f"has {pane}, but the bowl has no data.")
    return panes


def _digits(written: object, settings: Settings, has_pin: bool) -> tuple[tuple[str, Placeholder], ...] | None:
    if written is None:
        return None
    if not isinstance(written, dict) or not all(isinstance(source, str) for source in written.values()):
        raise InputError('must pair captions with values, as in digits = { raw = "raw.steps" }.')
    if len(written) > _MOST_FIGURES:
        raise InputError(f"has {len(written)} numbers, and {_MOST_FIGURES} fit on a screen.")
    return tuple(
        (caption, parse_placeholder(source.strip("{} "), settings, has_pin))
        for caption, source in written.items()
    )
