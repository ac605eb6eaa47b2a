"""How hard a Sudoku is, and how a player gets on."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from ._native import SudokuHint
    from ._sudoku import Sudoku

Level = Literal["easy", "medium", "hard", "expert", "extreme"]


class Grade(NamedTuple):
    """How hard a Sudoku is for a player who always takes the easiest step."""

    rating: float
    """That of the hardest step, on Sudoku Explainer's scale."""
    level: Level
    technique: str | None
    """That of the hardest step. A full grid has none."""
    exact: bool
    """False if a step was beyond the techniques, so that the rating is a lower bound."""


class Deduction(NamedTuple):
    """One step in a Sudoku. A candidate is `(row, column, digit)`, with rows and columns from 0."""

    technique: str
    rating: float
    placed: tuple[int, int, int] | None
    removed: list[tuple[int, int, int]]
    text: str
    """Why, and what follows, in words."""


class Hint:
    """The easiest next step, or a mistake to mend first. A notebook shows it as a picture."""

    def __init__(self, hint: SudokuHint, after: Sudoku) -> None:
        self._hint = hint
        self.steps = [Deduction(*step) for step in hint.steps()]
        """Empty if there is a mistake, or if the grid is full."""
        self.mistakes = hint.mistakes()
        """The `(row, column)`, from 0, of each cell whose digit or pencil marks are wrong."""
        self.after = after
        """The grid after the steps. If it is 9x9, its pencil marks keep what they removed."""

    def svg(self) -> str:
        """A picture of each step above its words."""
        return self._hint.svg()

    _repr_svg_ = svg

    def __str__(self) -> str:
        return self._hint.text()

    def __repr__(self) -> str:
        return f"<pavane.Hint {str(self)!r}>"
