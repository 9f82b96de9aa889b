"""Sounder's analyses, figures and window, on files and xarray objects.

The program `sounder` must be in this Python's environment or on the path, or be named by the
environment variable SOUNDER.
"""

from .data import Data, open
from .errors import DataError, Notice, SounderError, UsageError
from .results import Figure, Result
from .window import Window, show

__all__ = [
    "Data",
    "DataError",
    "Figure",
    "Notice",
    "Result",
    "SounderError",
    "UsageError",
    "Window",
    "open",
    "show",
]
