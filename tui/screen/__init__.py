"""The Textual app: its one widget, the layout, and the terminal at the other end."""
