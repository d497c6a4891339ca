"""A lecture as one printable page that needs no other file. Every word of the lecture is escaped."""

import os
import shlex
from collections.abc import Iterator
from hashlib import sha256
from html import escape
from pathlib import Path

from condtui.core.errors import InputError
from condtui.core.progress import Progress
from condtui.core.settings import Settings
from condtui.core.text import plain
from condtui.tui.files import check_destination, whole_file
from condtui.tui.lecture.course import LECTURES
from condtui.tui.lecture.rehearsal import Rehearsal, rehearse
from condtui.tui.lecture.script import Lecture
from condtui.tui.lecture.slide import Prose
from condtui.tui.plots.description import Room
from condtui.tui.plots.figure import require_matplotlib
from condtui.tui.views.export import figure_svg
from condtui.tui.views.views import VIEWS, panes_in

_STYLE = """
@page { margin: 12mm 16mm; }
body { max-width: 46rem; margin: 2rem auto; padding: 0 1rem; color: #1b1b1b; background: #fff;
       font: 11pt/1.4 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 1.8em; }
h2 { margin: 0 0 .3em; font-size: 1.15em; }
h2 span, header p, figcaption, dt { color: #5c5c5c; }
h2 span { margin-right: .5em; }
section { margin-top: .8em; padding-top: .6em; border-top: 1px solid #c8c8c8; break-inside: avoid; }
p { margin: .25em 0; white-space: pre-line; }
.question { font-weight: 600; }
.reveal { display: flex; gap: 2em; align-items: center; margin-top: .4em; }
.answer { flex: 1; padding-left: .8em; border-left: 3px solid #005faf; }
.formula { width: fit-content; margin: .6em auto; font-size: 1.1em; white-space: pre-wrap; }
.blank { height: 1.8em; border-bottom: 1px dotted #8a8a8a; }
figure { margin: .3em 0; }
figure svg { display: block; width: 100%; height: auto; }
figure text { white-space: pre; }
figcaption { font-size: .75em; }
code, pre { font-family: ui-monospace, "DejaVu Sans Mono", monospace; }
code span { display: inline-block; }
dl { display: flex; gap: 1.4em; margin: 0; text-align: center; overflow-wrap: normal; }
dl div { display: flex; flex-direction: column-reverse; justify-content: flex-end; max-width: 7.5em; }
dt { font-size: .8em; line-height: 1.2; }
dd { margin: 0; font-size: 1.25em; font-weight: 700; line-height: 1.2; }
@media print { body { max-width: none; margin: 0; padding: 0; font-size: 9.5pt; } }
"""
_FIGURE_SIZE = Room(120, 21)  # two scenes fit on a printed page
# The page ends with a digest of itself, by which one that has not been edited is known.
_SEAL = "<!-- condtui handout {} -->\n"


def write_handout(lecture: Lecture, path: Path, answers: bool, progress: Progress) -> None:
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"A handout is a web page, so its name must end in .html, unlike {path}.")
    require_matplotlib()
    check_destination(path, [lecture.path, *(scene.settings.data for scene in lecture.scenes)])
    if path.is_file() and not _is_handout(path):
        raise InputError(f"{path} exists and is not a handout as condtui wrote it. Choose another name.")
    page = "\n".join(_page(lecture, answers, progress)) + "\n"
    with whole_file(path, overwrite=True, binary=True) as file:
        file.write(page.encode() + _seal(page.encode()))


def _seal(page: bytes) -> bytes:
    return _SEAL.format(sha256(page).hexdigest()).encode()


def _is_handout(path: Path) -> bool:
    try:
        page = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    return not page or page.endswith(_seal(page[: -len(_seal(b""))]))


