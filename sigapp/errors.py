"""The exceptions that callers are expected to handle."""


class InputError(ValueError):
    """Unusable input. The message is one sentence that names the file and the cause."""


class WouldReplace(InputError):
    """An output's name is taken by a file that only `overwrite` may replace."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the call that reported to it."""
