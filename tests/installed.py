"""Try every command of an installed copy:  python tests/installed.py PATH/TO/condtui

A package or data file that pyproject.toml does not list drops out of the wheel, and only this notices.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from terminals import Terminal

program = sys.argv[1]
houses = Path(__file__).resolve().parents[1] / "docs" / "examples" / "houses.csv"
with tempfile.TemporaryDirectory() as folder:
    for words in (
        ["run"],
        ["verify"],
        ["diagnose", houses, "--target", "price"],
        ["lecture", "--check"],
        ["lecture", "mine.toml", "--new"],
        ["lecture", "mine.toml", "--check"],
    ):
        subprocess.run([program, *words], check=True, cwd=folder, stdout=subprocess.DEVNULL)
    for words, shown in (
        ([], ["raw 1742", "standardized 147", "orthonormal 1"]),
        (["--kappa", "100"], ["gd 691", "heavy-ball 93"]),
        (["lecture"], ["One fit, three bases"]),
    ):
        with Terminal([program, *words], cwd=folder) as terminal:
            terminal.wait_for("q quit")
            terminal.send("e")
            terminal.wait_for(*shown)
            terminal.send("q")
            assert terminal.wait_for_exit() == 0
print(f"{program} works")
