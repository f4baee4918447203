"""A Gaussian mixture over global features of the ink (the second paper)."""
