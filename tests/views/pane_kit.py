"""Frames and their descriptions, with no app."""

import numpy as np

from condtui.core.settings import Settings
from condtui.tui.plots.description import Listing, Message, Room, Span
from condtui.tui.views.frame import finished_frame
from condtui.tui.views.views import describe

OVERFIT = {"degree": 9, "points": 10, "noise": 0.3}


def frame_of(**options):
    shown = {key: options.pop(key) for key in ("step", "follow", "hide_answers", "column") if key in options}
    return finished_frame(Settings(**options), fine=True, **shown)


def pictures(pane, frame=None, room=(100, 30), **options):
    return describe(pane, frame or frame_of(**options), Room(*room))


def picture(pane, frame=None, room=(100, 30), **options):
    (only,) = pictures(pane, frame, room, **options)
    return only


def marks(plot, kind, colour=None):
    found = [mark for mark in (*plot.still, *plot.moving) if isinstance(mark, kind)]
    return [mark for mark in found if colour is None or mark.colour == colour]


def words(shown):
    """Every piece of text in a picture, but for the numbers of round ticks."""
    texts = [span.text for span in shown.title]
    if isinstance(shown, Message):
        return " ".join([*texts, shown.text])
    texts += [*(span.text for span in shown.corner), shown.caption]
    if isinstance(shown, Listing):
        return " ".join(texts + [cell.text for row in shown.rows for cell in row if isinstance(cell, Span)])
    for mark in (*shown.still, *shown.moving):
        texts += [getattr(mark, "label", ""), *getattr(mark, "key", ())]
    return " ".join(texts + [span.text for span in shown.legend])


def table(folder, **columns):
    path = folder / "table.csv"
    rows = zip(*(np.asarray(values).tolist() for values in columns.values()), strict=True)
    path.write_text("\n".join(",".join(map(str, row)) for row in [columns, *rows]) + "\n")
    return str(path)


def students():
    """The columns and classes of the built-in logistic problem."""
    random = np.random.default_rng(5)
    u = random.standard_normal((200, 2))
    passed = random.random(200) < 1 / (1 + np.exp(-(2 * u[:, 0] + u[:, 1])))
    return np.column_stack([np.ones(200), 5 + 2 * u[:, 0], 7 + u[:, 1]]), passed
