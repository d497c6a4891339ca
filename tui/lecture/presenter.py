"""Stepping through a lecture, a beat at a time."""

from dataclasses import replace

from condtui.core.run import END
from condtui.tui.lecture.placeholders import Placeholder, Reference, Template, fill
from condtui.tui.lecture.script import Lecture, Scene
from condtui.tui.state.display import Display
from condtui.tui.state.frame import Figure, Prose, Slide
from condtui.tui.state.playhead import LOOKAHEAD, SPEEDS
from condtui.tui.state.session import Session, Snapshot
from condtui.tui.state.views import Arrangement

_PLAY_SECONDS = 6
_NEXT = {"ask": "ask", "play": "play", "reveal": "reveal", "show": "next scene"}


def _beats(scene: Scene) -> tuple[str, ...]:
    return ("show", "ask", "play", "reveal") if scene.question else ("show", "play", "reveal")


class Presenter:
    def __init__(self, lecture: Lecture, session: Session, index: int = 0) -> None:
        self.lecture, self._session = lecture, session
        # The moments that PageDown left, to which PageUp returns.
        self._trail: list[tuple[int, int, bool, Snapshot]] = []
        self.open(index)

    @property
    def scene(self) -> Scene:
        return self.lecture.scenes[self.index]

    @property
    def beat(self) -> str:
        return _beats(self.scene)[self._beat]

    @property
    def arrangement(self) -> Arrangement | None:
        """The scene's own panes, unless the lecturer has picked a view."""
        panes = () if self.own_view else self.scene.panes
        return tuple((1, panes[first : first + 2]) for first in range(0, len(panes), 2)) or None

    def open(self, index: int) -> None:
        self._trail.clear()
        self._go(index, 0)

    def restore(self) -> None:
        """Put the scene back as it is written, at this beat."""
        self._go(self.index, self._beat)

    def forward(self) -> None:
        last = self._beat + 1 == len(_beats(self.scene))
        if last and self.index + 1 == len(self.lecture.scenes):
            return
        self._trail.append((self.index, self._beat, self.own_view, self._session.snapshot()))
        if last:
            self._go(self.index + 1, 0)
        else:
            self._beat += 1
            self._act()

    def back(self) -> None:
        if self._trail:
            self.index, self._beat, self.own_view, snapshot = self._trail.pop()
            self._session.restore(replace(snapshot, display=self._in_this_room(snapshot.display)))
        elif self._beat:
            self._go(self.index, self._beat - 1)
        elif self.index:
            self._go(self.index - 1, len(_beats(self.lecture.scenes[self.index - 1])) - 1)

    def _in_this_room(self, display: Display) -> Display:
        """The theme and the terminal's limits outlast any scene."""
        now = self._session.display
        return replace(display, theme=now.theme, ascii=now.ascii, fps=now.fps)

    def _go(self, index: int, beat: int) -> None:
        self.index, self._beat, self.own_view = index, beat, False
        scene = self.scene
        display = self._in_this_room(Display()).with_options(scene.settings, **scene.display)
        display = replace(display, ascii=display.ascii or self._session.display.ascii)
        self._session.restore(Snapshot(scene.settings, display, variation=scene.pin))
        self._act()

    def _act(self) -> None:
        head = self._session.transport()
        if self.beat == "reveal":
            head.go_to(END)
        elif self.beat == "play":
            if "speed" not in self.scene.display:
                runs = [racer.run for racer in self._session.racers]
                longest = max(run.reached if run.ending else LOOKAHEAD for run in runs)
                head.speed = float(min(SPEEDS, key=lambda speed: abs(longest / speed - _PLAY_SECONDS)))
            if not head.playing:
                head.toggle()

    def slide(self) -> Slide:
        scene, session = self.scene, self._session
        digits = self._digits()
        templates = (*scene.text, *scene.question, *scene.answer, *(value for _, value in digits))
        wanted = tuple(piece for piece in templates if not isinstance(piece, str))
        filled = session.studies.latest(fill, wanted, session.settings, session.varied, first=0.05) or {}

        def prose(template: Template) -> Prose:
            if template and session.settings.problem != scene.settings.problem:
                elsewhere = f"This scene is about the {scene.settings.problem}. Press 0 to go back to it."
                return () if template is scene.question else ((elsewhere, False),)
            return tuple(
                (piece, False) if isinstance(piece, str) else (filled.get(piece, "…"), True)
                for piece in template
            )

        beats, scenes = _beats(scene), len(self.lecture.scenes)
        upcoming = beats[(self._beat + 1) % len(beats)]
        return Slide(
            position=f"{self.index + 1}/{scenes}",
            title=scene.title,
            text=prose(scene.text),
            question=prose(scene.question),
            answer=prose(scene.answer),
            beat=self.beat,
            next="" if upcoming == "show" and self.index + 1 == scenes else _NEXT[upcoming],
            figures=tuple(
                Figure(caption, filled.get(value, "…"), self._hidden(value), self._slot(value))
                for caption, value in digits
            ),
            guessing=bool(scene.question) and self.beat != "reveal",
            strayed=session.settings != scene.settings or self.own_view,
        )

    def _digits(self) -> tuple[tuple[str, Placeholder], ...]:
        if self.scene.digits is not None:
            return self.scene.digits
        return tuple(
            (racer.label, (Reference("steps", racer.run.basis, racer.run.recipe.method),))
            for racer in self._session.racers[:4]
        )

    def _hidden(self, placeholder: Placeholder) -> bool:
        """Until the reveal, unless the words on screen give it already."""
        said = self.scene.text + self.scene.question * (self.beat != "show")
        return self.beat != "reveal" and placeholder not in said

    def _slot(self, placeholder: Placeholder) -> int | None:
        reference, settings = placeholder[0], self._session.settings
        named = reference.basis or settings.basis[0], reference.method or settings.method[0]
        about = (r.slot for r in self._session.racers if (r.run.basis, r.run.recipe.method) == named)
        return None if reference.pinned or len(placeholder) > 1 else next(about, None)
