"""The manual's commands and code are run, and its tables are held against the product."""

import os
import re
import shlex
from pathlib import Path

import pytest

from condtui.core import Settings, limits
from condtui.core.settings import OPTIONS
from condtui.tui.commands.root import condtui
from condtui.tui.lecture import course, quantities, script
from condtui.tui.screens.keys import RACE_KEYS
from condtui.tui.state.display import DISPLAY_OPTIONS, Display

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
CONSOLE = re.compile(r"```console\n\$ (condtui.*)\n((?s:.*?))```")


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def anchors(path):
    headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def having(pattern):
    return [
        pytest.param(path, id=path.name)
        for path in PAGES
        if re.search(pattern, path.read_text(encoding="utf-8"))
    ]


@pytest.fixture(autouse=True)
def in_the_checkout(monkeypatch):
    monkeypatch.chdir(ROOT)


@pytest.mark.parametrize("path", having(CONSOLE))
def test_commands_print_what_is_shown(command, path):
    text = path.read_text(encoding="utf-8")
    fresh = CONSOLE.sub(
        lambda block: f"```console\n$ {block[1]}\n{command(*shlex.split(block[1])[1:]).out}```", text
    )
    if os.environ.get("CONDTUI_UPDATE_DOCS"):
        path.write_text(fresh, encoding="utf-8")
    assert path.read_text(encoding="utf-8") == fresh


@pytest.mark.parametrize("path", having("```python"))
def test_python_examples(capsys, path):
    for code, shown in re.findall(
        r"```python\n(.*?)```(?:\n\n```text\n(.*?)```)?", path.read_text("utf-8"), re.S
    ):
        exec(code, {})
        printed = capsys.readouterr().out
        assert printed == shown if shown else printed


@pytest.mark.parametrize("path", having("`condtui --"))
def test_the_app_takes_every_command_line_offered(path):
    for line in re.findall(r"`condtui (--(?:[^`A-Z]|/L)*)`", path.read_text(encoding="utf-8")):
        options = condtui.make_context("condtui", line.split()).params
        settings = Settings(**{key: options[key] for key in OPTIONS})
        assert Display().with_options(settings, **{key: options[key] for key in DISPLAY_OPTIONS})


def test_the_readmes_counts(command):
    readme = " ".join((ROOT / "README.md").read_text(encoding="utf-8").split())
    fit, bowl = (
        [run["steps"] for run in command("run", *words, "--json").json["runs"]]
        for words in ([], ["--kappa", 100])
    )
    assert "**{}**, **{}** or **{}** steps".format(*fit) in readme
    assert "{} steps against {}".format(*bowl) in readme


def test_the_example_lecture_loads(tmp_path):
    example = re.search("```toml\n(.*?)```", page("lecturing.md"), re.S)[1]
    (tmp_path / "example.toml").write_text(example, "utf-8")
    assert len(script.load(tmp_path / "example.toml").scenes) == example.count("[[scene]]")


def test_every_option_key_field_and_placeholder_is_documented(command):
    reference, app, lecturing = page("reference.md"), page("app.md"), page("lecturing.md")
    options = (OPTIONS | DISPLAY_OPTIONS).values()
    assert not [option.name for option in options if f"`--{option.name}`" not in reference]
    assert not [field for field in command("run", "--json").json["runs"][0] if f"`{field}`" not in reference]
    letters = [key.key[0] for key in RACE_KEYS if re.match("[a-z],", key.key)]
    assert letters and not [letter for letter in letters if f"`{letter}`" not in app]
    assert not [name for name in quantities.QUANTITIES if f"`{name}`" not in lecturing]


def test_the_stated_limits_are_the_real_ones():
    stated = re.findall(r"\| ([\de]+) \|\n", page("reference.md").partition("## Limits")[2])
    assert sorted(map(float, stated)) == sorted(
        value for name, value in vars(limits).items() if name.isupper()
    )


@pytest.mark.parametrize("path", having(r"\]\("))
def test_links_lead_somewhere(path):
    for name, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", path.read_text(encoding="utf-8")):
        target = path.parent / name if name else path
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_lecture_and_the_manual_use_one_table():
    assert (
        course.LECTURES["conditioning"].with_name("houses.csv").read_bytes()
        == (ROOT / "docs/examples/houses.csv").read_bytes()
    )
