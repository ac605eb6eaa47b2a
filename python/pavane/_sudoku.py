"""Sudoku, from 4x4 to 36x36."""

from __future__ import annotations

from collections.abc import Iterable
from math import isqrt
from typing import TYPE_CHECKING, Any, Literal

from ._grades import Deduction, Grade, Hint, Level
from ._native import Grid, SudokuHint, sudoku_forms, sudoku_grade, sudoku_grades, sudoku_sheet, sudoku_steps
from ._paths import readable
from ._problem import Problem
from ._settings import as_json, seeded
from ._sheet import Sheet, Solutions

if TYPE_CHECKING:
    from _typeshed import StrPath
    from typing_extensions import Unpack

    from ._settings import Settings


class Sudoku:
    """A puzzle, or a solution. A notebook shows it as a picture.

    Args:
        grid: Text in any layout that the command reads, pencil marks too; or rows of digits, with 0 or
            `None` for a blank. A Samurai has 21 rows of 21, with blanks between its squares.
        rules: Lines such as `extra: anti-knight`, `thermo: r1c1 r1c2` or `shape: samurai`, as at the top of a
            file.
    """

    __slots__ = ("_grid", "_puzzle", "is_unique")
    _grid: Grid
    _puzzle: Grid | None
    is_unique: bool | None
    """For a solution, whether its puzzle has no other. `None` for a puzzle."""

    def __init__(self, grid: str | Iterable[Iterable[int | None]], rules: str = "") -> None:
        self._puzzle = self.is_unique = None
        if isinstance(grid, str):
            self._grid = Grid.parse(grid, rules)
            return
        rows: list[Any] = grid.tolist() if hasattr(grid, "tolist") else list(grid)
        if rows and isinstance(rows[0], str):
            self._grid = Grid.parse("\n".join(rows), rules)
            return
        if rows and isinstance(rows[0], Iterable):
            if any(len(row) != len(rows) for row in rows):
                raise ValueError(f"a grid of {len(rows)} rows must have {len(rows)} cells in each")
            rows = [cell for row in rows for cell in row]
        try:
            cells = bytes(cell or 0 for cell in rows)
        except (TypeError, ValueError):
            raise ValueError("a cell holds a whole number up to the grid's side, or 0 or None") from None
        self._grid = Grid(cells, rules)

    @classmethod
    def _of(cls, grid: Grid, is_unique: bool | None = None, puzzle: Grid | None = None) -> Sudoku:
        sudoku = cls.__new__(cls)
        sudoku._grid, sudoku.is_unique, sudoku._puzzle = grid, is_unique, puzzle
        return sudoku

    @classmethod
    def read(cls, path: StrPath, rules: str = "") -> list[Sudoku]:
        """Every puzzle in a file."""
        return [cls._of(grid) for grid in Grid.read(readable(path), rules)]

    @classmethod
    def generate(
        cls,
        count: int = 1,
        *,
        side: int | None = None,
        rules: str = "",
        symmetry: str = "none",
        clues: int | tuple[int, int] | None = None,
        minimal: bool = False,
        level: Level | None = None,
        rating: float | tuple[float, float | None] | str | None = None,
        jigsaw: bool = False,
        killer: bool = False,
        largest_cage: int | None = None,
        **settings: Unpack[Settings],
    ) -> list[Sudoku]:
        """New puzzles with one solution each. They differ from call to call unless `seed` is given.

        Args:
            side: 9, unless the rules fix it.
            rating: One rating, such as `4.2`, or a range: `(4, 5)` or `"4-5"`, `(8, None)` or `"8+"`.
            jigsaw: Give each puzzle random regions in place of boxes.
            killer: Cover each puzzle with random cages, of up to 5 cells or `largest_cage`.
        """
        if isinstance(rating, tuple | list):
            least, most = rating
            rating = f"{least}+" if most is None else f"{least}-{most}"
        asked = {
            "side": side,
            "rules": rules,
            "symmetry": symmetry,
            "clues": (clues, clues) if isinstance(clues, int) else clues,
            "minimal": bool(minimal),
            "level": level,
            "rating": None if rating is None else str(rating),
            "jigsaw": bool(jigsaw),
            "killer": bool(killer),
            "largestCage": largest_cage,
        }
        return [cls._of(grid) for grid in Grid.generate(count, as_json(asked), seeded(settings))]

    @classmethod
    def _grids(cls, puzzles: Iterable[Sudoku | str]) -> list[Grid]:
        return [puzzle._grid if isinstance(puzzle, Sudoku) else cls(puzzle)._grid for puzzle in puzzles]

    @property
    def rules(self) -> str:
        """The rules as text, empty for a classic grid. With `str(self)` after them they make a file."""
        return self._grid.rules()

    @property
    def rows(self) -> list[list[int]]:
        """The digits, from 1, with 0 for an empty cell and between the squares of a Samurai."""
        cells = self._grid.board()
        side = isqrt(len(cells))
        return [list(cells[start : start + side]) for start in range(0, len(cells), side)]

    @property
    def line(self) -> str:
        """The grid on one line."""
        return self._grid.text(True)

    def solve(self, **settings: Unpack[Settings]) -> Sudoku | None:
        """A solution, which knows whether it `is_unique`, or `None`. Clues that clash raise `ValueError`."""
        found = self._grid.solve(settings)
        if found is not None:
            return self._of(*found, self._grid)
        if (clash := self._grid.clash()) is not None:
            raise ValueError(clash)
        return None

    @classmethod
    def solve_all(cls, puzzles: Iterable[Sudoku | str], **settings: Unpack[Settings]) -> list[Sudoku | None]:
        """A solution, or `None`, for each puzzle, on all cores."""
        grids = cls._grids(puzzles)
        solved = zip(Grid.solve_all(grids, settings), grids, strict=True)
        return [found and cls._of(*found, grid) for found, grid in solved]

    @staticmethod
    def solve_array(puzzles: Any, rules: str = "", **settings: Unpack[Settings]) -> tuple[Any, Any]:
        """Solves a NumPy array of shape `(n, side, side)` or `(n, side * side)`, which is the fastest way.

        Returns the grids, filled in where that can be done, and each one's solutions: 0, 1, or 2 for more.
        """
        import numpy as np

        puzzles = np.asarray(puzzles)
        side = isqrt(int(np.prod(puzzles.shape[1:])))
        if puzzles.shape[1:] not in [(side, side), (side * side,)]:
            raise ValueError(f"expected shape (n, side, side) or (n, side * side), not {puzzles.shape}")
        digits = puzzles.astype(np.uint8, copy=False)
        if digits is not puzzles and (digits != puzzles).any():
            raise ValueError(f"a cell holds a whole number from 0 to {side}")
        cells, counts = Grid.solve_cells(digits.tobytes(), side, rules, settings)
        grids = np.frombuffer(cells, np.uint8).reshape(puzzles.shape)
        return grids.copy(), np.frombuffer(counts, np.uint8).copy()

    def check(self, **settings: Unpack[Settings]) -> Literal["none", "unique", "multiple"]:
        """How many solutions the puzzle has."""
        found = self._grid.solve(settings)
        return "none" if found is None else "unique" if found[1] else "multiple"

    def count(self, limit: int | None = None, **settings: Unpack[Settings]) -> int:
        """The number of solutions, up to `limit`."""
        return self._grid.count(limit, settings)

    def minimize(self, **settings: Unpack[Settings]) -> Sudoku:
        """The puzzle with no spare clue. It must have exactly one solution."""
        return self._of(self._grid.minimize(settings))

    def grade(self, **settings: Unpack[Settings]) -> Grade:
        """The rating, the level and the hardest technique. The puzzle must have exactly one solution."""
        return Grade(*sudoku_grade(self._grid, settings))

    @classmethod
    def grade_all(cls, puzzles: Iterable[Sudoku | str], **settings: Unpack[Settings]) -> list[Grade | None]:
        """The grade of each puzzle, on all cores; `None` for one that has no solution, or several."""
        return [Grade(*found) if found else None for found in sudoku_grades(cls._grids(puzzles), settings)]

    def steps(self, **settings: Unpack[Settings]) -> list[Deduction]:
        """Every step from the clues to the one solution, always the easiest."""
        return [Deduction(*step) for step in sudoku_steps(self._grid, settings)]

    def hint(
        self, start: Sudoku | None = None, *, to_digit: bool = False, **settings: Unpack[Settings]
    ) -> Hint:
        """The easiest next step. Pencil marks are taken as the candidates that are left.

        Args:
            start: The puzzle as it was set. With it a wrong digit is among the hint's `mistakes`; without, it
                raises `ValueError`.
            to_digit: Go on until a step fills a cell.
        """
        hint = SudokuHint(self._grid, None if start is None else start._grid, to_digit, settings)
        return Hint(hint, self._of(hint.after()))

    def canonical(self, **settings: Unpack[Settings]) -> Sudoku:
        """One fixed form for all puzzles that differ from this one only by symmetry."""
        return self.canonical_all([self], **settings)[0]

    @classmethod
    def canonical_all(cls, puzzles: Iterable[Sudoku | str], **settings: Unpack[Settings]) -> list[Sudoku]:
        """The canonical form of each puzzle, on all cores. Duplicates come out equal."""
        return [cls._of(grid) for grid in sudoku_forms(cls._grids(puzzles), settings)]

    def problem(self) -> Problem:
        """The puzzle as an exact cover."""
        return Problem._of(self._grid.problem())

    @staticmethod
    def sheet(
        puzzles: Iterable[Sudoku],
        solutions: Solutions = "none",
        title: str = "",
        **settings: Unpack[Settings],
    ) -> Sheet:
        """Numbered pages to print, with the solutions `"inside"`, `"apart"` or `"none"`.

        A puzzle that has no solution, or several, is marked.
        """
        return Sheet(*sudoku_sheet([it._puzzle or it._grid for it in puzzles], solutions, title, settings))

    def svg(self) -> str:
        """A printable picture, in which a solution's clues stand out."""
        return self._grid.svg(None) if self._puzzle is None else self._puzzle.svg(self._grid)

    _repr_svg_ = svg

    def __str__(self) -> str:
        return self._grid.text(False)

    def __repr__(self) -> str:
        return f"Sudoku({self.line!r}, {self.rules!r})" if self.rules else f"Sudoku({self.line!r})"

    def __eq__(self, other: object) -> bool:
        return self._grid.state() == other._grid.state() if isinstance(other, Sudoku) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._grid.cells)

    def __getstate__(self) -> tuple[Any, ...]:
        return self._grid.state(), self._puzzle and self._puzzle.state(), self.is_unique

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._grid, self._puzzle = _restore(state[0]), state[1] and _restore(state[1])
        self.is_unique = state[2]


def _restore(state: tuple[Any, ...]) -> Grid:
    """A pickle of version 0.1.0 lists its rules, and may have no place for pencil marks."""
    return Grid.restore(state) if isinstance(state[1], str) else Grid.restore_listed((*state, [])[:5])
