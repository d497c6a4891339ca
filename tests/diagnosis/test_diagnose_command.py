"""`condtui diagnose` as it is typed."""

import json
import subprocess
import sys

import numpy as np
import pytest
from diagnosis_kit import HOUSES, A, B, Y, executed, noise, saved, with_ones
from rich.cells import cell_len

from condtui.tui.cli import execute
from condtui.tui.commands import output


def printed(capsys, *arguments):
    assert execute(["diagnose", *map(str, arguments)]) == 0
    return capsys.readouterr().out


def test_json_has_the_promised_fields(tmp_path, capsys):
    a, b, y = noise(3).round(3)
    rows = "".join(f"cat,{p},{q},{2 * p},{r}\n" for p, q, r in zip(a, b, y, strict=True))
    report = json.loads(printed(capsys, saved(tmp_path, f"kind,a,b,twice,y\n{rows}dog,,1,1,1\n"), "--json"))
    X = np.c_[np.ones(60), a, b, 2 * a]
    singular = np.linalg.svd(X, compute_uv=False)
    expected = {
        "rows": 60,
        "rows_dropped": 1,
        "target": "y",
        "features": ["a", "b", "twice"],
        "skipped": ["kind"],
        "kappa": pytest.approx((singular[0] / singular[2]) ** 2),
        "max_stable_alpha": pytest.approx(2 * 60 / singular[0] ** 2),
        "rank": 3,
        "dependent": ["a", "twice"],
        "rss": pytest.approx(np.linalg.lstsq(X[:, :3], y)[1][0]),
    }
    assert {key: report[key] for key in expected} == expected
    assert [each["name"] for each in report["coefficients"]] == ["intercept", "a", "b", "twice"]
    forecasts = {(each["basis"], each["method"]): each["forecast"] for each in report["remedies"]}
    assert len(forecasts) == len(report["remedies"]) and forecasts["orthonormal", "gd"] == 1


def test_remedies_are_the_runs_that_run_races(capsys):
    table = [HOUSES, "--target", "price", "--json"]
    remedies = json.loads(printed(capsys, *table))["remedies"]
    execute(["run", "--alpha", str(remedies[2]["alpha"]), "--basis", "centered", "--data", *map(str, table)])
    assert json.loads(capsys.readouterr().out)["runs"][0]["settles_by"] == remedies[2]["forecast"]


@pytest.mark.parametrize("width", [4, 200])
def test_the_report_fits_one_screen_and_is_free_of_escapes(tmp_path, command, width):
    names = [f"[b]价格\x1b[31m {index}" for index in range(width)]
    columns = noise(width + 1, 2 * width + 9) * np.geomspace(1, 1e4, width + 1)[:, None]
    columns[2] = columns[0] - columns[1]
    path = saved(tmp_path, dict(zip([*names, "y"], columns, strict=True)))
    lines = command("diagnose", path).out.splitlines()
    assert len(lines) <= 23 and any(line.startswith("Fix      Drop [b]价格\\x1b[31m ") for line in lines)
    lines = command("diagnose", path, "--remedies", "--coefficients").out.splitlines()
    assert max(map(cell_len, lines)) <= 80 and all(line.isprintable() for line in lines)
    assert sum(line.startswith("  [b]价格") for line in lines) == width


def test_a_terminal_of_ascii_gets_ascii(command, monkeypatch):
    monkeypatch.setattr(output, "unicode_output", lambda: False)
    screen = command("diagnose", HOUSES, "--target", "price", "--remedies").out
    assert screen.isascii() and max(map(len, screen.splitlines())) <= 80


@pytest.mark.parametrize(("loss", "depth"), [("half-mse", 1), ("mse", 2), ("sse", 120)])
def test_the_verdict_on_a_learning_rate_is_a_gate(tmp_path, command, loss, depth):
    X, path = with_ones(np.c_[A, 3 * B]), saved(tmp_path, {"a": A, "b": 3 * B, "y": Y})
    edge = 2 / (depth * np.linalg.eigvalsh(X.T @ X / 60)[-1])
    results = [
        command("diagnose", path, "--loss", loss, "--alpha", share * edge, "--check", "--json")
        for share in (1.001, 0.5, 1e-4, 0)
    ]
    outcomes = [(json.loads(each.out)["verdict"], each.status) for each in results]
    assert outcomes == [("diverges", 1), ("converges", 0), ("crawls", 1), ("stalls", 1)]


@pytest.mark.parametrize(
    ("options", "message"),
    [("--alpha 0.1,0.2", "takes one alpha"), ("--tol 0", "above 0"), ("--loss sse --batch-size 4", "mse")],
)
def test_what_cannot_be_diagnosed_is_refused(command, options, message):
    result = command("diagnose", HOUSES, "--target", "price", *options.split())
    assert result.status == 2 and message in result.err


def test_a_learning_rate_past_the_edge_is_called_out(capsys):
    screen = printed(capsys, HOUSES, "--target", "price", "--alpha", "0.01", "--loss", "mse")
    assert "Gradient descent diverges" in " ".join(screen.split())


def test_bad_input_is_one_line_and_status_2(capsys):
    assert execute(["diagnose", str(HOUSES), "--target", "prize"]) == 2
    assert capsys.readouterr() == ("", "condtui: There is no column 'prize'. Did you mean price?\n")


def test_standard_input_gives_the_same_as_the_file(capsys):
    options = ["--target", "price", "--json"]
    command = [sys.executable, "-m", "condtui", "diagnose", "-", *options]
    piped = subprocess.run(command, input=HOUSES.read_bytes(), capture_output=True, check=True)
    report, direct = json.loads(piped.stdout), json.loads(printed(capsys, HOUSES, *options))
    given = executed(report.pop("code"), data=np.genfromtxt(HOUSES, delimiter=",", names=True))
    np.testing.assert_allclose(given["w"], executed(direct.pop("code"))["w"])
    assert report == direct


def test_units_take_a_name_as_the_target_does(command, tmp_path):
    path = tmp_path / "flats.csv"
    path.write_text("Floor area,Price\n1,2\n2,5\n4,6\n")
    words = "diagnose", path, "--target", "price", "--json", "--units"
    slopes = [command(*words, f"floor_AREA={factor}").json["coefficients"][1]["value"] for factor in (1, 8)]
    assert slopes == pytest.approx([17 / 14, 17 / 112])
    assert "Price is the target" in command(*words, "price=2").err
