"""Spelling the product's own symbols for terminals that show only ASCII."""

import locale
import os
import sys

_SPELLINGS = str.maketrans({
    "κ": "kappa", "α": "alpha", "β": "beta", "λ": "lambda", "ρ": "rho", "√": "sqrt ", "≈": "~", "≤": "<=",
    "≥": ">=", "×": "x", "−": "-", "–": "-", "—": "-", "·": "-", "…": "...", "°": " deg", "²": "^2",
    "±": "+-", "∞": "inf", "∝": "~", "→": "->", "←": "<-", "’": "'", "‘": "'", "“": '"', "”": '"',
})  # fmt: skip

# Terminal types whose fonts have no braille.
_BARE_TERMINALS = ("linux", "vt", "ansi", "cons", "sun")


def in_ascii(text: str) -> str:
    return text.translate(_SPELLINGS)


def unicode_output() -> bool:
    """Whether the locale and standard output both promise UTF-8."""
    if sys.platform == "win32":
        return True
    # Under the C locale Python turns to UTF-8 unasked, though the terminal, or tmux, has not. It then sets
    # LC_CTYPE as a user might, but unlike them turns its UTF-8 mode on too.
    bare = os.environ.get("LANG", "C") in ("", "C", "POSIX") and not os.environ.get("LC_ALL")
    if bare and sys.flags.utf8_mode and os.environ.get("LC_CTYPE") == "C.UTF-8":
        return False
    encodings = locale.getencoding(), getattr(sys.stdout, "encoding", None) or "utf-8"
    return all(encoding.lower().replace("-", "") == "utf8" for encoding in encodings)


def unicode_terminal() -> bool:
    return unicode_output() and not os.environ.get("TERM", "").startswith(_BARE_TERMINALS)
