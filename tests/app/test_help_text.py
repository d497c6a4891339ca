"""--help: options under headings, a newcomer's first."""

import re

import pytest

from condtui.core.settings import OPTIONS
from condtui.tui.state.display import DISPLAY_OPTIONS


def headings(text):
    return re.findall(r"^(\S[^:\n]*):$", text, re.MULTILINE)


def test_the_apps_help_starts_with_a_few_options_and_lists_each_once(command):
    text = command("--help").out
    assert headings(text)[:2] == ["Commands", "Start here"]
    assert 3 <= text.partition("Start here:")[2].partition("\n\n")[0].count("\n  --") <= 8
    for option in (*OPTIONS.values(), *DISPLAY_OPTIONS.values()):
        assert len(re.findall(rf"^  --{option.name}\s", text, re.MULTILINE)) == 1


@pytest.mark.parametrize("name", ["run", "diagnose", "lecture"])
def test_each_command_has_headings(command, name):
    found = headings(command(name, "--help").out)
    assert "Options" not in found and len(set(found) - {"Examples"}) >= 2
