"""Why descent is slow on a table, and what would fix it."""
