"""A beat of a lecture with all its work done and no screen, for handouts, notes and checks."""

from dataclasses import dataclass, replace

from condtui.tui.lecture.presenter import Presenter
from condtui.tui.lecture.script import Lecture
from condtui.tui.lecture.slide import Slide
from condtui.tui.state.display import Display
from condtui.tui.state.session import Session
from condtui.tui.views.frame import Frame
from condtui.tui.views.studies import Studies
from condtui.tui.views.views import VIEWS, Arrangement


@dataclass(frozen=True)
class Rehearsal:
    slide: Slide
    frame: Frame
    rows: Arrangement
    session: Session


def rehearse(lecture: Lecture, index: int, revealed: bool = True) -> Rehearsal:
    """A scene at its last beat, or else as it stands while the class is guessing."""
    scene = lecture.scenes[index]
    session = Session(scene.settings, Display())
    beat = scene.beats[-1] if revealed else "ask" if scene.question else "show"
    presenter = Presenter(lecture, session, index, beat)
    session.playhead.go_to(session.playhead.goal)  # a scene may open playing
    frame = presenter.labelled(replace(session.settle(), studies=Studies(at_once=True)))
    rows = presenter.rows
    if rows is None:
        rows = VIEWS[session.display.view].rows(scene.settings, runs=session.runs)
    return Rehearsal(presenter.slide(frame, with_notes=True), frame, rows, session)
