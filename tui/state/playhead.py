"""Where the runs are being looked at, and how that moves with time."""

import math
from dataclasses import dataclass

from condtui.core.runs import END
from condtui.core.text import count, number

SPEEDS = (1, 2, 5, 15, 30, 60, 150, 300, 1e3, 3e3, 1e4, 3e4, 1e5, 3e5, *(10.0**k for k in range(6, 16)))
# On a logarithmic axis a second multiplies the step by ten at this speed.
_SPEED_OF_A_DECADE = 120


@dataclass
class Playhead:
    goal: int = 0  # the step asked for; at END it stays at the end of whatever runs there are
    playing: bool = False
    speed: float = 60.0
    step: int = 0  # the step shown, which trails the goal while the runs catch up
    geometric: bool = False
    _known: int = 0  # the last step that can be shown so far
    _ended: bool = False  # and there will be no more
    _owed: float = 0.0  # the part of a step that time has earned
    _duration: float | None = None  # of the whole race, from which the speed is still to be worked out

    @property
    def done(self) -> bool:
        return self._ended and self.step == self._known

    @property
    def jumping(self) -> bool:
        return self.step < self.goal and not self.done and not self.playing

    @property
    def steps_a_second(self) -> float:
        if self.geometric:
            return (self.step + 1) * math.log(10) * self.speed / _SPEED_OF_A_DECADE
        return self.speed

    @property
    def speed_text(self) -> str:
        if self.geometric:
            return f"×10 in {number(_SPEED_OF_A_DECADE / self.speed, 2)} s"
        whole = self.speed == int(self.speed) < 1e6
        amount = count(int(self.speed)) if whole else number(self.speed)
        return "1 step/s" if self.speed == 1 else f"{amount} steps/s"

    def go_to(self, step: int) -> None:
        self.goal, self.playing = max(0, step), False
        self.step = min(self.goal, self._known)

    def move(self, steps: int) -> None:
        self.go_to((self.step if self.done or self.goal >= END else self.goal) + steps)

    def play(self, seconds: float | None = None) -> None:
        """Play, from the start if the runs are done; at a speed that makes them last `seconds`, if given."""
        self.go_to(0 if self.done or self.goal >= END else self.goal)
        self.playing, self._owed, self._duration = True, 0.0, seconds

    def toggle(self) -> None:
        """Play or pause. Pausing also calls off a long jump."""
        if self.playing or self.jumping:
            self.go_to(self.step)
        else:
            self.play()

    def change_speed(self, way: int) -> None:
        beyond = [speed for speed in SPEEDS[::way] if (speed - self.speed) * way > 0]
        self.speed = float(beyond[0]) if beyond else self.speed

    def pass_time(self, seconds: float) -> None:
        """Runs that cannot keep up slow the play, and build no debt."""
        if not self.playing or self._duration:
            return
        if self.geometric:
            decades = min(seconds * self.speed / _SPEED_OF_A_DECADE, 20)
            self._owed += (self.step + self._owed + 1) * (10**decades - 1)
        else:
            self._owed += seconds * self.speed
        whole = math.floor(self._owed)
        self.goal, self._owed = min(self.step + whole, END), self._owed - whole

    def catch_up(self, known: int, ended: bool, geometric: bool) -> None:
        """Learn how far the runs have been worked out, and go as far towards the goal as that allows."""
        self._known, self._ended, self.geometric = known, ended, geometric
        self.step = min(self.goal, known)
        if self._duration:
            length = _SPEED_OF_A_DECADE * math.log10(known + 1) if geometric else known
            self.speed, self._duration = float(f"{max(1, length / self._duration):.2g}"), None
        if self.done and (self.playing or 0 < self.goal == known):
            self.go_to(END)
