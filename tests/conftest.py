import json
import os
from pathlib import Path

import pytest
from hypothesis import settings

# As the command does: on tiny matrices, threads only get in each other's way.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ["TERM"] = "xterm-256color"
os.environ.pop("NO_COLOR", None)
settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("quick")

ROOT = Path(__file__).parent.parent


class Result:
    def __init__(self, status, out, err):
        self.status, self.out, self.err = status, out, err

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out, parse_constant=lambda name: pytest.fail(f"{name} is not JSON"))


@pytest.fixture
def command(capsys, monkeypatch):
    """Run a command line in this process, as on a UTF-8 terminal."""
    from condtui.tui.cli import execute
    from condtui.tui.commands import output

    monkeypatch.setattr(output, "unicode_output", lambda: True)

    def run(*words):
        status = execute([str(word) for word in words])
        return Result(status, *capsys.readouterr())

    return run
