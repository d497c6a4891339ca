"""What a newcomer reads on the empty chart."""

from condtui.tui.drawing import inks
from condtui.tui.drawing.grid import Grid
from condtui.tui.state.frame import Frame

_SUBJECTS = {
    "fit": "Each run fits the same curve to the same data.",
    "table": "Each run fits the same model to your table.",
    "bowl": "Each run rolls down the same bowl.",
    "network": "Each run trains a read-out on a random network.",
}


def draw(canvas: Grid, frame: Frame) -> None:
    settings = frame.settings
    subject = _SUBJECTS[settings.problem]
    if len(settings.method) == 1 < len(settings.basis) and settings.problem != "network":
        subject += " Only the basis differs, and with it κ:"
    else:
        subject += " The pace is set by κ:"
    spans = [
        ("Why does gradient descent crawl?\n", inks.STRONG),
        (f"{subject} how much steeper the steepest direction is than the flattest.\n\n", inks.TEXT),
        ("Press ", inks.TEXT),
        ("Space", inks.ACCENT),
        (" to race them, ", inks.TEXT),
        ("?", inks.ACCENT),
        (" for help.", inks.TEXT),
    ]
    width = min(canvas.width - 4, 58)
    for words in (spans, [spans[0], *spans[2:]]):  # the explanation goes first if there is no room
        lines = len(canvas.part(0, 0, width, 1).wrap(words))
        if lines <= canvas.height - 2:
            left, top = (canvas.width - width + 2) // 2, (canvas.height - 2 - lines) // 2
            return canvas.part(left, top, width, lines).paragraph(0, words)
    return None
