"""Problems from files and texts."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from . import _native
from ._paths import readable
from ._problem import Problem

if TYPE_CHECKING:
    from _typeshed import StrPath

    from ._graphs import Question
    from ._results import Cost

    Costs = StrPath | Mapping[Any, Cost | str] | Iterable[Cost | str] | None


def read(
    path: StrPath,
    format: str | None = None,
    *,
    graph: Question | None = None,
    transpose: bool = False,
    costs: Costs = None,
) -> Problem:
    """The problem in a file, perhaps gzipped, or in a folder of afl-showmap's traces.

    Options have the file's names for them, or else numbers from 0. A fault raises `ValueError` with its line.

    Args:
        format: Without it, the extension decides, then the content.
        graph: Reads an edge list or a DIMACS graph, and asks this of it.
        transpose: Exchanges items and options, which turns a set cover into a hitting set.
        costs: The path of a CSV of `option,cost` or of JUnit XML, or else costs as `Problem` takes them.
    """
    path = readable(path, takes_folder=True)
    return _made(_native.read(path, format, (graph, transpose, _file(costs))), costs)


def parse(
    text: str,
    format: str | None = None,
    *,
    graph: Question | None = None,
    transpose: bool = False,
    costs: Costs = None,
) -> Problem:
    """As `read`, for the text of a file."""
    return _made(_native.parse(text, format, (graph, transpose, _file(costs))), costs)


def _file(costs: Costs) -> StrPath | None:
    return readable(costs) if isinstance(costs, (str, os.PathLike)) else None


def _made(parsed: tuple[_native.Core, list[str]], costs: Costs) -> Problem:
    core, notes = parsed
    for note in notes:
        warnings.warn(note, stacklevel=3)
    problem = Problem._of(core)
    if costs is not None and not isinstance(costs, (str, os.PathLike)):
        problem._core = _native.with_costs(problem._core, list(problem._costs_in_order(costs)))
    return problem
