"""The views and their panes. A pane describes what a frame shows, and draws nothing itself."""
