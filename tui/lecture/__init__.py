"""Lectures: their file format, their placeholders, and stepping through them."""
