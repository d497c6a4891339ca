"""`run`, `verify`, and what every command does with bad input."""

import csv
import os
import signal
import subprocess
import sys
import time

import plain
import pytest
from pytest import approx

from condtui import __version__
from condtui.core.explain import recount


def condtui(*words, **environment):
    return subprocess.run(
        [sys.executable, "-m", "condtui", *words],
        capture_output=True,
        env=os.environ | environment,
        input=b"",
    )


def test_json(command):
    document = command("run", "--json").json
    assert (document["problem"], document["stop"], document["tolerance"]) == ("fit", "loss", 1e-6)
    assert [run["steps"] for run in document["runs"]] == [1742, 147, 1]
    numbers = {"kappa": 504.54, "L": 1.41065, "m": 0.00279591, "alpha": 1.41498}
    expected = {key: approx(value, rel=1e-5) for key, value in numbers.items()} | {
        "basis": "raw",
        "method": "gd",
    }
    expected |= {"beta": 0.0, "status": "converged", "textbook": 1743, "forecast": 1742}
    assert {key: document["runs"][0][key] for key in expected} == expected
    assert document["runs"][0]["w"] == approx([0.98, 2.04, -1.54], abs=0.01)


@pytest.mark.parametrize(
    "options",
    [
        "--kappa 1",
        "--kappa 1e30 --scale 1e30 --start 1e30,1e-30",
        "--kappa 9 --scale 1e-30 --start 1e-30,0",
        "--kappa 100 --alpha 1e30 --scale 1e30 --start 1e30,1e30",
        "--noise 0",
        "--degree 0",
        "--degree 30 --points 31",
        "--degree 4 --units t=1e30 --units t^4=1e-30 --noise 1e30",
        "--problem network --depth 256 --width 1",
        "--problem network --depth 256",
        "--problem rosenbrock --start 1,1",
        "--problem logistic --points 4 --units hours=1e30",
        "--problem logistic --ridge 1e30",
        "--degree 12 --ridge 1e-30",
        "--kappa 4 --beta 0.9999999999999999 --tol 0",
    ],
)
def test_extremes_give_strict_json(command, options):
    methods = "gd,heavy-ball,nesterov,line-search,cg,jacobi,adagrad,rmsprop,adam,newton,lbfgs"
    alpha = [] if "--alpha" in options else ["--alpha", "1/L"]
    for run in command(
        "run", *options.split(), *alpha, "--method", methods, "--max-steps", 50, "--json"
    ).json["runs"]:
        assert run["steps"] <= 50
        assert (run["status"] == "diverged") <= (not alpha)


def test_divergence_is_a_result(command):
    result = command("run", "--alpha", "2.02/L", "--basis", "raw")
    assert result.status == 0 and "diverged" in result.out and "stability limit 2/L = 1.417" in result.out


