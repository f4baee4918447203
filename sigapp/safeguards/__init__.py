"""Checks against the wrong answers that a similarity score invites."""
