"""Placeholders, such as `{raw.steps}` and `{floor[batch-size=8]:.2e}`: reading them out of a text.

A placeholder names a run and one of its quantities. It is looked up, and never evaluated.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from condtui.core import limits
from condtui.core.errors import InputError, suggestion
from condtui.core.optimizers import METHODS
from condtui.core.options import values
from condtui.core.settings import OPTIONS, Settings
from condtui.tui.lecture.document import known_keys, within
from condtui.tui.lecture.quantities import QUANTITIES, Placeholder, Reference

Template = tuple[str | Placeholder, ...]

_TERM = r"([^][/:]*)(?:\[([^][]*)\]\s*)?"
_PLACEHOLDER = re.compile(rf"{_TERM}(?:/{_TERM})?(?::(.*))?", re.DOTALL)
_NUMBER_FORMAT = re.compile(r",|,?\.(\d|1[0-7])[efg%]")
_LISTS = {"basis", "method", "alpha", "beta", "ridge", "batch_size", "schedule"}
_PIN = re.compile(r"pinned([1-9]?)")


@dataclass(frozen=True)
class Scope:
    """What a scene's placeholders can name."""

    settings: Settings
    pins: tuple[Settings, ...] = ()
    renamed: Mapping[str, str] = field(default_factory=dict)  # quantities, as an older format called them


def parse_paragraphs(text: str, scope: Scope) -> Template:
    """A single line break is only the file's own wrapping; a blank line starts a new line on screen."""
    blocks = re.split(r"\n\s*\n", text.strip())
    return parse_template("\n".join(" ".join(block.split()) for block in blocks), scope)


def parse_template(text: str, scope: Scope) -> Template:
    pieces: list[str | Placeholder] = []
    for piece in re.findall(r"\{\{|\}\}|\{[^{}]*\}|[{}]|[^{}]+", text):
        if piece in ("{", "}"):
            raise InputError(f"has a {piece} with no partner. Write {piece * 2} for a plain brace.")
        if piece in ("{{", "}}"):
            pieces.append(piece[0])
        else:
            pieces.append(parse_placeholder(piece[1:-1], scope) if piece[0] == "{" else piece)
    return tuple(pieces)


def parse_placeholder(source: str, scope: Scope) -> Placeholder:
    with within(f"{{{source[:60]}}}", " "):
        match = _PLACEHOLDER.fullmatch(source)
        if match is None:
            raise InputError("is not a placeholder. Write {VALUE}, {VALUE[OPTION=X]} or {VALUE/VALUE}.")
        above, above_options, below, below_options, number_format = match.groups()
        if number_format is not None and not _NUMBER_FORMAT.fullmatch(number_format.strip()):
            raise InputError("has no number format after its colon. Try .2f, .3g, .1e, .0% or a comma.")
        return Placeholder(
            _reference(above, above_options, scope),
            None if below is None else _reference(below, below_options, scope),
            (number_format or "").strip(),
        )


def _reference(path: str, options: str | None, scope: Scope) -> Reference:
    *selectors, name = path.strip().split(".")
    name = name.replace("-", "_")
    if name not in QUANTITIES:
        hint = suggestion(name, QUANTITIES) or " Write {{ and }} for plain braces."
        raise InputError(f"asks for {name[:40]!r}, which is not a value.{hint}")
    choices = _choices(options) if options is not None else {}
    pin = None
    if pinned := next(filter(None, map(_PIN.fullmatch, selectors)), None):
        selectors.remove(pinned[0])
        pin = int(pinned[1] or 1) - 1
        if pin >= len(scope.pins):
            raise InputError(f"names no run. The scene has no {pinned[0]} table.")
    settings = scope.settings if pin is None else scope.pins[pin]
    for selector in selectors:
        key = "method" if selector in METHODS else "basis"
        if key in choices or selector not in (*settings.bases, *METHODS):
            hint = suggestion(selector, {*settings.bases, *METHODS} - {selector})
            raise InputError(f"names no run of the {settings.problem} by {selector[:40]!r}.{hint}")
        choices[key] = selector
    step = choices.pop("step", None)
    with within("step", " "):
        at = None if step is None else values.whole(0, limits.STEPS)(step)
    reference = Reference(scope.renamed.get(name, name), tuple(sorted(choices.items())), pin, at)
    with within("names no run"):
        chosen = reference.narrowed(settings)
        for key in choices.keys() & _LISTS:
            if "," in choices[key]:
                raise InputError(f"{OPTIONS[key].name} needs one value here, and not a list.")
        reference.recipe(chosen)  # finds what only the data can show
    if not QUANTITIES[name].applies(chosen):
        raise InputError(f"cannot be filled: that run of the {chosen.problem} has no {name}.")
    return reference


def _choices(options: str) -> dict[str, str]:
    """The options in square brackets. A comma parts two only before a name, so `start=1,2` is one."""
    pairs = [part.partition("=") for part in re.split(r",(?=[^,]*=)", options)]
    if not all(name.strip() and value.strip() for name, _, value in pairs):
        raise InputError("needs OPTION=VALUE in its square brackets, as in [alpha=0.1, batch-size=8].")
    with within("names no run"):
        written = {name.strip(): value.strip() for name, _, value in pairs}
        return known_keys(written, [*(OPTIONS.keys() - {"data"}), "step"])
