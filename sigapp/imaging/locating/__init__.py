"""Finds the signatures on a page."""
