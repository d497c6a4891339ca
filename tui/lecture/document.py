"""A lecture file as TOML: its text, its keys, and the backslashes that TOML would swallow."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from condtui.core import limits
from condtui.core.errors import InputError, suggestion
from condtui.core.text import count

FORMAT = 2
_DEEPEST = 8

# TOML reads the \b of "\beta" as a backspace, and the \n of "\nabla" as a line break. Afterwards that
# break looks like any other, so such backslashes are found in the source, and marked there.
_LATEX = (
    r"\\(?=[bf]"
    r"|t(?:au|heta|imes|ext|frac|ilde|riangle|herefore|(?:anh?|op?|r|ag)\b)"
    r"|r(?:ho|ight|angle|[vV]ert|ceil|floor|brac|(?:m|ef|ank)\b)"
    r"|n(?:abla|orm\b|otin|ewline|onumber|[lg]?eq|(?:u|e|i|eg)\b(?!\.\w)))"
)
# Any other macro. Format 1 allowed "one\ntwo", and "\n\n" still begins a line.
_LIKE_LATEX = r"(?<!\\n)\\(?=[nrt][a-z])"
_MARK = "\ufdd0"  # a noncharacter, which no text holds
_ESCAPES = {"\b": "b", "\f": "f", "\n": "n", "\r": "r", "\t": "t"}
_SWALLOWED = re.compile(f"([{''.join(_ESCAPES)}]){_MARK}([A-Za-z]*)")
_NO_LATEX = "A lecture is not LaTeX: type the symbol itself, such as β. For a backslash, use 'single quotes'."


@contextmanager
def within(place: str, joint: str = ": ") -> Iterator[None]:
    """Say where in the file a mistake is."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}{joint}{error}") from None


def read_document(path: Path) -> dict[str, Any]:
    """The file's `format` as a number, its `title`, and its list of `scene` tables. See `as_typed`."""
    text = _text(path).replace(_MARK, "")
    version = _version(known_keys(_parsed(text), ("format", "title", "scene")))
    suspect = _LATEX if version == 1 else f"{_LATEX}|{_LIKE_LATEX}"
    marked = re.sub(f"(?:{suspect}).", rf"\g<0>{_MARK}", text)
    document = known_keys(_parsed(marked), ("format", "title", "scene"))
    scenes = document.get("scene")
    if not isinstance(scenes, list) or not scenes or not all(isinstance(scene, dict) for scene in scenes):
        raise InputError("there is no scene. Begin each with a line that reads [[scene]].")
    if len(scenes) > limits.SCENES:
        raise InputError(f"there are {count(len(scenes))} scenes, and the limit is {limits.SCENES}.")
    return document | {"format": version}


def as_typed(value: Any, refuse: bool, depth: int = 0) -> Any:
    """A part of the document with the backslashes of its LaTeX put back, unless such text is refused."""
    if depth > _DEEPEST:
        raise InputError("is nested more deeply than anything in a lecture.")
    if isinstance(value, dict):
        table = {}
        for key, item in value.items():
            name = as_typed(key, refuse)
            with within(name[:40], " "):
                table[name] = as_typed(item, refuse, depth + 1)
        return table
    if isinstance(value, list):
        return [as_typed(item, refuse, depth + 1) for item in value]
    if not isinstance(value, str):
        return value
    if refuse and (found := _SWALLOWED.search(value)):
        raise InputError(f"has {_typed(found)[:40]}, which TOML reads as a control character. {_NO_LATEX}")
    return _SWALLOWED.sub(_typed, value).replace(_MARK, "")


def _typed(found: re.Match[str]) -> str:
    return f"\\{_ESCAPES[found[1]]}{found[2]}"


def _text(path: Path) -> str:
    from charset_normalizer import from_bytes  # only a lecture needs it, and it is slow to import

    try:
        with path.open("rb") as file:
            data = file.read(limits.LECTURE_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}.") from None
    if len(data) > limits.LECTURE_BYTES:
        raise InputError(f"the file is over the limit of {count(limits.LECTURE_BYTES)} bytes for a lecture.")
    return str(from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10).best())


def _parsed(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        message = f"this is not valid TOML: {str(error)[:160]}."
        if re.search("escape|hex", str(error).lower()):
            message += f" {_NO_LATEX}"
        raise InputError(message) from None


def _version(document: Mapping[str, Any]) -> int:
    version = document.get("format")
    if version is None:
        raise InputError(f"the file must begin with format = {FORMAT}.")
    if str(version) not in map(str, range(1, FORMAT + 1)):
        raise InputError(f"format is {str(version)[:40]}, and this condtui reads up to format = {FORMAT}.")
    return int(version)


def known_keys(table: Mapping[str, Any], known: Iterable[str]) -> dict[str, Any]:
    """The table with its keys in lower case and dashes as underscores."""
    names, found = {key: key.replace("_", "-") for key in known}, {}
    for written, value in table.items():
        key = written.lower().replace("-", "_")
        if key not in names:
            raise InputError(f"there is no key {written[:40]!r}.{suggestion(written, names.values())}")
        if key in found:
            raise InputError(f"{names[key]} is given twice.")
        found[key] = value
    return found


def words(text: object) -> str:
    if not isinstance(text, str):
        raise InputError("must be text in quotes.")
    if len(text) > limits.SCENE_TEXT:
        raise InputError(f"has {count(len(text))} characters, and a screen holds {limits.SCENE_TEXT}.")
    return text
