"""Stepping through a lecture, a beat at a time."""

from dataclasses import replace

from condtui.core.errors import InputError
from condtui.core.runs import END
from condtui.core.settings import Settings
from condtui.core.text import plain
from condtui.tui.lecture.placeholders import Template
from condtui.tui.lecture.quantities import Filled, Placeholder, fill
from condtui.tui.lecture.script import MOST_NUMBERS, Lecture, Scene
from condtui.tui.lecture.slide import PENDING, LargeNumber, Phrase, Prose, Slide, prose_of
from condtui.tui.state.display import Display
from condtui.tui.state.session import Moment, Session
from condtui.tui.views.frame import Frame
from condtui.tui.views.views import Arrangement

_PLAY_SECONDS = 6
_FIRST_LOOK = 0.03  # seconds


class Presenter:
    def __init__(self, lecture: Lecture, session: Session, index: int = 0, beat: str = "show") -> None:
        self.lecture, self.session = lecture, session
        # The moments that going forward left, to which going back returns.
        self._trail: list[tuple[int, int, bool, Moment]] = []
        self.open(index, beat)

    # Where the lecture is

    @property
    def scene(self) -> Scene:
        return self.lecture.scenes[self.index]

    @property
    def beat(self) -> str:
        return self.scene.beats[self._beat]

    @property
    def upcoming(self) -> str | None:
        """What going forward brings: a beat, "scene", or None at the very end."""
        later = self.scene.beats[self._beat + 1 :]
        return later[0] if later else "scene" if self.index + 1 < len(self.lecture.scenes) else None

    @property
    def strayed(self) -> bool:
        return self.own_view or self.session.settings != self.scene.settings

    @property
    def rows(self) -> Arrangement | None:
        """The scene's own panes, two to a row. None leaves them to the view."""
        scene = self.scene
        panes = scene.answer_panes if self.beat == "reveal" and scene.answer_panes else scene.panes
        if panes is None or self.own_view:
            return None
        return tuple((1, panes[first : first + 2]) for first in range(0, len(panes), 2))

    # Moving

    def open(self, index: int, beat: str = "show") -> None:
        self._trail.clear()
        self._go(index, self.lecture.scenes[index].beats.index(beat))

    def restore(self) -> None:
        """Put the scene back as it is written, at this beat."""
        self._go(self.index, self._beat)

    def forward(self) -> None:
        if self.upcoming is None:
            return
        self._trail.append((self.index, self._beat, self.own_view, self.session.moment()))
        if self.upcoming == "scene":
            self._go(self.index + 1, 0)
        else:
            self._beat += 1
            self._act()

    def back(self) -> None:
        if self._trail:
            self.index, self._beat, self.own_view, moment = self._trail.pop()
            self.session.restore(moment._replace(display=self._in_this_room(moment.display)))
            self._guard_answers()
        elif self._beat:
            self._go(self.index, self._beat - 1)
        elif self.index:
            self._go(self.index - 1, len(self.lecture.scenes[self.index - 1].beats) - 1)

    def _in_this_room(self, display: Display) -> Display:
        """The theme and the terminal's limits outlast any scene."""
        now = self.session.display
        return display._replace(theme=now.theme, ascii=now.ascii, fps=now.fps)

    def _go(self, index: int, beat: int) -> None:
        self.index, self._beat, self.own_view = index, beat, False
        scene = self.scene
        display = self._in_this_room(Display()).with_options(scene.settings, **scene.display)
        display = display._replace(ascii=display.ascii or self.session.display.ascii)
        self.session.restore(Moment(scene.settings, display, variations=scene.variations))
        self._act()

    def _act(self) -> None:
        self._guard_answers()
        head = self.session.playhead
        if self.beat == "reveal":
            head.go_to(END)
        elif self.beat == "play" and not head.playing:
            head.play(None if "speed" in self.scene.display else _PLAY_SECONDS)

    def _guard_answers(self) -> None:
        self.session.hide_answers = bool(self.scene.question) and self.beat != "reveal"

    # What is shown

    def labelled(self, frame: Frame) -> Frame:
        """With the scene's own names for its runs, while they are the runs that it was written for."""
        # In a crowd, some of the runs may be still to join.
        if len(self.scene.labels) != len(frame.racing) or frame.settings != self.scene.settings:
            return frame
        names = dict(zip(frame.racing, map(plain, self.scene.labels), strict=True))
        entries = {entry: entry._replace(label=names.get(entry, entry.label)) for entry in frame.entries}
        return replace(frame, entries=tuple(entries.values()), followed=entries[frame.followed])

    def slide(self, frame: Frame | None, with_notes: bool = False) -> Slide:
        """The scene's words. Their numbers are pending until there is a frame of its present settings."""
        scene, settings = self.scene, self.session.settings
        digits = self._digits(frame)
        filled = self._filled(frame, (*scene.text, *scene.formula, *scene.question, *scene.answer))
        filled |= self._filled(frame, tuple(value for _, value in digits))
        if with_notes:
            filled |= self._filled(frame, scene.notes)
        said = scene.text + scene.formula + (scene.question if self.beat != "show" else ())

        def large(caption: str, value: Placeholder) -> LargeNumber:
            known = filled.get(value, Filled(PENDING))
            about = (
                (entry for entry in frame.entries if entry.run.recipe == known.recipe) if frame else iter(())
            )
            hidden = self.beat != "reveal" and value not in said
            return LargeNumber(plain(caption), known.text, hidden, next(about, None))

        if settings.problem != scene.settings.problem:
            elsewhere: Prose = (
                Phrase(f"This scene is about the {scene.settings.noun}. Press 0 to go back to it."),
            )
            return Slide(plain(scene.title), elsewhere)
        parts = ("text", "formula", "question", "answer", "notes")
        prose = {part: prose_of(getattr(scene, part), filled) for part in parts}
        return Slide(plain(scene.title), **prose, numbers=tuple(large(*each) for each in digits))

    def _filled(self, frame: Frame | None, template: Template) -> dict[Placeholder, Filled]:
        wanted = tuple(piece for piece in template if not isinstance(piece, str))
        if frame is None or not wanted:
            return {}
        pins = tuple(_varied(frame.settings, dict(changes)) for _, changes in self.scene.variations)
        runs = tuple(entry.run for entry in frame.entries)
        # A new scene is worth a short wait, to open with its numbers in. A control being dragged is not.
        first = 0.0 if self.strayed else _FIRST_LOOK
        return dict(frame.studies.latest(fill, wanted, frame.settings, pins, runs, first=first) or {})

    def _digits(self, frame: Frame | None) -> tuple[tuple[str, Placeholder], ...]:
        digits = self.scene.digits
        if not isinstance(digits, Placeholder):
            return digits or ()
        return tuple(
            (entry.label, replace(digits, reference=replace(digits.reference, place=place)))
            for place, entry in enumerate(frame.racing[:MOST_NUMBERS] if frame else ())
        )


def _varied(settings: Settings, changes: dict[str, object]) -> Settings | None:
    try:
        return settings.change(**changes)
    except InputError:
        return None
