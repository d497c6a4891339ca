"""A linear model's columns, reduced to a small factor from which every basis follows."""
