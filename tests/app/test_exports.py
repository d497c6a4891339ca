"""The command line, the SVG, the figure and the CSV."""

import errno
import os
import re
import shlex
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import plain
import pytest
from driving import asynchronous, raw_rss, using

from condtui.tui.commands.root import condtui

TABLE = "a,b,y\n1,2,3\n2,1,5\n4,7,6\n5,3,1\n"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("options", "keys"),
    [
        ({}, ["left", "tab", "t", "s", "l", "+", "f", "g", *"77", "enter", "2"]),
        ({"data": "t.csv", "target": "y"}, ["o", "down", "right", "down", "right", "6"]),
        ({"alpha": "0.5/L,1/L", "batch_size": 8, "max_steps": 300}, ["f", "f", "f", "e", "d", "2"]),
        ({"problem": "rosenbrock", "method": "newton,lbfgs"}, [".", ".", "7", "v"]),
    ],
)
@asynchronous
async def test_the_copied_command_reproduces_the_screen(options, keys):
    Path("t.csv").write_text(TABLE)
    async with using(**options) as user:
        await user.press(*keys)
        screen, settings = user.text, user.session.settings
        await user.press("c")
        command = user.app.clipboard
        assert command.replace(" ", "") in user.prose.replace(" ", "")
        assert not settings.data or (user.session.column, settings.units) == ("b", (("b", 2),))
    async with using(**condtui.make_context("condtui", shlex.split(command)[1:]).params) as again:
        assert again.text == screen


@asynchronous
async def test_tables_hold_still_at_speed_and_catch_up_for_a_pause_or_a_saved_screen(monkeypatch):
    def rss_at(step):
        return pytest.approx(plain.rss_after(step, 1e-3, noise=0), rel=1e-9)  # all ten digits

    monkeypatch.setattr("condtui.tui.screens.layout._FIGURES_GAP", 1e9)
    async with using((120, 40), view="fit", basis="raw", noise=0, alpha=1e-3, linear_steps=True) as user:
        await user.press("space")
        await user.until(lambda: user.session.frame.step > 3)
        assert raw_rss(user.text) == rss_at(0)
        await user.press("w", "enter")
        await user.until(lambda: list(Path().glob("*.svg")))
        saved = " ".join(" ".join(ElementTree.parse(next(Path().glob("*.svg"))).getroot().itertext()).split())
        assert raw_rss(saved) == rss_at(int(re.search(r"step (\d+) playing", saved)[1]))
        await user.press("space")
        assert raw_rss(user.text) == rss_at(user.session.frame.step)


@asynchronous
async def test_the_command_survives_a_shell(tmp_path):
    name = "it's $(touch x) [b]\x1b[31m"
    Path(name).write_text(TABLE)
    async with using(data=name) as user:
        await user.press("c")
        command = user.app.clipboard
    words = subprocess.check_output(["bash", "-c", "printf '%s\\0' " + command], text=True).split("\0")
    assert command.isprintable() and str(tmp_path / name) in words and os.listdir() == [name]


@asynchronous
async def test_saving_never_replaces_a_file_unasked():
    async with using() as user:
        await user.press("e", "w", "enter", "w", "enter")
        assert sorted(os.listdir()) == ["condtui-2.svg", "condtui.svg"]
        picture = " ".join("".join(ElementTree.parse("condtui.svg").getroot().itertext()).split())
        assert "step 1742" in picture and "Save" not in picture
        Path("notes").write_text("mine")
        await user.press("x", *"notes", "enter")
        assert "Replace notes?" in user.text
        await user.press("enter")
        assert Path("notes").read_text() == "mine" and "Nothing was saved" in user.toasts
        await user.press("x", *"notes", "enter", "y")
        assert len(Path("notes").read_text().splitlines()) == 1 + 1743 + 148 + 2


@asynchronous
async def test_the_data_and_read_only_files_are_never_replaced():
    Path("t.csv").write_text(TABLE)
    Path("link.svg").symlink_to("t.csv")
    Path("kept.svg").write_text("mine")
    Path("kept.svg").chmod(0o444)
    async with using(data="t.csv") as user:
        await user.press("shift+tab", "shift+tab", "right")  # the table stays on offer
        assert user.session.settings.problem == "fit"
        for key in "xwk":
            await user.press(key)
            for name, cause in (
                ("link.svg", "being read"),
                ("kept.svg", "read-only"),
                ("no/a.svg", "folder"),
            ):
                await user.press(*name, "enter")
                assert cause in user.prose
            await user.press("escape")
    assert (Path("t.csv").read_text(), Path("kept.svg").read_text()) == (TABLE, "mine")


@pytest.mark.parametrize("key", "wx")
@asynchronous
async def test_a_failed_save_is_a_message_and_loses_nothing(monkeypatch, key):
    def fail(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fail)
    Path("old").write_text("mine")
    async with using() as user:
        await user.press(key, *"old", "enter", "y")
        assert os.strerror(errno.ENOSPC) in user.toasts
    assert os.listdir() == ["old"] and Path("old").read_text() == "mine"


@asynchronous
async def test_the_figure_is_of_the_present_view_and_step():
    async with using(kappa=100) as user:
        await user.press("2", "g", *"17", "enter", "k", *"a.txt", "enter")
        assert "a.txt" in user.prose and not os.listdir()
        await user.press(*"a.svg", "enter")
        assert "Saved a.svg" in user.toasts
    figure = Path("a.svg").read_text(encoding="utf-8")
    assert "step 17" in figure and "Error by direction" in figure


@asynchronous
async def test_quitting_during_a_save_leaves_nothing():
    async with using(kappa=1e6) as user:
        await user.send("x", "enter")
        await user.until(lambda: "saving" in user.text)
    assert os.listdir() == []


@asynchronous
async def test_a_save_does_not_wait_for_a_long_one():
    async with using(kappa=1e6) as user:
        await user.send("x", "enter", "w", *"6.svg", "enter")
        await user.until(lambda: "Saved 6.svg" in user.toasts)
        assert len(user.session.work.saves) == 1 and user.session.display.view == "loss"
    assert os.listdir() == ["6.svg"]
