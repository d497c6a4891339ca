"""Spelling the product's own symbols for terminals that show only ASCII."""

import codecs
import io
import locale
import os
import sys

_SPELLINGS = str.maketrans({
    "κ": "kappa", "α": "alpha", "β": "beta", "λ": "lambda", "ρ": "rho", "√": "sqrt ", "≈": "~", "≤": "<=",
    "≥": ">=", "×": "x", "−": "-", "–": "-", "—": "-", "·": "-", "…": "...", "°": " deg", "²": "^2",
    "±": "+-", "∞": "inf", "∝": "~", "→": "->", "←": "<-", "’": "'", "‘": "'", "“": '"', "”": '"',
    "∇": "grad ", "‖": "|", "⁻": "^-", "¹": "1", "³": "^3",
})  # fmt: skip

# Terminal types whose fonts have no braille.
_BARE_TERMINALS = ("linux", "vt", "ansi", "cons", "sun")


def in_ascii(text: str) -> str:
    return text.translate(_SPELLINGS)


def spell_unencodable(stream: object) -> None:
    """Have a stream spell the symbols that its encoding lacks, and escape other letters, as in names."""

    def spell(error: UnicodeError) -> tuple[str, int]:
        assert isinstance(error, UnicodeEncodeError)
        spelt = in_ascii(error.object[error.start : error.end])
        return spelt.encode("ascii", "backslashreplace").decode(), error.end

    if isinstance(stream, io.TextIOWrapper):
        codecs.register_error("condtui.spell", spell)
        stream.reconfigure(errors="condtui.spell")


def unicode_output() -> bool:
    """Whether the locale and standard output both promise UTF-8."""
    output = getattr(sys.stdout, "encoding", None) or "utf-8"
    if sys.platform == "win32":  # its console takes Unicode in any locale; a file gets the code page
        return _is_utf8(output)
    # Under the C locale Python turns to UTF-8 unasked, though the terminal, or tmux, has not. It then sets
    # LC_CTYPE as a user might, but unlike them turns its UTF-8 mode on too.
    bare = os.environ.get("LANG", "C") in ("", "C", "POSIX") and not os.environ.get("LC_ALL")
    if bare and sys.flags.utf8_mode and os.environ.get("LC_CTYPE") == "C.UTF-8":
        return False
    return _is_utf8(locale.getencoding()) and _is_utf8(output)


def _is_utf8(encoding: str) -> bool:
    return encoding.lower().replace("-", "") == "utf8"


def unicode_terminal() -> bool:
    return unicode_output() and not os.environ.get("TERM", "").startswith(_BARE_TERMINALS)
