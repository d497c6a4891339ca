"""Time `diagnose` against pandas with statsmodels, and print Markdown tables.

python tests/benchmarks/tables.py --peer-python PATH

PATH is an interpreter that has pandas and statsmodels, and openpyxl for the workbook. The peer only reads
and fits, which is less than `diagnose` does. Each figure is the best of a few whole processes or, from
arrays, of a few calls in one process, where the peer is not charged for adding its column of ones.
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

# The other benchmarks hold BLAS to one thread, which here would slow the peer.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "OPENBLAS_NUM_THREADS"}

PEER = """
import sys, pandas as pd, statsmodels.api as sm
path = sys.argv[1]
read = (lambda file: pd.read_excel(file, engine="openpyxl")) if path.endswith("xlsx") else pd.read_csv
table = read(sys.stdin.buffer if path == "-" else path)
y = table.pop("y")
if path.endswith("text.csv"):
    table = pd.get_dummies(table, drop_first=True, dtype=float)
fit = sm.OLS(y, sm.add_constant(table)).fit()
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
if path.endswith("text.csv"):
    for name in table.columns[:4]:
        table[name] = random.choice(["north", "south", "east", "west", "abroad"], rows)
write = table.to_excel if path.endswith("xlsx") else table.to_csv
write(path, index=False, float_format="%.6g")
"""

# Prints the least time, and the last coefficient so that the fits can be compared.
FROM_ARRAYS = """
import json, sys, time, numpy as np
who, model, rows, columns, repeats = *sys.argv[1:3], *map(int, sys.argv[3:])
random = np.random.default_rng(5)
plain = random.normal(size=(rows, columns))
X = (plain + 3) * 10.0 ** random.integers(-1, 4, columns)
y = plain @ random.normal(size=columns) / 2 + random.logistic(size=rows)
y = y if model == "linear" else (y > 0).astype(float)
if who == "condtui":
    import condtui, condtui.core.diagnosis
    fit = lambda: condtui.diagnose(X, y).to_dict()["coefficients"][-1]["value"]
else:
    import statsmodels.api as sm
    X = sm.add_constant(X)
    fit = lambda: (sm.OLS(y, X).fit() if model == "linear" else sm.Logit(y, X).fit(disp=0)).params[-1]
times = []
for _ in range(repeats):
    began, last = time.perf_counter(), fit()
    times.append(time.perf_counter() - began)
print(json.dumps([min(times), last]))
"""

DISTINCT_ROWS = 100_000  # longer tables repeat these, since writing numbers is slower than reading them

# Name, rows, features and how the table arrives.
CASES = [
    ("small", 1000, 10, "csv"),
    ("long", 1_000_000, 20, "csv"),
    ("long, piped", 1_000_000, 20, "pipe"),
    ("long, 4 columns of text", 1_000_000, 20, "text.csv"),
    ("wide", 20_000, 500, "csv"),
    ("workbook", 20_000, 20, "xlsx"),
]
ARRAYS = [(model, rows, 20) for rows in (1_000_000, 10_000) for model in ("linear", "logistic")]
LONGEST = ("ten times longer", 10_000_000, 20, "csv")


def make_table(folder, rows, columns, form):
    path = folder / f"{rows}x{columns}.{'csv' if form == 'pipe' else form}"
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
        [*command, "-" if piped else str(path)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=ENVIRONMENT,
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


def from_arrays(options):
    print("| From arrays | Rows × features | condtui | statsmodels | Speed-up |")
    print("|---|---|---|---|---|")
    for model, rows, columns in ARRAYS:
        words = [model, str(rows), str(columns), str(options.repeats)]
        (seconds, last), (peer_seconds, peer_last) = (
            json.loads(subprocess.check_output([python, "-c", FROM_ARRAYS, who, *words], env=ENVIRONMENT))
            for python, who in ((sys.executable, "condtui"), (options.peer_python, "statsmodels"))
        )
        if abs(last / peer_last - 1) > 1e-6:
            sys.exit(f"The {model} fits differ: {last} and {peer_last}")
        cells = f"{seconds:.3f} s | {peer_seconds:.3f} s | {peer_seconds / seconds:.1f}×"
        print(f"| {model} | {rows:,} × {columns} | {cells} |", flush=True)


def from_files(options):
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


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--peer-python", required=True, metavar="PATH")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--quick", action="store_true", help="leave out the 1.7 GB table of ten million rows")
    parser.add_argument("--only", choices=["files", "arrays"])
    options = parser.parse_args()
    for name, part in (("files", from_files), ("arrays", from_arrays)):
        if options.only in (None, name):
            part(options)
            print()


if __name__ == "__main__":
    main()
