class SounderError(Exception):
    """Its text is Sounder's own message."""


class UsageError(SounderError, ValueError):
    """The call is wrong, such as by an unknown name."""


class DataError(SounderError, OSError):
    """The data or the machine has a problem."""


class Notice(UserWarning):
    """What Sounder has assumed or skipped."""
