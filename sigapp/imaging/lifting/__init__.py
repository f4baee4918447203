"""Lifts the ink of one signature off a page."""
