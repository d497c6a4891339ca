"""What is wrong with a figure's layout, measured on matplotlib's own boxes."""

from itertools import combinations

import matplotlib.style
from matplotlib.text import Text

from condtui.tui.plots.figure_page import compose
from condtui.tui.plots.figure_style import parameters


def faults(rows, heading="a heading"):
    """Text that lies on other text or off the page."""
    with matplotlib.style.context(["default", parameters()]):
        figure = compose(rows, heading)
        figure.draw_without_rendering()
        hidden = {
            text
            for axes in figure.axes
            if not axes.axison
            for axis in (axes.xaxis, axes.yaxis)
            for text in axis.findobj(Text)
        }
        texts = [
            t for t in figure.findobj(Text) if t.get_visible() and t.get_text().strip() and t not in hidden
        ]
        boxes = [
            (text.get_text(), Text.get_window_extent(text).padded(-1.5)) for text in dict.fromkeys(texts)
        ]
    found = [f"{a!r} on {b!r}" for (a, one), (b, other) in combinations(boxes, 2) if one.overlaps(other)]
    page = figure.bbox
    return found + [
        f"{text!r} off the page"
        for text, box in boxes
        if not (page.contains(*box.p0) and page.contains(*box.p1))
    ]
