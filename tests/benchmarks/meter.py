"""Runs inside a measured app, and writes its counters to a file whenever SIGUSR1 asks."""

import json
import os
import signal
import time
from pathlib import Path

counters = {"frames": 0, "responses": []}


def report(*_):
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    reading = counters | {"cpu": time.process_time(), "time": time.monotonic(), "memory": pages * 4096}
    draft = Path(os.environ["METER"] + ".part")
    draft.write_text(json.dumps(reading))
    draft.replace(os.environ["METER"])


signal.signal(signal.SIGUSR1, report)
