"""Score -> likelihood ratio -> verdict and its wording."""
