"""Checks against the wrong answers that a similarity score invites."""

SURVEY_VERSION = 3
"""Raised when references are sorted out differently, which makes caches and fits stale."""