def _page(lecture: Lecture, answers: bool, progress: Progress) -> Iterator[str]:
    title = escape(plain(lecture.title))
    yield '<!DOCTYPE html>\n<html>\n<head>\n<meta charset="utf-8">'
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
    yield f"<title>{title}</title>\n<style>{_STYLE}</style>\n</head>\n<body>\n<header>\n<h1>{title}</h1>"
    if not answers:
        yield "<p>Worksheet. Write or sketch your guess first. Then run the command under the figure.</p>"
    yield "</header>"
    for index in range(len(lecture.scenes)):
        progress(index, len(lecture.scenes))
        yield from _section(lecture, index, answers)
    yield "</body>\n</html>"


def _section(lecture: Lecture, index: int, answers: bool) -> Iterator[str]:
    scene = rehearse(lecture, index, revealed=answers)
    slide = scene.slide
    yield f"<section>\n<h2><span>{index + 1}</span> {escape(slide.title)}</h2>"
    yield _block("p", "text", slide.text) + _block("pre", "formula", slide.formula)
    yield _block("p", "question", slide.question)
    if scene.rows:
        yield f"<figure>\n{figure_svg(scene.frame, scene.rows, _FIGURE_SIZE)}\n<figcaption>"
        if not answers:  # whose figure does not say what the steps are counted to
            yield f"{escape(scene.frame.settings.rule_text)} ·"
        yield "<br>\n".join(
            f"{use}: <code>{_command(words)}</code>"
            for use, words in _commands(lecture, index, scene, answers)
        )
        yield "</figcaption>\n</figure>"
    if answers:
        yield '<div class="reveal">' + _block("p", "answer", slide.answer)
        if slide.numbers:
            pairs = (f"<dt>{escape(each.caption)}</dt><dd>{escape(each.text)}</dd>" for each in slide.numbers)
            yield f"<dl>{''.join(f'<div>{pair}</div>' for pair in pairs)}</dl>"
        yield "</div>"
    elif slide.question:
        yield '<div class="blank"></div><div class="blank"></div>'
    yield "</section>"


def _block(tag: str, kind: str, prose: Prose) -> str:
    body = "".join(f"<b>{escape(text)}</b>" if computed else escape(text) for text, computed in prose)
    return f'<{tag} class="{kind}">{body}</{tag}>' if prose else ""


def _command(words: list[str]) -> str:
    """A line may break between its words, and not after the dashes of an option."""
    return " ".join(f"<span>{escape(plain(shlex.quote(word)))}</span>" for word in ("condtui", *words))


def _commands(
    lecture: Lecture, index: int, scene: Rehearsal, answers: bool
) -> Iterator[tuple[str, list[str]]]:
    """Each works in the lecture's folder. Where that is on the author's machine is no reader's business."""
    built_in = next((name for name, path in LECTURES.items() if path == lecture.path), None)
    name = lecture.path.name
    if name in LECTURES or name.startswith("-"):
        name = f"./{name}"
    opening = ["lecture", built_in or name, "--scene", str(index + 1)]
    if not answers:  # the scene's own options could give the answer away
        yield "Play it", opening
        return
    yield "This figure", [*opening, "--figure", f"scene-{index + 1}.svg"]
    settings, display = scene.frame.settings, scene.session.display
    if built_in and settings.data:  # its table is inside the package
        return
    panes = panes_in(scene.rows)
    view = display.view if display.view != "loss" else next((pane for pane in panes if pane in VIEWS), "loss")
    shown = [] if view == "loss" or set(panes) == {"valley", "loss"} else ["--view", view]
    shown += display.words("play", "speed", "step", "view", "theme", "ascii", "fps")
    yield "Try it", [*_options(settings, lecture), *shown]
    for _, pin in scene.session.varied:
        yield "In grey", _options(pin, lecture)


def _options(settings: Settings, lecture: Lecture) -> list[str]:
    if not settings.data:
        return settings.words()
    folder, data = lecture.path.parent.absolute(), Path(settings.data)
    near = os.fspath(data.relative_to(folder)) if data.is_relative_to(folder) else data.name
    return settings.change(data=near).words()
