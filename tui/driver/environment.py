"""What the environment says about the terminal and the way to it."""

import os

# ssh passes on TERM but not COLORTERM, and Rich takes these names for 16 or 256 colours.
_TRUE_COLOUR_TERMINALS = ("alacritty", "contour", "foot", "ghostty", "kitty", "rio", "wezterm", "direct")


def has_true_colour() -> bool:
    return any(word in _TRUE_COLOUR_TERMINALS for word in os.environ.get("TERM", "").split("-"))


def in_multiplexer() -> bool:
    """Inside tmux or screen, which answer cursor queries themselves, however slow the link beyond them."""
    named = os.environ.get("TERM", "").startswith(("tmux", "screen"))
    return named or bool(os.environ.get("TMUX") or os.environ.get("STY"))


def over_ssh() -> bool:
    return bool(os.environ.get("SSH_CONNECTION"))


def has_job_control() -> bool:
    """Whether a shell could resume this process: one that can puts each job in a group apart from its own."""
    return os.getpgrp() != os.getsid(0)
