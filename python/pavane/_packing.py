"""Packing puzzles: polyominoes, polycubes, polyhexes, polyiamonds and polyspheres on a board."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from . import _native
from ._paths import readable
from ._problem import Problem
from ._settings import as_json
from ._sheet import Sheet, Solutions

if TYPE_CHECKING:
    from _typeshed import StrPath
    from typing_extensions import Unpack

    from ._settings import Settings

    Cells = Iterable[Sequence[int]]


class Puzzle:
    """Pieces to lay on a board.

    A cell is `(row, column)` or `(layer, row, column)`.

    Args:
        pieces: Built-in sets such as `"pentominoes"` or `"soma"`; or a dict from names to lists of cells;
            or a list of such lists, which are then named by their index.
        board: A size such as `"6x10"`, `"3x4x5"`, `(6, 10)` or `"pyramid 5"`; or a list of cells.
        text: A puzzle in the command's format, or BurrTools' XML. The other arguments then change it.
            The packings of a BurrTools puzzle are assemblies, which may not come apart.
        number: Which of the text's puzzles, from 0.
        grid: What cells are, such as `"hexagon"` or `"sphere"`, where the pieces and the board do not say.
        copies: How many of each piece: a number, `"0-2"`, `"1+"` or `"any"`.
        turn: Whether pieces may be rotated.
        flip: Whether they may be mirrored. By default flat pieces may, and solid ones may not.
        holes: The most cells that may stay empty.
        block: Cells to leave empty, by name or as `r2c3`, counted from 1.
    """

    def __init__(
        self,
        pieces: str | Mapping[Any, Cells] | Iterable[Cells] | None = None,
        board: str | Sequence[int] | Cells | None = None,
        *,
        text: str | None = None,
        number: int = 0,
        grid: str | None = None,
        copies: int | str | None = None,
        turn: bool = True,
        flip: bool | None = None,
        holes: int | None = None,
        block: str | None = None,
    ) -> None:
        if text is None and (pieces is None or board is None):
            raise TypeError("without a text, give both pieces and a board")
        if text is None and number != 0:
            raise TypeError("number picks from a text, and none is given")
        if pieces is not None and not isinstance(pieces, str | Mapping):
            pieces = dict(enumerate(pieces))
        changes = {
            "grid": grid,
            "pieces": [(str(name), _solid(cells)) for name, cells in pieces.items()]
            if isinstance(pieces, Mapping)
            else pieces,
            "board": board if board is None or isinstance(board, str) else _board(board),
            "copies": None if copies is None else str(copies),
            "turn": bool(turn),
            "flip": None if flip is None else bool(flip),
            "holes": holes,
            "block": block,
        }
        self.__setstate__((text, number, changes, list(pieces) if isinstance(pieces, Mapping) else None))

    def __getstate__(self) -> tuple[Any, ...]:
        return self._state

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        text, number, changes, own_names = self._state = state
        named = {"pieces": "sets", "board": "size"}
        request = {named.get(key, key) if isinstance(it, str) else key: it for key, it in changes.items()}
        self._puzzle = _native.Puzzle(text, number, as_json(request))
        names, cells = self._puzzle.legend()
        self._names, self._cells = own_names or names, [tuple(cell) for cell in cells]

    @classmethod
    def read(cls, path: StrPath, **changes: Any) -> Puzzle:
        """The puzzle in a file. The keywords are those of `Puzzle`."""
        return cls(text=_native.Puzzle.read_text(readable(path)), **changes)

    @property
    def moves(self) -> str:
        """A sentence on whether pieces may be rotated and turned over."""
        return self._puzzle.moves()

    def solve(self, **settings: Unpack[Settings]) -> Packing | None:
        """One packing, or `None` if there is none."""
        layout = self._puzzle.solve(settings)
        return None if layout is None else Packing(self, layout)

    def solutions(self, *, distinct: bool = False, **settings: Unpack[Settings]) -> Iterator[Packing]:
        """Every packing; with `distinct`, one of each class of the board's rotations and reflections."""
        return (Packing(self, layout) for layout in self._puzzle.packings(distinct, settings))

    def count(self, *, distinct: bool = False, **settings: Unpack[Settings]) -> int:
        """The number of packings, or of classes of them."""
        return self._puzzle.count(distinct, settings)

    def problem(self) -> Problem:
        """The puzzle as an exact cover."""
        return Problem._of(self._puzzle.problem())

    def sheet(self, packings: Iterable[Packing] = (), solutions: Solutions = "apart") -> Sheet:
        """Pages to print: the empty board and the pieces, and then the packings.

        With `solutions="inside"` there are only the packings, and with `"none"` only the puzzle.
        """
        packings = list(packings)
        if any(packing._puzzle._state != self._state for packing in packings):
            raise ValueError("a packing is of another puzzle")
        return Sheet(*self._puzzle.sheet([packing._layout for packing in packings], solutions))

    def __repr__(self) -> str:
        return f"<pavane.Puzzle of {len(self._names)} pieces and {len(self._cells)} cells>"

    def _repr_svg_(self) -> str:
        return self.sheet(solutions="none").svg


class Packing:
    """A way to lay the pieces. `print` draws it in letters, and a notebook shows it as a picture."""

    def __init__(self, puzzle: Puzzle, layout: _native.Layout) -> None:
        self._puzzle, self._layout = puzzle, layout

    @property
    def pieces(self) -> list[tuple[Any, list[tuple[int, ...]]]]:
        """The name of each piece that is used, with the board's cells under it."""
        names, cells = self._puzzle._names, self._puzzle._cells
        return [(names[piece], [cells[site] for site in sites]) for piece, sites in self._layout]

    def svg(self) -> str:
        """A picture."""
        return self._puzzle.sheet([self], "inside").svg

    _repr_svg_ = svg

    def __repr__(self) -> str:
        return self._puzzle._puzzle.text(self._layout).rstrip("\n")


def _board(board: Iterable[Any]) -> str | list[tuple[int, ...]]:
    """A size as text, or the cells."""
    entries = list(board)
    if entries and not any(isinstance(entry, Iterable) for entry in entries):
        return "x".join(map(str, entries))
    return _solid(entries)


def _solid(cells: Iterable[Any]) -> list[tuple[int, ...]]:
    solid = [tuple(cell) if isinstance(cell, Iterable) else (cell,) for cell in cells]
    solid = [(0, *cell) if len(cell) == 2 else cell for cell in solid]
    for cell in solid:
        if len(cell) != 3 or not all(hasattr(n, "__index__") and abs(n) <= 1_000_000 for n in cell):
            raise ValueError(f"a cell is two or three whole numbers within a million of 0, not {cell}")
    return solid
