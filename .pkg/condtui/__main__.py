"""`python -m condtui`."""

from condtui.tui.cli import main

main()
