"""The plane of α and β that the map shows, and moving about on it."""

from dataclasses import dataclass

from condtui.core.linear_run import LinearRun
from condtui.core.methods import METHODS, Method
from condtui.core.run import Run
from condtui.core.settings import Settings
from condtui.core.text import number
from condtui.tui.state.controls import Changes


@dataclass(frozen=True)
class Plane:
    """Nesterov's when it is followed, otherwise heavy ball's, whose bottom edge is gradient descent."""

    name: str
    kappa: float
    here: tuple[float, float] | None  # the followed run's α·L and β, if it lies on this plane

    @classmethod
    def of(cls, run: Run) -> "Plane":
        name = "nesterov" if run.recipe.method == "nesterov" else "heavy-ball"
        if not isinstance(run, LinearRun):
            return cls(name, run.quadratic.kappa, None)
        felt = run.coordinates.felt
        return cls(name, felt.kappa, (run.alpha * felt.L, run.beta))

    @property
    def method(self) -> Method:
        return METHODS[self.name]

    @property
    def widest(self) -> float:
        """The largest α·L shown."""
        return 2.2 if self.name == "nesterov" else 4.2

    def move_to(self, settings: Settings, run: Run, alpha_L: float, beta: float) -> Changes:
        alpha_L, beta = min(max(alpha_L, 0.01), self.widest), min(max(beta, 0), 0.99)
        changes: Changes = {"alpha": number(round(alpha_L, 2)) + "/L"}
        if round(beta, 2) == 0 and self.here and not run.method.tuned_beta:
            return changes
        methods = [name for name in METHODS if name in (*settings.method, self.name)]
        return changes | {"beta": round(beta, 2), "method": methods, "follow": f"{run.basis}:{self.name}"}

    def nudge(self, settings: Settings, run: Run, across: int, up: int) -> Changes:
        alpha_L, beta = self.here or (1.0, 0.0)
        stride = 0.01 if beta + 0.001 * up > 0.9 else 0.05
        alpha_L = round(alpha_L * 10 + across) / 10 if across else alpha_L
        return self.move_to(settings, run, alpha_L, round(beta / stride + up) * stride if up else beta)
