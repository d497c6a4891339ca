"""condtui shows why gradient descent crawls. The library is `condtui.core`."""

__version__ = "1.0.0"
