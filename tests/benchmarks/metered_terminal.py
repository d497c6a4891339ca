"""A pseudo-terminal that reads the meter of the app in it. Needs Linux's /proc."""

import json
import signal
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from terminals import Terminal


class Metered(Terminal):
    def __init__(self, words, size=(120, 40), **link):
        self._folder = tempfile.TemporaryDirectory()
        self._file = Path(self._folder.name) / "meter.json"
        super().__init__(words, size, env={"METER": str(self._file), "COLORTERM": "truecolor"}, **link)

    def __exit__(self, *error):
        super().__exit__(*error)
        self._folder.cleanup()

    def await_bytes(self, text, timeout=20):
        self.wait_until(lambda: text.encode() in self.output, timeout)

    def read(self):
        self._file.unlink(missing_ok=True)
        self.process.send_signal(signal.SIGUSR1)
        while not self._file.exists():
            self.run_for(0.005)
        return json.loads(self._file.read_text()) | {"bytes": len(self.output)}

    def settle(self):
        """Wait until it has nothing left to work out."""
        while self.cost(lambda: self.run_for(0.15))["core"] > 0.05:
            pass

    def response(self, keys):
        """Seconds from the last of these keys to the first frame of its result, and to one of every run."""
        seen = len(self.read()["responses"])
        if keys[:-1]:
            self.send(*keys[:-1])
            self.settle()
        self.send(keys[-1])
        self.run_for(0.25)  # reading the meter would disturb it
        deadline = time.monotonic() + 10
        while len(self.read()["responses"]) == seen:
            assert time.monotonic() < deadline, f"{keys!r} changed nothing in {self.process.args[2:]}"
            self.run_for(0.05)
        return self.read()["responses"][-1]

    def cost(self, during):
        """CPU in ms and bytes for each frame, and frames a second, while `during` runs."""
        before = self.read()
        during()
        after = self.read()
        cpu, size, elapsed, frames = (after[key] - before[key] for key in ("cpu", "bytes", "time", "frames"))
        return {
            "ms": cpu * 1e3 / max(frames, 1),
            "bytes": size / max(frames, 1),
            "fps": frames / elapsed,
            "core": cpu / elapsed,
            "memory": after["memory"],
        }


@contextmanager
def started(words, size=(120, 40)):
    with Metered(words, size, emulate=False) as app:
        app.wait_until(lambda: app.output and app.read()["frames"], 120)
        app.run_for(0.4)
        yield app


def playing(words, size=(120, 40), seconds=1.5):
    with started(words, size) as app:
        return app.cost(lambda: app.run_for(seconds))
