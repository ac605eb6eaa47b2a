"""Puzzles on numbered pages."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Literal

from . import _native

if TYPE_CHECKING:
    from _typeshed import StrPath

Solutions = Literal["inside", "apart", "none"]


class Sheet:
    """Pages that print whole on A4 and on Letter. A notebook shows them in place."""

    def __init__(self, svg: str, html: str, page_count: int) -> None:
        self.svg = svg
        self.html = html
        self.page_count = page_count

    def save(self, path: StrPath) -> None:
        """Writes a file whose name ends in `.svg` or `.html`."""
        extension = os.path.splitext(path)[1].lower()
        if extension not in (".svg", ".html", ".htm"):
            raise ValueError(f"a sheet is saved as .svg or .html, not as {os.fspath(path)!r}")
        _native.save(path, self.svg if extension == ".svg" else self.html)

    def _repr_svg_(self) -> str:
        return self.svg

    def __repr__(self) -> str:
        return f"<pavane.Sheet of {self.page_count} page{'s' * (self.page_count != 1)}>"
