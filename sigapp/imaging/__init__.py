"""File -> pages -> signature regions -> clean ink."""

LIFT_VERSION = 4
"""Raised whenever the ink of an ordinary scan changes, which makes caches and fits stale."""
