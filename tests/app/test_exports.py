"""The command line, the SVG and the CSV."""

import errno
import math
import os
import shlex
import subprocess
from pathlib import Path
from unittest.mock import Mock
from xml.etree import ElementTree

import pytest
from driving import asynchronous, using
from textual import events
from textual.geometry import Size

from condtui.core import Settings
from condtui.tui.commands.root import condtui
from condtui.tui.desk.desk import Desk
from condtui.tui.state.display import Display
from condtui.tui.state.session import Session


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@asynchronous
async def test_the_copied_command_reproduces_the_screen():
    async with using() as user:
        await user.press("left", "tab", "left", "tab", "t", "s", "l", "+", "f", "g", *"77", "enter", "2")
        screen = user.text
        await user.press("c")
        command = user.app.clipboard
        assert command in user.prose.replace(" │ │ ", " ")
    async with using(**condtui.make_context("condtui", shlex.split(command)[1:]).params) as again:
        assert again.text == screen


@asynchronous
async def test_the_command_survives_a_shell(tmp_path):
    name = "it's $(touch x) [b]\x1b[31m"
    (tmp_path / "a b.csv").write_text(f"{name},y\n1,2\n2,5\n4,6\n".replace("\x1b[31m", ""))
    os.rename("a b.csv", name)
    async with using(data=name) as user:
        await user.press("c")
        command = user.app.clipboard
    words = subprocess.check_output(["bash", "-c", "printf '%s\\0' " + command], text=True).split("\0")
    assert command.isprintable() and str(tmp_path / name) in words and os.listdir() == [name]


@asynchronous
async def test_saving_never_replaces_a_file_unasked(tmp_path):
    async with using() as user:
        await user.press("e", "w", "enter", "w", "enter")
        assert sorted(os.listdir()) == ["condtui-2.svg", "condtui.svg"]
        picture = "".join(ElementTree.parse("condtui.svg").getroot().itertext())
        assert "1742" in picture and "Save" not in picture
        (tmp_path / "notes").write_text("mine")
        await user.press("x", *"notes", "enter")
        assert "Replace notes?" in user.text
        await user.press("enter")
        assert (tmp_path / "notes").read_text() == "mine"
        await user.press("x", *"notes", "enter", "y")
        assert len((tmp_path / "notes").read_text().splitlines()) == 1 + 1743 + 148 + 2


@pytest.mark.parametrize("key", "wx")
@pytest.mark.parametrize("failure", [errno.ENOSPC, errno.EROFS])
@asynchronous
async def test_a_failed_save_is_a_message_and_loses_nothing(tmp_path, monkeypatch, key, failure):
    def fail(descriptor):
        raise OSError(failure, os.strerror(failure))

    monkeypatch.setattr(os, "fsync", fail)
    (tmp_path / "old").write_text("mine")
    async with using() as user:
        await user.press(key, *"old", "enter", "y")
        assert os.strerror(failure) in user.text
        await user.press(key, *"no/such/file", "enter")
        assert "No such file" in user.text
    assert os.listdir() == ["old"] and (tmp_path / "old").read_text() == "mine"


@asynchronous
async def test_a_picture_taken_straight_after_a_resize_has_the_new_size():
    async with using((120, 40)) as user:
        settled = user.app.picture()
    async with using() as user:
        user.app.post_message(events.Resize(Size(120, 40), Size(120, 40)))
        user.send("w", "enter")
        await user.pilot.pause()
    assert Path("condtui.svg").read_text(encoding="utf-8") == settled


def test_a_save_is_not_suspended_halfway():
    desk = Desk(Mock(), Session(Settings(), Display()))
    for key in ("x", "enter", "ctrl+z"):
        desk.press(key)
    assert not desk.host.action_suspend_process.called and "still being saved" in desk.notice[0]
    desk.work(math.inf)
    desk.press("ctrl+z")
    assert desk.host.action_suspend_process.called and os.listdir() == ["condtui.csv"]


@asynchronous
async def test_quitting_during_a_save_leaves_nothing():
    async with using(kappa=1e6) as user:
        user.send("x", "enter")
        while "Saving the trace" not in user.text:
            await user.pilot.pause(0.02)
    assert os.listdir() == []