def test_the_network_says_what_it_does_not_show(command):
    assert "not a whole training run" in command("run", "--problem", "network").out


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--kappa 0.5", "kappa must be from 1"),
        ("--kappa nan", "finite"),
        ("--beta 1", "beta must be from 0 to below 1"),
        ("--alpha -1", "alpha must be"),
        ("--alpha 1/m", "1/L"),
        ("--alpha 0,5", "decimal point"),
        ("--basis standardised", "Did you mean standardized?"),
        ("--basis plain", "no basis plain"),
        ("--kappa 9 --basis centered", "no basis centered"),
        ("--points 2", "3 coefficients"),
        ("--points 1e12", "points must be"),
        ("--degree 2.5", "whole number"),
        ("--kappa 9 --dim 1e9", "dim must be"),
        ("--kappa 9 --start 1,2,3", "needs 2 values"),
        ("--angle 30", "does not apply to the fit"),
        ("--kappa 9 --loss mse", "does not apply to the bowl"),
        ("--target y", "--data FILE"),
        ("--problem fit --data x.csv", "It needs --problem table"),
        ("--problem table", "--data FILE"),
        ("--units tt=2", "Did you mean t?"),
        ("--units t=0", "erase"),
        ("--tol 1", "tol must be"),
        ("--tol 1e-999", "tol must be"),
        ("--max-steps 1e999999999", "max-steps must be"),
        ("--problem fit --degree 0 --kappa 5", "no flat direction"),
        ("--units t=1e-31", "must be at least 1e-30"),
        ("--batch-size 101", "larger than the 100 rows"),
        ("--batch-size 0", "batch-size must be"),
        ("--batch-size 8 --method newton", "needs every row"),
        ("--ridge -1", "ridge must be"),
        ("--kappa 9 --ridge 1", "does not apply to the bowl"),
        ("--problem rosenbrock --method sgd", "has none"),
        ("--train all --method newton", "whole Hessian"),
        ("--train all --depth 256 --width 128", "can be trained"),
        ("--train all --stop distance", "Use loss"),
        ("--train all --batch-size 1", "at least 2"),
        ("--problem network --gain 0", "gain must be"),
        ("--problem logistic --points 1", "one class"),
        ("--problem function", "only the library"),
        ("--kappa 9 --stop weights", "stop cannot be weights"),
        (f"--alpha {','.join(map(str, range(1, 99)))}", "294 runs"),
        ("--kapa 3", "--kappa"),
        ("--play", "--play"),
        ("--basis \x1b[31m", "\\x1b"),
        ("--kappa 1e9 --trace -", "--max-steps"),
        ("--method adam --tol 0 --max-steps 1e15 --trace -", "--max-steps"),
        ("--json --trace -", "standard output"),
        ("--trace no/such/folder.csv", "folder"),
    ],
)
def test_bad_input_gets_one_line(command, options, cause):
    result = command("run", *options.split(" "))
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err and "\x1b" not in result.err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--follow adam", "names no run"),
        ("--kappa 9 --view fit", "does not apply"),
        ("--kappa 9 run", "after the command"),
    ],
)
def test_bad_app_options(command, options, cause):
    result = command(*options.split())
    assert result.status == 2 and cause in result.err


def test_the_trace_has_every_step(command, tmp_path):
    path = tmp_path / "trace.csv"
    for _ in range(2):  # an earlier trace may be replaced
        assert (
            command(
                "run", "--basis", "standardized", "--method", "gd,adam", "--alpha", 0.5, "--trace", path
            ).status
            == 0
        )
    with path.open() as file:
        rows = list(csv.DictReader(file))
    problem = H, best, _ = plain.fit(basis="standardized")
    for method, beta in (("gd", 0), ("adam", 0.9)):
        own = [row for row in rows if row["method"] == method]
        assert [int(row["step"]) for row in own] == list(
            range(plain.settling(plain.readings(problem, method, 0.5, beta), 1e-6, 700) + 1)
        )
        for row, error in zip(own, plain.errors(problem, method, 0.5, beta), strict=False):
            assert float(row["gap"]) == approx(error @ H @ error / 2, rel=1e-6)
            assert float(row["w_t^2"]) == approx(best[2] + error[2], abs=1e-9)


def test_a_trace_never_replaces_another_file(command, tmp_path):
    path = tmp_path / "data.csv"
    path.write_text("x,y\n1,2\n")
    assert command("run", "--trace", path).status == 2
    assert path.read_text() == "x,y\n1,2\n" and os.listdir(tmp_path) == ["data.csv"]


@pytest.mark.parametrize("added", ["note", "w_norm", "alpha", ""])
def test_a_trace_with_a_column_added_is_not_replaced(command, tmp_path, added):
    path = tmp_path / "trace.csv"
    command("run", "--max-steps", 3, "--trace", path)
    header, *rows = path.read_text().splitlines()
    path.write_text(
        mine := "\n".join([f"{header},{added}" if added else header, *(f"{row},7" for row in rows)])
    )
    assert command("run", "--trace", path).status == 2 and path.read_text() == mine


