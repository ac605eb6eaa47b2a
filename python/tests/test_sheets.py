import pickle
from xml.etree import ElementTree

import pytest

from pavane import LimitError, Puzzle, Sudoku


def texts(sheet):
    return [element.text for element in ElementTree.fromstring(sheet.svg).findall(".//{*}text")]


def test_a_sheet_of_sudoku_marks_what_is_not_unique():
    puzzles = [Sudoku("1... ..1. .2.. ...3"), Sudoku("." * 16), Sudoku("12.. ..3. .... ..4.")]
    sheet = Sudoku.sheet(puzzles, "apart", title="<Week 1>")
    assert sheet.page_count == 2
    assert {"<Week 1>", "<Week 1>: solutions", "2: several solutions", "3: no solution"} <= set(texts(sheet))


def test_a_puzzle_prints_unsolved_unless_asked():
    puzzle = Sudoku("1... ..1. .2.. ...3")
    assert len(texts(Sudoku.sheet([puzzle]))) == len(texts(Sudoku.sheet([puzzle.solve()]))) == 4
    assert len(texts(Sudoku.sheet([puzzle], "inside"))) == 16
    with pytest.raises(ValueError, match="`inside`, `apart` or `none`"):
        Sudoku.sheet([puzzle], "behind")


def test_a_sheet_that_is_cut_short_raises():
    with pytest.raises(LimitError):
        Sudoku.sheet([Sudoku("." * 36**2)] * 200, time_limit=0.001)


def test_a_sheet_of_packings_is_saved_by_its_extension(tmp_path):
    strip = Puzzle("pentominoes", (3, 20))
    sheet = strip.sheet(strip.solutions())
    assert sheet.page_count == 2
    sheet.save(tmp_path / "strip.html")
    sheet.save(tmp_path / "strip.SVG")
    assert (tmp_path / "strip.html").read_text("utf-8") == sheet.html
    assert (tmp_path / "strip.SVG").read_text("utf-8") == sheet.svg
    with pytest.raises(ValueError, match=r"\.svg or \.html"):
        sheet.save(tmp_path / "strip.pdf")
    with pytest.raises(ValueError, match="another puzzle"):
        Puzzle("pentominoes", "4x15").sheet([strip.solve()])


def test_puzzles_on_other_grids():
    assert Puzzle("kanoodle", "pyramid 5").count(distinct=True) == 306
    hexagons = Puzzle([[(0, 0), (0, 2)]], (2, 2), grid="hexagon", copies=2)
    assert pickle.loads(pickle.dumps(hexagons)).count() == 2
    with pytest.raises(ValueError, match="no cell of the hexagon grid"):
        Puzzle([[(0, 0), (0, 1)]], (2, 2), grid="hexagon")
