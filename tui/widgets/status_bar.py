"""The top line: the problem, the stopping rule, and where the playhead is."""

from condtui.core.text import count
from condtui.tui.plots.description import Role, Span
from condtui.tui.state.session import Session
from condtui.tui.widgets.readout import Readout

_SPINNER = "|/-\\"


class StatusBar(Readout):
    def show(self, session: Session, waited: float = 0.0) -> None:
        """`waited` is the seconds since the runs could last be shown."""
        settings, head = session.settings, session.playhead
        hidden = session.hide_answers
        word = "done" if head.done else "playing" if head.playing or head.jumping else "paused"
        step = count(head.step, approximate=head.step >= 10**12)
        right = [Span(f"step {'?' if hidden else step}  {word:<7}", Role.STRONG)]
        if waited:
            clock = f" {waited:.0f} s" if waited > 1 else ""
            right.insert(
                0, Span(f"{_SPINNER[int(waited * 8) % 4]} {session.work.doing}{clock}  ", Role.ACCENT)
            )
        elif session.work.saves:
            right.insert(0, Span(f"{session.work.doing}  ", Role.ACCENT))
        elif hidden:
            pass
        elif (progress := session.progress) is not None:
            right.insert(0, Span(f"jumping {progress:.0%}  ", Role.ACCENT))
        elif head.playing:
            right.insert(0, Span(f"{head.speed_text}  ", Role.MUTED))
        # The stopping rule always shows; the title gives way.
        rule = f" · {settings.rule_text}"
        room = self.width - self.measure(rule, *(span.text for span in right)) - 1
        title = self.clipped(settings.title, room)
        self.set_lines([self.spread([Span(title), Span(rule, Role.MUTED)], right)])

    async def on_click(self) -> None:
        await self.run_action("screen.play")
