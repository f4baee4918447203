"""Synthetic writers and documents, generated from a seed. No accuracy figure comes from them."""
