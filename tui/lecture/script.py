"""A lecture and its scenes, read from a file and checked whole before anything is shown."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from condtui.core.errors import InputError
from condtui.core.options import values
from condtui.core.runs import Run, race, recipes_for
from condtui.core.settings import OPTIONS, Settings
from condtui.tui.lecture import migration
from condtui.tui.lecture.document import as_typed, known_keys, read_document, within, words
from condtui.tui.lecture.placeholders import (
    Scope,
    Template,
    parse_paragraphs,
    parse_placeholder,
    parse_template,
)
from condtui.tui.lecture.quantities import Placeholder
from condtui.tui.state.display import DISPLAY_OPTIONS, Display
from condtui.tui.state.session import Variations
from condtui.tui.views.views import PANES, applies

STARTER = Path(__file__).with_name("starter.toml")
_PROSE = ("text", "question", "answer", "notes")
_OWN_KEYS = ("title", *_PROSE, "formula", "panes", "answer_panes", "digits", "pinned", "labels")
SCENE_KEYS = (*_OWN_KEYS, *OPTIONS, *DISPLAY_OPTIONS)
# What fits on a screen.
MOST_NUMBERS, _MOST_PANES, _MOST_PINS = 4, 4, 4


@dataclass(frozen=True)
class Scene:
    title: str
    text: Template
    formula: Template
    question: Template
    answer: Template
    notes: Template
    panes: tuple[str, ...] | None  # None for those of its view
    answer_panes: tuple[str, ...] | None  # from the reveal on
    # Captions and values; or one value, to be given for each run; or None for the table of counts.
    digits: tuple[tuple[str, Placeholder], ...] | Placeholder | None
    labels: tuple[str, ...]
    settings: Settings
    variations: Variations  # the options that differ for each grey run
    display: Mapping[str, object]  # the display options that it names

    @property
    def beats(self) -> tuple[str, ...]:
        """With no picture there is nothing to play, and there may be nothing to reveal."""
        plays = self.panes != ()
        reveals = plays or self.answer or self.answer_panes or self.digits != ()
        wanted = {"show": True, "ask": self.question, "play": plays, "reveal": reveals}
        return tuple(beat for beat, present in wanted.items() if present)


@dataclass(frozen=True)
class Lecture:
    title: str
    scenes: tuple[Scene, ...]
    path: Path


class LectureError(InputError):
    """Every mistake in a file, one to a line."""

    def __init__(self, mistakes: Iterable[InputError]) -> None:
        ValueError.__init__(self, "\n".join(map(str, mistakes)))


def load(path: Path, checking: bool = False) -> Lecture:
    """Format 1 let LaTeX through, so such a file still opens, and only `checking` names the mistake."""
    with within(path.name):
        document = read_document(path)
        old = document["format"] == 1
        refuse_latex = checking or not old
        with within("title", " "):
            title = " ".join(words(as_typed(document.get("title", path.stem), refuse_latex)).split())
    scenes, mistakes = [], []
    for number, table in enumerate(document["scene"], 1):
        name = as_typed(table["title"], refuse=False) if isinstance(table.get("title"), str) else None
        try:
            with within(f"{path.name}, scene {number}" + (f" ({name[:40]})" if name else "")):
                scenes.append(_scene(known_keys(as_typed(table, refuse_latex), SCENE_KEYS), path.parent, old))
        except InputError as error:
            mistakes.append(error)
    if mistakes:
        raise LectureError(mistakes)
    return Lecture(title, tuple(scenes), path)


def _scene(table: dict[str, Any], folder: Path, old: bool) -> Scene:
    with within("title", " "):
        if not (title := " ".join(words(table.get("title", "")).split())):
            raise InputError("is missing.")
    written = settings = Settings(**_options(table, folder))
    if old:
        table = migration.upgraded(table, written)
        settings = Settings(**_options(table, folder))
    racing = len(recipes_for(settings))  # reads the table, and finds what only the data can show
    with within("pinned"):
        variations = _variations(table.get("pinned", []), folder)
        if old:
            variations = tuple((label, migration.upgraded_pin(pin, written)) for label, pin in variations)
        pins = tuple(settings.change(**changes) for _, changes in variations)
        for pin in pins:
            recipes_for(pin)
    display = {key: value for key, value in table.items() if key in DISPLAY_OPTIONS}
    if display.get("log_steps") is False:
        display.setdefault("linear_steps", True)
    Display().with_options(settings, **display)
    scope = Scope(settings, pins, migration.RENAMED if old else {})
    parts: dict[str, Any] = {}
    for key in _PROSE:
        with within(key, " "):
            parts[key] = parse_paragraphs(words(table.get(key, "")), scope)
    with within("formula", " "):
        lines = "\n".join(_texts(table.get("formula", []))).expandtabs().strip("\r\n")
        parts["formula"] = parse_template(words(lines), scope)
    # Only its data says which panes a table can show. Format 1 did not ask, and such a file must open.
    table_runs = race(settings) if settings.data and not old else []
    for key in ("panes", "answer_panes"):
        with within(key.replace("_", "-"), " "):
            parts[key] = _panes(table.get(key), settings, table_runs)
    if "view" in display:
        with within("view", " "):
            _panes(display["view"], settings, table_runs)
    with within("digits", " "):
        parts["digits"] = _digits(table.get("digits", False if parts["panes"] == () else "steps"), scope)
    with within("labels", " "):
        parts["labels"] = tuple(" ".join(label.split()) for label in _texts(table.get("labels", [])))
        if len(parts["labels"]) not in (0, racing):
            raise InputError(f"needs one for each run: {racing}, and not {len(parts['labels'])}.")
    return Scene(title, settings=settings, variations=variations, display=display, **parts)


def _texts(written: object) -> list[str]:
    return [words(text) for text in (written if isinstance(written, list) else [written])]


def _options(table: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    options = {key: value for key, value in table.items() if key in OPTIONS}
    if "data" in options:
        with within("data", " "):
            options["data"] = str(folder.absolute() / values.text(options["data"]).replace("\\", "/"))
    return options


def _variations(written: object, folder: Path) -> Variations:
    tables: list[Any] = written if isinstance(written, list) else [written]
    if not all(isinstance(table, dict) for table in tables):
        raise InputError("this must be a table of options, such as { kappa = 10 }, or a list of them.")
    if len(tables) > _MOST_PINS:
        raise InputError(f"there are {len(tables)} tables, and {_MOST_PINS} can be told apart on a screen.")
    variations = []
    for table in tables:
        table = known_keys(table, (*OPTIONS, "label"))
        with within("label", " "):
            label = " ".join(words(table.get("label", "")).split())
        variations.append((label or None, _options(table, folder)))
    return tuple(variations)


def _panes(written: object, settings: Settings, runs: Sequence[Run]) -> tuple[str, ...] | None:
    if written is None or written == []:
        return None if written is None else ()
    panes = values.list_of(values.one_of(PANES))(written)
    if len(panes) > _MOST_PANES:
        raise InputError(f"names {len(panes)}, and {_MOST_PANES} fit on a screen.")
    for pane in panes:
        if not applies(pane, settings, runs):
            others = ", ".join(name for name in PANES if applies(name, settings, runs))
            raise InputError(f"has {pane}, which the {settings.noun} cannot show. Choose from {others}.")
    return panes


def _digits(written: object, scope: Scope) -> tuple[tuple[str, Placeholder], ...] | Placeholder | None:
    if written is False or written == {}:
        return () if written is False else None
    if isinstance(written, str):
        each = parse_placeholder(written.strip("{} "), scope)
        if each.divisor or each.reference.choices or each.reference.pin is not None:
            raise InputError('for every run must be a value alone, as in digits = "kappa".')
        return each
    if not isinstance(written, dict) or not all(isinstance(source, str) for source in written.values()):
        raise InputError('must pair captions with values, as in digits = { raw = "raw.steps" }.')
    if len(written) > MOST_NUMBERS:
        raise InputError(f"has {len(written)} numbers, and {MOST_NUMBERS} fit on a screen.")
    return tuple(
        (caption, parse_placeholder(source.strip("{} "), scope)) for caption, source in written.items()
    )
