import pickle
from xml.etree import ElementTree

import pytest

from pavane import Grade, LimitError, Sudoku

SMALL = "1... ..1. .2.. ...3"


def with_digit(puzzle: Sudoku, row: int, column: int, digit: int) -> Sudoku:
    rows = puzzle.rows
    rows[row][column] = digit
    return Sudoku(rows, puzzle.rules)


def test_grades() -> None:
    assert Sudoku(SMALL).grade() == Grade(1.2, "easy", "hidden single", True)
    assert Sudoku.grade_all([SMALL, "." * 16, "11" + "." * 14]) == [Sudoku(SMALL).grade(), None, None]
    with pytest.raises(ValueError, match="several solutions"):
        Sudoku("." * 16).grade()
    with pytest.raises(LimitError):
        Sudoku.grade_all([SMALL], time_limit=0)


def test_puzzles_to_a_level_or_a_rating() -> None:
    assert {puzzle.grade().level for puzzle in Sudoku.generate(5, level="hard", seed=1)} == {"hard"}
    for rating, least, most in [(4.2, 4.2, 4.2), ((4, 5), 4, 5), ("4-5", 4, 5), ((8, None), 8, 13)]:
        assert all(least <= it.grade().rating <= most for it in Sudoku.generate(3, rating=rating, seed=1))
    for wrong in {"level": "brutal"}, {"rating": (5, 4)}, {"rating": 1.3}, {"level": "easy", "rating": 1.5}:
        with pytest.raises(ValueError):
            Sudoku.generate(**wrong)


def test_steps_and_hints_lead_to_the_solution() -> None:
    [puzzle] = Sudoku.generate(level="expert", seed=2)
    solution = puzzle.solve().rows
    steps = puzzle.steps()
    assert max(step.rating for step in steps) == puzzle.grade().rating
    assert all(solution[row][column] != digit for step in steps for row, column, digit in step.removed)
    assert puzzle.hint().steps == steps[:1]
    while (hint := puzzle.hint(to_digit=True)).steps:
        row, column, digit = hint.steps[-1].placed
        assert solution[row][column] == digit
        ElementTree.fromstring(hint.svg())
        puzzle = hint.after
    assert (puzzle.rows, str(hint)) == (solution, "solved")


def test_a_wrong_digit() -> None:
    start = Sudoku(SMALL)
    wrong = with_digit(start, 0, 1, 3)
    assert wrong.hint(start).mistakes == [(0, 1)]
    with pytest.raises(ValueError, match=r"no solution.*r1c2"):
        wrong.hint()


def test_duplicates_have_one_canonical_form() -> None:
    puzzles = Sudoku.generate(10, seed=3)
    transposed = [Sudoku(list(zip(*puzzle.rows, strict=True))) for puzzle in puzzles]
    assert len(set(Sudoku.canonical_all(puzzles + transposed))) == 10
    assert puzzles[0].canonical() == transposed[0].canonical()


@pytest.mark.parametrize(
    "rules",
    [
        "extra: anti-knight",
        "extra: non-consecutive",
        "boxes: 3x2\nthermo: r1c1 r1c2 r2c2\nodd: r5c5",
        "arrow: r1c1 r1c2 r1c3\nrenban: r4c1 r4c2 r4c3\nwhisper: r6c1 r6c2",
    ],
)
def test_variants_keep_their_rules(rules: str) -> None:
    [puzzle] = Sudoku.generate(side=6, rules=rules, seed=4)
    assert puzzle.grade().exact and puzzle.check() == "unique"
    assert puzzle == pickle.loads(pickle.dumps(puzzle)) == Sudoku(puzzle.rules + str(puzzle))
    assert puzzle == eval(repr(puzzle)) != Sudoku(puzzle.rows)


def test_a_samurai_has_21_rows() -> None:
    [puzzle] = Sudoku.generate(rules="shape: samurai", clues=200, seed=5)
    assert [len(row) for row in puzzle.rows] == [21] * 21
    assert puzzle == Sudoku(puzzle.rows, "shape: samurai") == pickle.loads(pickle.dumps(puzzle))
    row, column, digit = puzzle.hint().steps[0].placed
    assert puzzle.solve().rows[row][column] == digit
    with pytest.raises(ValueError, match="no cell r1c10"):
        with_digit(puzzle, 0, 9, 1)


def test_random_regions_and_cages() -> None:
    jigsaws = Sudoku.generate(3, side=7, jigsaw=True, seed=6)
    killers = Sudoku.generate(3, side=6, killer=True, largest_cage=3, seed=6)
    assert len({puzzle.rules for puzzle in jigsaws + killers}) == 6
    assert all(Sudoku(it.rules + str(it)).check() == "unique" for it in jigsaws + killers)
    assert all(puzzle.line == "." * 36 for puzzle in killers)
    assert max(line.count("r") for line in killers[0].rules.splitlines()) == 3
    with pytest.raises(ValueError, match="killer"):
        Sudoku.generate(largest_cage=3)
