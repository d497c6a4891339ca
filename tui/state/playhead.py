"""Where the runs are being looked at, and how that moves with time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from time import perf_counter

from condtui.core.run import END, Run

SPEEDS = (1, 2, 5, 15, 30, 60, 150, 300, 1e3, 3e3, 1e4, 3e4, 1e5, 3e5, *(10.0**k for k in range(6, 16)))
# A run with no forecast is stepped this far before it is shown, so that the axes can hold still.
LOOKAHEAD = 10_000


@dataclass
class Playhead:
    goal: int = 0  # the step asked for; at END it stays at the end of whatever runs there are
    step: int = 0  # the step shown, which trails the goal while runs catch up
    playing: bool = False
    speed: float = 60.0
    done: bool = False
    _owed: float = 0.0  # the part of a step that time has earned

    @property
    def jumping(self) -> bool:
        return self.step < self.goal and not self.done and not self.playing

    @property
    def word(self) -> str:
        return "done" if self.done else "playing" if self.playing or self.jumping else "paused"

    def go_to(self, step: int) -> None:
        self.goal, self.playing = max(0, step), False
        self.done &= self.goal >= max(self.step, 1)

    def move(self, steps: int) -> None:
        self.go_to(self.step + steps)

    def toggle(self) -> None:
        """Play, from the start if the runs are done; or pause, which also calls off a long jump."""
        if self.playing or self.jumping:
            self.go_to(self.step)
        else:
            self.go_to(0 if self.done else self.step)
            self.playing, self._owed = True, 0.0

    def change_speed(self, way: int) -> None:
        beyond = [speed for speed in SPEEDS[::way] if (speed - self.speed) * way > 0]
        self.speed = float(beyond[0]) if beyond else self.speed

    def pass_time(self, seconds: float) -> None:
        if self.playing:
            self._owed += seconds * self.speed
            whole = math.floor(self._owed)
            self.goal, self._owed = min(self.goal + whole, END), self._owed - whole

    def catch_up(self, runs: Sequence[Run], deadline: float) -> bool:
        """Work the runs towards the goal, the one furthest behind first. True once they can be shown."""
        wanted = max(self.goal, LOOKAHEAD)
        while behind := [run for run in runs if not run.ending and run.reached < wanted]:
            min(behind, key=lambda run: run.reached).prepare(wanted, deadline=0)
            if perf_counter() > deadline:
                break
        unfinished = [run.reached for run in runs if not run.ending]
        known = min(unfinished) if unfinished else max(run.reached for run in runs)
        if unfinished and known < LOOKAHEAD:
            return False
        self.step = min(self.goal, known)
        self.done = not unfinished and self.step == known
        if self.playing:  # runs that cannot keep up slow the play, and build no debt
            self.goal = self.step
        if self.done and (self.playing or 0 < self.goal == known):
            self.go_to(END)
        return True
