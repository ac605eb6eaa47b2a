"""The keywords that searches take."""

import operator
import os
from collections.abc import Callable, Iterable, Mapping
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


def seeded(settings: Settings) -> Mapping[str, object]:
    """The settings, with a random seed if they have none."""
    if settings.get("seed") is None:
        return {**settings, "seed": int.from_bytes(os.urandom(8), "little")}
    return settings


def as_json(keywords: dict[str, Any]) -> str:
    """For the native half. NumPy's whole numbers go as plain ones."""
    # Imported late, since most programs never need it.
    import json

    return json.dumps(keywords, default=operator.index)
