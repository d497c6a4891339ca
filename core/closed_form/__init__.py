"""What a linear method does on a quadratic, worked out without stepping."""
