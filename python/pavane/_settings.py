"""The keywords that searches take."""

from collections.abc import Callable, Iterable
from typing import Any, TypedDict

from ._results import Progress


class Settings(TypedDict, total=False):
    """Limits and choices, as keywords of every search."""

    threads: int | None
    """The most threads to use. The default is all cores."""
    time_limit: float | None
    """Seconds."""
    memory_limit: int | None
    """The most bytes for tables. The default is half of what is free."""
    seed: int | None
    """Seeds every random choice."""
    engine: str | None
    """As the command's `--engine`; `"links"` is Dancing Links."""
    progress: Callable[[Progress], object] | None
    """Called about 20 times a second. An exception that it raises ends the search."""


class Search(Settings, total=False):
    """The keywords of a search of a `Problem`."""

    include: Iterable[Any]
    """Options, by name, that every solution must hold."""
    exclude: Iterable[Any]
    """Options that no solution may hold."""
