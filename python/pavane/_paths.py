"""Paths on their way to the native half."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from _typeshed import StrPath


def readable(path: StrPath, *, takes_folder: bool = False) -> StrPath:
    """The path, or the `OSError` that `open` would raise. A pipe is not opened twice."""
    if takes_folder and os.path.isdir(path):
        return path
    if path != "-" and (os.path.isfile(path) or os.path.isdir(path) or not os.path.exists(path)):
        open(path, "rb").close()
    return path
