"""`condtui diagnose` as it is typed."""

import json
import subprocess
import sys

import numpy as np
import pytest
from diagnosis_kit import HOUSES, noise, saved
from rich.cells import cell_len

from condtui.tui.cli import execute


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
    execute(["run", "--data", *map(str, table)])
    raced = {run["basis"]: run["forecast"] for run in json.loads(capsys.readouterr().out)["runs"]}
    assert (
        raced.items()
        <= {each["basis"]: each["forecast"] for each in remedies if each["method"] == "gd"}.items()
    )


@pytest.mark.parametrize("width", [4, 200])
def test_the_screen_is_short_narrow_and_free_of_escapes(tmp_path, capsys, width):
    names = [f"[b]价格\x1b[31m {index}" for index in range(width)]
    columns = noise(width + 1, 2 * width + 9) * np.geomspace(1, 1e4, width + 1)[:, None]
    columns[2] = columns[0] - columns[1]
    lines = printed(capsys, saved(tmp_path, dict(zip([*names, "y"], columns, strict=True)))).splitlines()
    assert len(lines) <= 64 and max(map(cell_len, lines)) <= 80
    assert all(line.isprintable() for line in lines)
    assert any(line.startswith("Recommended: Drop [b]价格\\x1b[31m ") for line in lines)


def test_the_printed_code_runs(capsys):
    screen = printed(capsys, HOUSES, "--target", "price")
    scope = {"data": np.genfromtxt(HOUSES, delimiter=",", names=True)}
    exec(screen[screen.index("import numpy") :], scope)
    X = np.c_[np.ones(len(scope["y"])), scope["X"]]
    np.testing.assert_allclose(X @ scope["w"], X @ np.linalg.lstsq(X, scope["y"])[0], rtol=1e-8)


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
    assert json.loads(piped.stdout) == json.loads(printed(capsys, HOUSES, *options))


def test_units_take_a_name_as_the_target_does(command, tmp_path):
    path = tmp_path / "flats.csv"
    path.write_text("Floor area,Price\n1,2\n2,5\n4,6\n")
    words = "diagnose", path, "--target", "price", "--json", "--units"
    slopes = [command(*words, f"floor_AREA={factor}").json["coefficients"][1]["value"] for factor in (1, 8)]
    assert slopes == pytest.approx([17 / 14, 17 / 112])
    assert "Price is the target" in command(*words, "price=2").err
