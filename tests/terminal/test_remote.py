"""Through a real OpenSSH server on loopback, and inside tmux."""

import getpass
import os
import shlex
import shutil
import socket
import subprocess
import time

import pytest
from terminals import CONDTUI, Terminal, environment, running

SSHD = shutil.which("sshd", path=os.environ["PATH"] + ":/usr/sbin")
REMOTE_CONDTUI = shlex.join(["env", f"PYTHONPATH={os.environ.get('PYTHONPATH', '')}", *CONDTUI])


def eventually(condition, seconds):
    end = time.monotonic() + seconds
    while not condition() and time.monotonic() < end:
        time.sleep(0.02)
    return condition()


@pytest.fixture
def ssh(tmp_path):
    """The start of an ssh command for a server of this test's own, with throwaway keys."""
    if not (SSHD and shutil.which("ssh")):
        pytest.skip("OpenSSH's server is not installed")
    for name in ("host", "user"):
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", tmp_path / name], check=True)
    with socket.socket() as spare:
        spare.bind(("127.0.0.1", 0))
        port = spare.getsockname()[1]
    options = [f"ListenAddress=127.0.0.1:{port}", f"AuthorizedKeysFile={tmp_path}/user.pub", "StrictModes=no"]
    options += ["PasswordAuthentication=no", "KbdInteractiveAuthentication=no", "UsePAM=no", "PidFile=none"]
    words = [
        SSHD,
        "-D",
        "-e",
        "-f",
        os.devnull,
        "-h",
        tmp_path / "host",
        *(f"-o{option}" for option in options),
    ]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as server:
        if "listening" not in (said := server.stderr.readline()):
            server.kill()
            pytest.fail(said) if os.environ.get("CI") else pytest.skip(f"sshd does not start here: {said}")
        (tmp_path / "known").write_text(f"[127.0.0.1]:{port} {(tmp_path / 'host.pub').read_text()}")
        client = [
            "ssh",
            "-t",
            "-F",
            os.devnull,
            "-p",
            str(port),
            "-i",
            tmp_path / "user",
            "-oIdentitiesOnly=yes",
        ]
        yield [*client, f"-oUserKnownHostsFile={tmp_path}/known", f"{getpass.getuser()}@127.0.0.1"]
        server.terminate()


@pytest.mark.parametrize("prefix", ["", "trap '' HUP;"])
def test_over_ssh_until_the_connection_drops(ssh, tmp_path, prefix):
    remote = f"{prefix} echo $$ > {tmp_path}/pid; LANG=C.UTF-8 exec {REMOTE_CONDTUI}"
    with Terminal([*ssh, remote]) as terminal:
        terminal.wait_for("step 0")
        terminal.send("e")
        terminal.wait_for("raw 1742", "standardized 147")
        terminal.resize(120, 40)
        terminal.send(" ")
        terminal.wait_for("speed-up", "playing")
        pid = int((tmp_path / "pid").read_text())
        assert running(pid)
        terminal.process.kill()
        assert eventually(lambda: not running(pid), 20)


def test_ctrl_z_under_ssh_does_not_freeze_the_terminal(ssh):
    with Terminal([*ssh, f"LANG=C.UTF-8 {REMOTE_CONDTUI}"]) as terminal:
        terminal.wait_for("quit")
        terminal.send("\x1a")
        terminal.wait_for("no shell")
        terminal.send("q")
        assert terminal.wait_for_exit() == 0


@pytest.mark.skipif(not shutil.which("tmux"), reason="tmux is not installed")
def test_in_tmux_with_detach_attach_and_resize():
    tmux = ["tmux", "-u", "-L", f"condtui-test-{os.getpid()}", "-f", os.devnull]
    try:
        with Terminal([*tmux, "new-session", *CONDTUI, "--speed", "30"]) as terminal:
            terminal.wait_for("step 0", "q quit")
            terminal.send(" ")
            terminal.wait_for("playing")
            left_at = terminal.step
            terminal.send("\x02", "d")
            assert terminal.wait_for_exit() == 0
        with Terminal([*tmux, "attach"], (120, 40)) as terminal:
            terminal.wait_for("speed-up", "playing")
            terminal.wait_until(lambda: terminal.step > left_at + 40)
            terminal.send("e")
            terminal.wait_for("step 1742  done")
            terminal.send("q")
            assert terminal.wait_for_exit() == 0
    finally:
        subprocess.run([*tmux, "kill-server"], env=environment(), capture_output=True)
