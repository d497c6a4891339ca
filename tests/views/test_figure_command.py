"""`run --figure`."""

import subprocess
import sys
from xml.etree import ElementTree

import pytest

from condtui.core.runs import Run


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def refused(command, monkeypatch):
    """The message for a command that must fail before any run is stepped."""
    monkeypatch.setattr(Run, "finishing", lambda run: pytest.fail("the race began"))

    def message(*words):
        result = command("run", *words)
        assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
        return result.err

    return message


def text_of(name):
    return " | ".join(
        each.text or "" for each in ElementTree.parse(name).iter("{http://www.w3.org/2000/svg}text")
    )


def test_the_figure_shows_the_view_step_and_run_asked_for_and_replaces_an_earlier_one(command):
    assert command("run", "--figure", "out.SVG", "--log-steps").out == command("run").out
    assert all(words in text_of("out.SVG") for words in ("raw: 1742", "step 1742", "steps (log scale)"))
    words = "--view", "fit", "--step", 7, "--follow", "orthonormal", "--json"
    assert command("run", "--figure", "out.SVG", *words).json["runs"]
    assert all(words in text_of("out.SVG") for words in ("step 7", "All are at right angles."))


def test_a_table_s_names_stay_text(command, tmp_path):
    (tmp_path / "$a_b$.csv").write_text("size,$\\frac{x$ <i>,y\n1,2,3\n2,1,5\n3,7,4\n4,2,9\n")
    words = "--data", "$a_b$.csv", "--view", "sweep", "--column", "$\\FRAC{x$ <i>"
    assert command("run", *words, "--figure", "out.svg").status == 0
    assert "units of $\\frac{x$ <i>" in text_of("out.svg") and "$a_b$.csv" in text_of("out.svg")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("logo.svg", b"<svg/>"),
        ("paper.pdf", b"%PDF-1.5 (condtui figure 0123456789abcdef)"),
        ("notes.png", b"x"),
    ],
)
def test_another_file_is_never_replaced(refused, tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert "is not a figure" in refused("--figure", name)
    assert (tmp_path / name).read_bytes() == content and len(list(tmp_path.iterdir())) == 1


def test_the_data_is_never_replaced(refused, tmp_path):
    (tmp_path / "data.csv").write_text("x,y\n1,2\n2,3\n3,5\n")
    (tmp_path / "link.svg").symlink_to("data.csv")
    assert "the file being read" in refused("--data", "data.csv", "--figure", "link.svg")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--figure out.jpg", ".svg, .pdf or .png"),
        ("--figure nowhere/out.svg", "no such folder"),
        ("--view valley", "Add --figure"),
        ("--figure out.svg --view layers", "does not apply"),
        ("--figure out.svg --follow adam", "names no run"),
        ("--figure out.svg --column height", "height"),
        ("--figure out.svg --kappa 9 --column t", "has no units"),
        ("--figure out.svg --trace ./out.svg", "cannot share"),
    ],
)
def test_bad_input_is_refused_at_once(refused, tmp_path, words, cause):
    assert cause in refused(*words.split())
    assert not list(tmp_path.iterdir())


def test_without_matplotlib(refused, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert "pip install matplotlib" in refused("--figure", "out.pdf")


def test_a_race_with_no_figure_does_not_import_matplotlib():
    code = "import sys, condtui.tui.cli as cli; sys.exit(cli.execute(['run']) or 'matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0
