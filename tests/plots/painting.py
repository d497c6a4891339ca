"""Painting pictures and panes with no app."""

from condtui.core.runs import END
from condtui.core.settings import Settings
from condtui.tui.plots.cells import Painter
from condtui.tui.plots.description import Room
from condtui.tui.plots.palette import Look
from condtui.tui.views.frame import finished_frame
from condtui.tui.views.views import describe

COLOUR = Look()
LOOKS = [COLOUR, Look(False, "256"), Look(True, "16"), Look(True, "none"), Look(False, "16", ascii_only=True)]


def painted(pictures, room, look=COLOUR):
    painter = Painter(Room(*room), look)
    painter.paint(pictures)
    return painter


def frame_of(step=END, hide_answers=False, **options):
    return finished_frame(Settings(**options), step, hide_answers=hide_answers)


def pane_text(pane, frame, room=(80, 16), look=COLOUR):
    return painted(describe(pane, frame, Room(*room)), room, look).canvas.text()


def marks(plot, kind):
    return [mark for mark in (*plot.still, *plot.moving) if isinstance(mark, kind)]


def is_braille(codes):
    return (codes > 0x2800) & (codes <= 0x28FF)
