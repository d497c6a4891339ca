"""The race in words: one short sentence, with more room some advice, and on a key the whole verdict."""

from collections.abc import Sequence
from textwrap import shorten
from time import perf_counter

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.reactive import var
from textual.widgets import Static

from condtui.core.explain.advice import Change, changes
from condtui.core.explain.headline import sentence
from condtui.core.explain.verdict import unsaid, verdict
from condtui.tui.plots.description import Role, Span
from condtui.tui.views.frame import Frame
from condtui.tui.widgets.readout import Line, content_of, spelled

_READING_TIME = 0.4  # seconds for which words stay while things move


class Commentary(VerticalScroll, can_focus=False, inherit_bindings=False):
    BLANK = True
    detailed = var(False)  # with the verdict's caveat and advice
    complete = var(False)  # with all of the verdict, which then stands in for the sentence

    def __init__(self) -> None:
        super().__init__()
        self._said: dict[str, object] = {}
        self._due: dict[str, Line] = {}
        self._said_at = 0.0
        self._advised: tuple[object, object, Sequence[Change] | None] = None, None, None

    def compose(self) -> ComposeResult:
        for part in ("sentence", "verdict", "remarks"):
            yield Static(id=part)

    def on_resize(self) -> None:
        """While things move it only grows, or the stage would jump as the words change."""
        self.styles.min_height = self.size.height

    def _fit(self) -> None:
        if self.size.height > sum(child.size.height for child in self.displayed_children):
            self.styles.min_height = None

    def prepare(self, frame: Frame, playing: bool, busy: bool) -> None:
        """Work out the words, on any thread. While things move, those on screen are given time to be read."""
        entry, run = frame.followed, frame.followed.run
        if self._advised[:2] != (frame.settings, run):
            self._advised = frame.settings, run, None
        if self.detailed and not playing:  # its trial runs would take the frames' time
            self._advised = frame.settings, run, frame.studies.latest(changes, frame.settings, run)
        if (playing or busy) and perf_counter() - self._said_at < _READING_TIME:
            return
        short, long = [], []
        if not (frame.hide_answers or self.complete):
            short = [Span(sentence([each.run for each in frame.racing], run, frame.step))]
        if self.detailed and not frame.hide_answers:
            words = verdict(run, frame.step_of(entry), self._advised[2])
            long = [Span(words.caveat), Span(words.advice, Role.GOOD)]
            if self.complete:
                more = words.finish, words.detail, *unsaid(run, words)
                long = [Span(words.state), *long, *(Span(text, Role.MUTED) for text in more)]
            long = [Span(" " + text, colour) for text, colour in long if text]
        self._due = {"sentence": short, "verdict": [entry.name, Span(":"), *long] if long else []}

    def show(self, frame: Frame, remarks: Sequence[str], playing: bool, busy: bool) -> None:
        if not frame.slow:
            self.prepare(frame, playing, busy)
        if not self._due:
            return
        due, self._due, self._said_at = self._due, {}, perf_counter()
        due["remarks"] = [Span(self._abridged(" ".join(remarks)), Role.MUTED)] if remarks else []
        for part, line in due.items():
            self._say(part, line)
        if not (playing or busy):
            self.call_after_refresh(self._fit)

    def _abridged(self, text: str) -> str:
        """With little room, one line that says where the rest is."""
        if self.detailed:
            return text
        return shorten(spelled(self, text), max(self.app.size.width - 2, 40), placeholder=" … v for more")

    def show_wait(self) -> None:
        self._said_at = 0.0
        self._say("sentence", [Span("Working out the new runs. The keys still work.", Role.ACCENT)])

    def _say(self, part: str, line: Line) -> None:
        if self._said.get(part) != (line, self.app.theme):
            self._said[part] = line, self.app.theme
            static = self.get_child_by_id(part, Static)
            static.display = bool(line)
            static.update(content_of(self, line))
