"""A program that reads the table and applies the recommended remedy, for numpy, scikit-learn or PyTorch."""
