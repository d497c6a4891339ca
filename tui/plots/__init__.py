"""Descriptions of plots, and the two ways to draw them: in terminal cells, and as figures."""
