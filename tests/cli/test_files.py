"""No command or key costs anyone a file, and the standard streams may be closed or narrow."""

import os
import shlex
import signal
import subprocess
import sys

import pytest
from terminals import CONDTUI, environment

from condtui.core.errors import InputError
from condtui.tui.files import check_destination, is_saving, whole_file


@pytest.fixture
def mine(tmp_path):
    (tmp_path / "mine.csv").write_text("mine")
    return tmp_path / "mine.csv"


def test_text_and_bytes_appear_only_when_whole(tmp_path):
    for name, content in (("text", "κ\r\n"), ("bytes", b"\x89PNG\r\n")):
        with whole_file(tmp_path / name, binary=name == "bytes") as file:
            file.write(content)
            assert is_saving() and not (tmp_path / name).exists()
    assert (tmp_path / "text").read_bytes() == "κ\r\n".encode() and not is_saving()
    assert (tmp_path / "bytes").read_bytes() == b"\x89PNG\r\n"


def test_replacing_keeps_the_mode_and_the_link(mine, tmp_path):
    mine.chmod(0o640)
    (tmp_path / "link").symlink_to(mine)
    with whole_file(tmp_path / "link", overwrite=True) as file:
        file.write("new")
    assert mine.read_text() == "new" and mine.stat().st_mode & 0o777 == 0o640
    assert (tmp_path / "link").is_symlink()


@pytest.mark.parametrize("protected_meanwhile", [False, True])
def test_a_read_only_file_is_never_replaced(mine, tmp_path, protected_meanwhile):
    mine.chmod(0o644 if protected_meanwhile else 0o444)
    with pytest.raises(InputError, match="read-only"), whole_file(mine, overwrite=True) as file:
        file.write("new")
        mine.chmod(0o444)
    assert mine.read_text() == "mine" and os.listdir(tmp_path) == ["mine.csv"]


def test_a_file_that_appears_meanwhile_is_kept(tmp_path):
    with pytest.raises(InputError, match="already exists"), whole_file(tmp_path / "late"):
        (tmp_path / "late").write_text("mine")
    assert (tmp_path / "late").read_text() == "mine" and os.listdir(tmp_path) == ["late"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("mine.csv", "being read"),
        ("folder/../mine.csv", "being read"),
        ("soft", "being read"),
        ("hard", "being read"),
        ("folder", "is a folder"),
        ("missing/new.csv", "no such folder"),
        ("mine.csv/new.csv", "no such folder"),
        ("dangling", "no such folder"),
        ("x" * 300, "too long"),
        ("a\0b", "null"),
    ],
)
def test_refused_destinations(mine, tmp_path, name, cause):
    (tmp_path / "folder").mkdir()
    (tmp_path / "soft").symlink_to(mine)
    (tmp_path / "hard").hardlink_to(mine)
    (tmp_path / "dangling").symlink_to(tmp_path / "missing" / "file")
    with pytest.raises(InputError, match=cause):
        check_destination(tmp_path / name, protected=(None, "gone.csv", str(mine)))


def test_the_file_behind_standard_input_is_protected(mine):
    code = "import sys, pathlib, condtui.tui.files as f; f.check_destination(pathlib.Path(sys.argv[1]), '-')"
    with mine.open() as source:
        done = subprocess.run([sys.executable, "-c", code, mine], stdin=source, capture_output=True)
    assert b"being read" in done.stderr


@pytest.mark.parametrize("number", [signal.SIGQUIT, signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
def test_a_signal_leaves_no_draft(tmp_path, number):
    # The signal comes when the draft is full, just before it would be renamed.
    code = f"import os, signal; os.fsync = lambda _: signal.raise_signal({number}); "
    code += f"signal.signal({number}, signal.default_int_handler if {number} == 2 else signal.SIG_DFL); "
    code += "from condtui.tui import cli; cli.main()"
    done = subprocess.run([sys.executable, "-c", code, "run", "--trace", "t.csv"], cwd=tmp_path)
    assert done.returncode == 128 + number and os.listdir(tmp_path) == []


@pytest.mark.parametrize("words", ["run --trace -", "verify", "--help"])
def test_closed_output_is_one_line(words):
    done = subprocess.run(f"{shlex.join(CONDTUI)} {words} >&-", shell=True, capture_output=True, text=True)
    assert done.returncode == 2
    assert done.stderr == "condtui: Cannot write the output: standard output is closed.\n"


@pytest.mark.parametrize("encoding", ["cp1252", "cp437"])
@pytest.mark.parametrize("words", ["run", "run --help"])
def test_a_narrow_encoding_gets_spellings(encoding, words):
    output = subprocess.check_output([*CONDTUI, *words.split()], env=environment(PYTHONIOENCODING=encoding))
    assert b"kappa" in output and b"\\u" not in output and b"\\x" not in output
