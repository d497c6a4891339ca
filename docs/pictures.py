"""Record the manual's pictures from the real app:  pip install -e '.[pictures]' && python docs/pictures.py"""

import sys
from pathlib import Path

from PIL import Image
from render import render

DOCS = Path(__file__).parent
sys.path.insert(0, str(DOCS.parent / "tests"))

from terminals import CONDTUI, Terminal  # noqa: E402


def after(terminal, *keys):
    terminal.send(*keys)
    terminal.wait_for_quiet(0.15)
    return render(terminal.screen)


with Terminal(CONDTUI, (112, 36)) as terminal:
    terminal.wait_for("Best change")
    # The first frame is what shows where animation does not.
    frames = [(after(terminal, "g213\r"), 1500)]
    frames += [(after(terminal, f"g{step}\r"), 110) for step in [*range(0, 150, 15), *range(151, 1742, 51)]]
    frames += [(after(terminal, "e"), 2500)]
    frames += [(after(terminal, "left"), 450) for _ in range(11)]
    images, durations = zip(*frames, strict=True)
    # With one palette for all frames, each stores only what changed.
    palette = images[-1].quantize(250)
    first, *rest = (image.quantize(palette=palette, dither=Image.Dither.NONE) for image in images)
    first.save(DOCS / "race.gif", save_all=True, append_images=rest, duration=durations, loop=0)

with Terminal([*CONDTUI, "lecture", "--scene", "7"]) as terminal:
    terminal.wait_for("PgDn")
    after(terminal, *["pagedown"] * 3).quantize(64).save(DOCS / "lecture.png")
