"""What a method is: a pure `init` and `step`, and what is known about them.

A state is a tuple that starts with the position. The first-order rules use only arithmetic, so they serve
floats, a stack of runs with a step size each, and the 60-digit decimals behind a forecast alike.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from condtui.core.objectives.objective import Axes

State = tuple[Any, ...]
# From a state, an oracle, α and β to the next state. A method that takes no batches is given `Coordinates`.
Step = Callable[[State, Any, Any, Any], State]


def zeros(vectors: int = 0, scalars: int = 0) -> Callable[[Any], State]:
    """An `init` whose state, after the position, starts at zero."""
    return lambda position: (position, *[position * 0] * vectors, *[0.0] * scalars)


class Theory(NamedTuple):
    """What is known of a linear method on a quadratic."""

    alpha: Callable[[float, float, float], float]  # the tuned α, from L, m and β
    edge: Callable[[float], float]  # the α·L above which it diverges, from β
    edge_formula: str


@dataclass(frozen=True, eq=False)
class Method:
    name: str
    title: str
    step: Step
    init: Callable[[Any], State] = zeros()  # noqa: RUF009
    axes: Axes = "any"
    # With this, and at most one vector after the position, runs on a quadratic are forecast and jumped.
    theory: Theory | None = None
    tuned_beta: Callable[[float], float] | None = None  # from κ; absent without momentum
    has_alpha: bool = True  # one with none searches along lines, which takes every row and never goes uphill
    adaptive: bool = False  # it moves each weight by about α a step, whatever the gradient's size
    watch: int = 200  # the fewest steps that it must stay within the tolerance to have settled
    afterwards: str | None = None  # what it does long after settling, if it does not stay
    needs_hessian: bool = False
    stacks: bool = True  # whether `step` takes a stack of positions
    batch_size: int | None = None  # when none is given
    work_unit: str = ""  # what its last item of state counts, if a step is more than one gradient

    @property
    def has_beta(self) -> bool:
        return self.tuned_beta is not None

    @property
    def linear(self) -> bool:
        return self.theory is not None

    @property
    def per_coordinate(self) -> bool:
        """Whether it gives each column a step size of its own."""
        return self.adaptive or self.axes == "preconditioned"
