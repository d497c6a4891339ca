"""Print the tables of docs/performance.md:  python tests/benchmarks/run.py [PART ...]

Each peer is installed once, in an environment of its own under --peers.
"""

import argparse
import compileall
import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

HERE = Path(__file__).parent
os.environ["OPENBLAS_NUM_THREADS"] = "1"
sys.path.insert(0, str(HERE.parent))

import screens  # noqa: E402


def peer(name, *requirements):
    folder = arguments.peers / name
    if not (folder / "installed").exists():
        venv.create(folder, with_pip=True)
        subprocess.run([folder / "bin/python", "-m", "pip", "install", "-q", *requirements], check=True)
        (folder / "installed").touch()
    return folder / "bin/python"


def against_peers(measure):
    with tempfile.TemporaryDirectory() as folder:
        yield measure({name: peer(name, name) for name in ("textual-plotext", "textual-plot")}, folder)


def steps():
    import stepping

    return stepping.tables(peer("torch", "torch==2.13.0", "numpy"))


def tables():
    python = peer("statsmodels", "pandas", "statsmodels", "openpyxl")
    subprocess.run([sys.executable, HERE / "tables.py", "--peer-python", python], check=True)
    return []


PARTS = {
    "peers": lambda: against_peers(screens.against_peers),
    "drag": lambda: against_peers(screens.dragged_against_peers),
    "views": lambda: [screens.each_view()],
    "link": lambda: [screens.slow_link()],
    "long": lambda: [screens.long_runs(), screens.paused()],
    "responses": lambda: [screens.responses(), screens.never_frozen()],
    "stepping": steps,
    "tables": tables,
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", choices=[[], *PARTS], metavar="PART", help=", ".join(PARTS))
parser.add_argument("--peers", type=Path, default=HERE.parents[1] / ".venvs", help="default: .venvs")
arguments = parser.parse_args()
for package in (".pkg/condtui", "core", "tui"):  # as pip has done for the peers
    compileall.compile_dir(HERE.parents[1] / package, quiet=1)
for part in arguments.parts or PARTS:
    for headings, rows in PARTS[part]():
        for row in (headings, ["---"] * len(headings), *rows):
            print(f"| {' | '.join(row)} |", flush=True)
        print()
