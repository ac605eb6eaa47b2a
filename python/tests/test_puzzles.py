import pickle
from xml.etree import ElementTree

import numpy as np
import pytest

from pavane import Puzzle, Sudoku

ROWS = [[1, 0, 0, 0], [0, 0, 1, 0], [0, 2, 0, 0], [0, 0, 0, 3]]
DOMINO = [(0, 0), (0, 1)]


def test_a_sudoku_in_any_form() -> None:
    forms = (
        "1... ..1. .2.. ...3",
        ROWS,
        np.asfortranarray(ROWS),
        np.ravel(ROWS),
        ["1...", "..1.", ".2..", "...3"],
    )
    for form in forms:
        solution = Sudoku(form).solve()
        assert (solution.line, solution.is_unique) == ("1432231432414123", True)
    assert Sudoku(ROWS).rows == ROWS
    assert Sudoku(ROWS).problem().count() == 1


def test_sudoku_verdicts() -> None:
    empty = Sudoku("." * 16)
    assert (empty.check(), empty.solve().is_unique, empty.count(), empty.count(5)) == (
        "multiple",
        False,
        288,
        5,
    )
    assert Sudoku("." * 16, "extra: diagonals").count() == 48
    assert Sudoku("12.. ..3. .... ..4.").solve() is None
    with pytest.raises(ValueError, match=r"r1c1.*r1c4"):
        Sudoku("1..1" + "." * 12).solve()
    with pytest.raises(ValueError, match="4 cells in each"):
        Sudoku([[1, 2, 3], [4, 1, 2, 3, 4], [0] * 4, [0] * 4])


def test_generated_sudokus_solve_in_bulk() -> None:
    puzzles = Sudoku.generate(30, seed=1)
    assert puzzles == Sudoku.generate(30, seed=1) != Sudoku.generate(30)
    grids, counts = Sudoku.solve_array([puzzle.rows for puzzle in puzzles])
    assert grids.tolist() == [solution.rows for solution in Sudoku.solve_all(puzzles)]
    assert set(counts) == {1}
    assert puzzles[0].solve().minimize().check() == "unique"
    with pytest.raises(ValueError, match="whole number"):
        Sudoku.solve_array(np.full((1, 81), 257))


def test_packings() -> None:
    strip = Puzzle("pentominoes", "3x20")
    assert (strip.count(), strip.count(distinct=True), len(list(strip.solutions(distinct=True)))) == (8, 2, 2)
    assert sorted(name for name, _ in strip.solve().pieces) == sorted("FILNPTUVWXYZ")
    assert len(str(strip.solve()).splitlines()) == 3
    assert Puzzle("soma", "3x3x3").problem().count() == 11_520
    assert Puzzle("pentominoes", "2x30").solve() is None


def test_pieces_and_boards_from_cells() -> None:
    board = [(row, column) for row in (5, 6) for column in (-1, 0, 1)]
    dominoes = Puzzle({("my", "domino"): DOMINO}, board, copies=3)
    assert (dominoes.count(), dominoes.count(distinct=True)) == (3, 2)
    pieces = dominoes.solve().pieces
    assert {name for name, _ in pieces} == {("my", "domino")}
    assert sorted(cell for _, cells in pieces for cell in cells) == board
    assert Puzzle({"d": DOMINO}, "2x2x2", copies="any").count() == 9
    with pytest.raises(ValueError, match="two or three"):
        Puzzle({"d": [(1,)]}, "2x2")
    with pytest.raises(ValueError, match=r"board has \[0, 0, 1\], which is no cell of the tetra-octa grid"):
        Puzzle([[(1, 1, 1)]], [(0, 0, 1)], grid="tetra-octa")


def test_pictures_and_pickles() -> None:
    killer, puzzle = Sudoku(ROWS, "cage: 5 r1c1 r1c2"), Puzzle({"<b>": DOMINO}, "2x2", copies=2)
    for thing in killer, killer.solve(), puzzle, puzzle.solve():
        ElementTree.fromstring(thing._repr_svg_())
        assert pickle.loads(pickle.dumps(thing))._repr_svg_() == thing._repr_svg_()


def test_lists_of_pieces_and_sizes_as_tuples() -> None:
    assert Puzzle([DOMINO], "1x2").solve().pieces == [(0, DOMINO)]
    assert Puzzle({"d": DOMINO}, (1, 2)).count() == 1
    assert Puzzle(np.array([DOMINO, DOMINO]), [2, 2]).count() == 2
    assert Puzzle("soma", (3, 3, 3)).count(distinct=True) == 240
    with pytest.raises(ValueError, match="two or three"):
        Puzzle(DOMINO, (1, 2))
    with pytest.raises(ValueError, match="no board size"):
        Puzzle([DOMINO], (1, 0))


def test_pencil_marks() -> None:
    solution = Sudoku.generate(seed=2)[0].solve()
    spare = {digit: str(int(digit) % 9 + 1) for digit in "123456789"}
    marks = "".join(m if m in (digit, spare[digit]) else "." for digit in solution.line for m in "123456789")
    puzzle = Sudoku(marks)
    assert puzzle.line == marks
    assert puzzle.count() == puzzle.problem().count() >= 2
    assert all(digit in marks[9 * cell : 9 * cell + 9] for cell, digit in enumerate(puzzle.solve().line))
    assert pickle.loads(pickle.dumps(puzzle)) == puzzle != Sudoku("." * 81)


def test_a_sudoku_pickled_without_a_place_for_pencil_marks() -> None:
    regions = [0, 0, 1, 1] * 2 + [2, 2, 3, 3] * 2
    old = Sudoku.__new__(Sudoku)
    old.__setstate__(((bytes(np.ravel(ROWS).tolist()), regions, [], []), None, None))
    assert old == Sudoku(ROWS)
