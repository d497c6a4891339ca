"""What a problem declares. The command line, the controls and lecture files all follow from it."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from condtui.core.objectives.objective import Objective
from condtui.core.options import Option, OptionValues


class Traits(NamedTuple):
    """What a problem is like under the present options. Working these out reads no file."""

    title: str
    panes: tuple[str, ...] = ("loss", "valley", "directions", "drift")
    rules: tuple[str, ...] = ("loss", "distance")
    has_hessian: bool = True
    exact: bool = False  # known to be quadratic


QUADRATIC_PANES = ("loss", "valley", "directions", "map", "scaling", "sweep")


class Problem(NamedTuple):
    name: str
    # From the options, a basis and a ridge. Cache it: runs are kept only while their objective is the same.
    objective: Callable[[OptionValues, str, float], Objective]
    # Raises for options that do not go together.
    traits: Callable[[OptionValues], Traits]
    options: tuple[Option, ...] = ()  # beyond those of every run, in the order of their controls
    bases: tuple[str, ...] = ("raw",)
    # From the options that were given, to the defaults that differ from the options' own.
    defaults: Callable[[Mapping[str, object]], Mapping[str, object]] = lambda given: {}
    remarks: Callable[[OptionValues], list[str]] = lambda values: []  # what to know beside any count
    implied_by: str = ""  # the option that chooses this problem when none is named
    swept: str = ""  # the option that the sweep view plots κ against
    basis_noun: str = "basis"
    # Where making the data may be slow: what makes and caches them, and the options that they depend on.
    load: Callable[[OptionValues], object] = lambda values: None
    data_options: tuple[Option, ...] = ()