def test_a_trace_replaces_one_of_other_features_but_not_one_with_a_note(command, tmp_path):
    (data := tmp_path / "rows.csv").write_text("a,b,y\n1,5,2\n2,3,1\n4,4,7\n0,1,1\n")
    words = "run", "--data", data, "--max-steps", 3, "--trace", (path := tmp_path / "trace.csv")
    assert command(*words).status == command(*words, "--features", "a").status == 0
    assert "w_b" not in path.read_text()
    path.write_text(path.read_text() + "# my notes\n")
    assert command(*words).status == 2


def test_a_trace_never_replaces_its_own_data(command, tmp_path):
    path = tmp_path / "trace.csv"
    command("run", "--basis", "raw", "--max-steps", 30, "--trace", path)
    before = path.read_text()
    result = command("run", "--data", path, "--target", "gap", "--features", "step", "--trace", path)
    assert result.status == 2 and path.read_text() == before


def test_a_trace_tells_apart_the_runs_of_a_list(command):
    text = command("run", "--basis", "raw", "--alpha", "0.1,0.2", "--max-steps", 1, "--trace", "-").out
    assert [row["alpha"] for row in csv.DictReader(text.splitlines())] == ["0.1", "0.1", "0.2", "0.2"]


def test_verify_passes(command):
    document = command("verify", "--json").json
    assert document["ok"] and {1742, 147, 691, 93, 90, 69} <= {
        check["computed"] for check in document["checks"]
    }


def test_verify_notices_a_wrong_step(command, monkeypatch):
    from condtui.core import Optimizer

    walk = Optimizer.walk
    monkeypatch.setattr(
        Optimizer,
        "walk",
        lambda self, steps, *rest: walk(self, steps + 1, *rest)._replace(
            positions=walk(self, steps).positions
        ),
    )
    monkeypatch.setattr(recount, "_GIVE_UP", 4000)
    result = command("verify")
    assert result.status == 1 and "MISMATCH" in result.out


def test_help_and_version(command):
    assert command("--version").out == f"condtui {__version__}\n"
    for words in ([], ["run"], ["diagnose"], ["lecture"]):
        assert "Examples:" in command(*words, "--help").out


def test_with_no_terminal_it_points_to_run():
    result = condtui()
    assert (result.returncode, result.stdout) == (2, b"")
    assert b"no terminal" in result.stderr and b"condtui run" in result.stderr


def test_the_c_locale_gets_ascii():
    for words in (["run"], ["verify"], ["run", "--alpha", "3/L"], ["--help"], ["diagnose", "--help"]):
        result = condtui(*words, LC_ALL="C")
        assert result.returncode == 0 and result.stdout.isascii()


def test_run_imports_nothing_heavy():
    imported = condtui("run", PYTHONPROFILEIMPORTTIME="1").stderr.decode()
    assert " numpy" in imported
    assert not [name for name in ("textual", "pandas", "plotext") if f" {name}" in imported]


def test_a_closed_pipe_is_not_an_error_worth_a_traceback():
    words = [sys.executable, "-m", "condtui", "run", "--kappa", "1e4", "--trace", "-"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == -signal.SIGPIPE


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no /dev/full")
@pytest.mark.parametrize("options", [[], ["--max-steps", "1", "--trace", "-"]])
def test_a_full_disk_behind_standard_output(options):
    with open("/dev/full", "w") as full:
        result = subprocess.run(
            [sys.executable, "-m", "condtui", "run", *options], stdout=full, stderr=subprocess.PIPE
        )
    assert (result.returncode, result.stderr) == (
        2,
        b"condtui: Cannot write the output: No space left on device.\n",
    )


def test_a_terminated_trace_leaves_nothing(tmp_path):
    words = [sys.executable, "-m", "condtui", "run", "--kappa", "1e6", "--trace", tmp_path / "trace.csv"]
    with subprocess.Popen(words) as process:
        while not os.listdir(tmp_path) and process.poll() is None:
            time.sleep(0.01)
        process.terminate()
    assert (process.returncode, os.listdir(tmp_path)) == (143, [])
