"""The built-in lectures, which are ordinary lecture files."""

from pathlib import Path

# In the order in which they are taught.
LECTURES = {name: Path(__file__).with_name(f"{name}.toml") for name in ("conditioning", "noise", "curvature")}
