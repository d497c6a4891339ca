"""Record the manual's pictures from the real app:  pip install -e '.[pictures]' && python docs/pictures.py"""

import sys
from pathlib import Path

from PIL import Image
from render import render

DOCS = Path(__file__).parent
sys.path.insert(0, str(DOCS.parent / "tests"))

from terminals import CONDTUI, Terminal, environment  # noqa: E402

TRUE_COLOUR = environment(COLORTERM="truecolor")


def after(terminal, *keys):
    for key in keys:
        terminal.send(key)
        terminal.wait_for_quiet(0.3)
    return render(terminal.screen)


with Terminal([*CONDTUI, "--step", "213", "--speed", "150"], (104, 30), env=TRUE_COLOUR) as terminal:
    terminal.wait_for("minimum")
    terminal.wait_for_quiet()
    # The first frame is what shows where animation does not.
    frames = [(after(terminal), 1500), (after(terminal, "r"), 900)]
    terminal.send(" ")
    while "done" not in terminal.text:
        terminal.run_for(0.07)
        frames.append((after(terminal), 90))
    frames += [(after(terminal, "e"), 2500)]
    frames += [(after(terminal, "left"), 600) for _ in range(8)]
    images, durations = zip(*frames, strict=True)
    # With one palette for all frames, each stores only what changed.
    palette = images[-1].quantize(250, Image.Quantize.MAXCOVERAGE)
    first, *rest = (image.quantize(palette=palette, dither=Image.Dither.NONE) for image in images)
    first.save(DOCS / "race.gif", save_all=True, append_images=rest, duration=durations, loop=0)

with Terminal([*CONDTUI, "lecture", "--scene", "9"], env=TRUE_COLOUR) as terminal:
    terminal.wait_for("PgDn")
    after(terminal, *["pagedown"] * 3).save(DOCS / "lecture.png", optimize=True)
