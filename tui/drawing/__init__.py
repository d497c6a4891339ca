"""Cells, inks and charts: how to draw, with no knowledge of what is drawn."""
