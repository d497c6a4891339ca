"""Time `condtui diagnose` against pandas with statsmodels, and print a Markdown table.

python tests/benchmarks/tables.py --peer-python PATH

PATH is an interpreter that has pandas and statsmodels, and openpyxl for the workbook. The peer only reads
and fits, which is less than `diagnose` does. Each figure is the best of a few whole processes.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PEER = """
import sys, pandas as pd, statsmodels.api as sm
path = sys.argv[1]
read = pd.read_excel if path.endswith("xlsx") else pd.read_csv
table = read(sys.stdin.buffer if path == "-" else path)
fit = sm.OLS(table.pop("y"), sm.add_constant(table)).fit()
print('{"rss": %r}' % float(fit.ssr))
"""

# Run apart from this script, because a child's peak memory starts from its parent's.
MAKER = """
import sys, numpy as np, pandas as pd
path, rows, columns = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
random = np.random.default_rng(5)
plain = random.normal(size=(rows, columns))
table = pd.DataFrame((plain + 3) * 10.0 ** random.integers(-1, 4, columns)).add_prefix("x")
table["y"] = plain @ random.normal(size=columns) + random.normal(size=rows)
write = table.to_excel if path.endswith("xlsx") else table.to_csv
write(path, index=False, float_format="%.6g")
"""

DISTINCT_ROWS = 100_000  # longer tables repeat these, since writing numbers is slower than reading them

# Name, rows, features and how the table arrives.
CASES = [
    ("small", 1000, 10, "csv"),
    ("long", 1_000_000, 20, "csv"),
    ("long, piped", 1_000_000, 20, "pipe"),
    ("wide", 20_000, 500, "csv"),
    ("workbook", 20_000, 20, "xlsx"),
]
LONGEST = ("ten times longer", 10_000_000, 20, "csv")


def make_table(folder, rows, columns, form):
    path = folder / f"{rows}x{columns}.{'xlsx' if form == 'xlsx' else 'csv'}"
    if not path.exists():
        sizes = [str(min(rows, DISTINCT_ROWS)), str(columns)]
        subprocess.run([sys.executable, "-c", MAKER, path, *sizes], check=True)
        if rows > DISTINCT_ROWS:
            body = path.read_bytes().partition(b"\n")[2]
            with path.open("ab") as file:
                file.writelines([body] * (rows // DISTINCT_ROWS - 1))
    return path


def measure(command, path, piped):
    """Seconds, peak megabytes and the residual sum of squares."""
    began = time.perf_counter()
    with subprocess.Popen(
        [*command, "-" if piped else str(path)], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as process:
        with path.open("rb") as file, process.stdin:
            if piped:
                shutil.copyfileobj(file, process.stdin)
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed on {path.name}")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return time.perf_counter() - began, peak / 1e6, json.loads(output)["rss"]


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--peer-python", required=True, metavar="PATH")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--quick", action="store_true", help="leave out the 1.7 GB table of ten million rows")
    options = parser.parse_args()
    ours, peer = [sys.executable, "-m", "condtui", "diagnose", "--json"], [options.peer_python, "-c", PEER]
    print("| Table | Rows × features | condtui | pandas + statsmodels | Speed-up | Share of memory |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for case in CASES + [LONGEST] * (not options.quick):
            name, rows, columns, form = case
            path = make_table(Path(folder), rows, columns, form)
            # The peer would need over 10 GB for the longest.
            commands, repeats = ([ours], 1) if case is LONGEST else ([ours, peer], options.repeats)
            rounds = [[measure(each, path, form == "pipe") for each in commands] for _ in range(repeats)]
            best = [min(runs) for runs in zip(*rounds, strict=True)]
            cells = [f"{seconds:.2f} s, {megabytes:.0f} MB" for seconds, megabytes, _ in best]
            if case is LONGEST:
                cells += ["not run", "–", "–"]
            else:
                (seconds, megabytes, rss), (peer_seconds, peer_megabytes, peer_rss) = best
                if abs(rss / peer_rss - 1) > 1e-6:
                    sys.exit(f"The fits of the {name} table differ: {rss} and {peer_rss}")
                cells += [f"{peer_seconds / seconds:.1f}×", f"{megabytes / peer_megabytes:.0%}"]
            print(f"| {name} | {rows:,} × {columns} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
