"""The Textual app: widgets, layout, and the terminal at the other end."""
