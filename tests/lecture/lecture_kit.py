"""Writing lecture files, and reading what they say."""

from functools import cache

from driving import using_app

from condtui.core import Settings
from condtui.tui.app import CondtuiApp
from condtui.tui.lecture import script
from condtui.tui.lecture.course import LECTURES
from condtui.tui.lecture.placeholders import Scope, parse_paragraphs
from condtui.tui.lecture.presenter import Presenter
from condtui.tui.lecture.quantities import fill
from condtui.tui.lecture.rehearsal import rehearse
from condtui.tui.lecture.slide import prose_of, text_of
from condtui.tui.screens.lecture import LectureScreen
from condtui.tui.state.display import Display
from condtui.tui.state.session import Session


def write(folder, scene, version=2, encoding="utf-8"):
    path = folder / "talk.toml"
    path.write_bytes(f'format = {version}\n[[scene]]\ntitle = "First"\n{scene}'.encode(encoding))
    return path


def filled(text, **options):
    settings = Settings(**options)
    template = parse_paragraphs(text, Scope(settings))
    results = list(fill(tuple(piece for piece in template if not isinstance(piece, str)), settings))
    return text_of(prose_of(template, results[-1] if results else {}))


@cache
def built_in(name):
    return script.load(LECTURES[name])


@cache
def revealed(name, index):
    return rehearse(built_in(name), index)


def presenting(lecture, scene=1, size=(80, 24), **display):
    lecture = built_in(lecture) if lecture in LECTURES else script.load(lecture)
    session = Session(lecture.scenes[scene - 1].settings, Display(fps=240, **display))
    presenter = Presenter(lecture, session, scene - 1)
    return using_app(CondtuiApp(session, lambda session: LectureScreen(presenter)), size)
