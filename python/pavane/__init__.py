"""Exact cover and minimum cover.

An *item* is something to cover, an *option* is a set of items, and a *solution* is a set of options that
covers every item as often as it should.

>>> import pavane
>>> pavane.Problem({"A": [1, 2], "B": [2, 3], "C": [3]}).solve()
['A', 'C']
"""

import os as _os

from ._explanation import Explanation
from ._grades import Deduction, Grade, Hint
from ._native import VERSION as __version__
from ._native import note_fork as _note_fork
from ._packing import Packing, Puzzle
from ._problem import Problem
from ._reading import parse, read
from ._results import (
    Cheapest,
    Curve,
    Estimate,
    LimitError,
    PartialCover,
    Priced,
    Progress,
    SaveError,
    Step,
    Trace,
)
from ._settings import Search, Settings
from ._sheet import Sheet
from ._sudoku import Sudoku

__all__ = [
    "Cheapest",
    "Curve",
    "Deduction",
    "Estimate",
    "Explanation",
    "Grade",
    "Hint",
    "LimitError",
    "Packing",
    "PartialCover",
    "Priced",
    "Problem",
    "Progress",
    "Puzzle",
    "SaveError",
    "Search",
    "Settings",
    "Sheet",
    "Step",
    "Sudoku",
    "Trace",
    "__version__",
    "parse",
    "read",
]

if hasattr(_os, "register_at_fork"):
    _os.register_at_fork(after_in_child=_note_fork)
