"""Losses to descend. `objective.py` says what each must offer."""
