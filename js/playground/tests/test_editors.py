"""Bringing one's own matrix, Sudoku and packing, and asking about them."""

import re

from driver import Playground
from playwright.sync_api import expect

PUZZLE = "1..3.2.4......5....5....1283....9.87..8...5..47.5....9587....3....9......3.8.6..4"
SOLUTION = "169382745824175693753694128315269487698743512472518369587421936246937851931856274"
SUDOKU = "The Sudoku grid"


def test_a_matrix_is_solved_listed_hinted_and_priced(playground: Playground) -> None:
    playground.open(matrix="A: x y |3\nB: x |1\nA: y |1.5\nD: x z |0.1\nE: z |9\n")
    assert playground.ask("Count") == "There are exactly 3 solutions."
    assert playground.ask("Cheapest") == "This solution costs 1.6, and none is cheaper."
    assert playground.texts("#parts li") == ["A y", "D x z"]
    expect(playground.page.locator(".matrix .picked th")).to_have_text(["A", "D"])
    assert playground.ask("List") == "Solution 1 of 3."
    listed = set()
    for _ in range(3):
        listed.add(tuple(playground.texts("#parts li")))
        playground.button("Next").click()
    assert listed == {("A x y", "E z"), ("B x", "A y", "E z"), ("A y", "D x z")}
    assert playground.ask("Hint").startswith("A solution has option ")
    assert len(playground.texts("#parts li")) == 1


def test_no_solution_may_still_have_a_cover(playground: Playground) -> None:
    playground.open(matrix="A: x y\nB: y z\nC: x z\n")
    assert playground.ask("Solve").startswith("There is no solution")
    assert playground.ask("Cover") == "This cover costs 2, and none is cheaper."


def test_the_grid_rewrites_the_text_and_can_be_undone(playground: Playground) -> None:
    page = playground.open(matrix="a,b\n0,0\n0,0\n")
    playground.cell("The matrix", 0, 0).click()
    page.keyboard.press("ArrowDown")
    page.keyboard.type("01")
    expect(page.locator("#matrix-text")).to_have_value("a,b\n1,0\n0,1\n")
    assert playground.ask("Count") == "There is exactly 1 solution."
    page.keyboard.press("Control+z")
    expect(page.locator("#matrix-text")).to_have_value("a,b\n1,0\n0,0\n")
    assert playground.verdict() == ""


def test_bounds_colours_costs_and_empty_options_survive_the_grid(playground: Playground) -> None:
    page = playground.open(matrix="a,b c,x\n1,0,1\n0,1,1\n1,1,0\n", format="matrix")
    playground.cell("The matrix", 0, 2).focus()
    page.get_by_label("Covered").select_option("secondary")
    for row in (0, 1):
        playground.cell("The matrix", row, 2).focus()
        page.get_by_label("Colour").fill("red")
    page.get_by_label("Cost").fill("0.25")
    playground.button("Add option").click()
    page.get_by_label("Covered").select_option("bounded")
    page.get_by_label("To", exact=True).fill("")
    text = "1:*|a b_c | x _nothing\na x:red |1\nb_c x:red |0.25\na b_c |1\n_nothing |1\n"
    expect(page.locator("#matrix-text")).to_have_value(text)
    assert playground.ask("Count") == "There are exactly 3 solutions."
    assert playground.command_on_saved_file("count", "--format", "dlx") == "3\n"


def test_an_error_points_at_its_line(playground: Playground) -> None:
    page = playground.open(matrix="a b\na\n", format="dlx")
    page.fill("#matrix-text", "a b\na\nb c\n")
    expect(page.locator("#matrix-text-fault")).to_contain_text("Line 3: item `c` is not declared")
    expect(page.locator(".band:visible")).to_have_css("top", "40px")
    assert "Line 3" in playground.ask("Solve")
    playground.button("Go to line 3").click()
    assert (
        page.evaluate("(({value, selectionStart}) => value.slice(selectionStart))(document.activeElement)")
        == "b c\n"
    )

    playground.open(sudoku=PUZZLE, rules="extra: diagonals\nthermo: r1c1 r5c5\n")
    expect(page.locator("#rules-text-fault")).to_contain_text("Line 2")
    playground.open(packing="board: 2x2\n\npieces: squares\n")
    expect(page.locator("#packing-text-fault")).to_contain_text("Line 3")


def test_a_typed_sudoku_is_solved_and_graded(playground: Playground) -> None:
    page = playground.open(sudoku=PUZZLE)
    page.get_by_label("Empty grid").select_option("9")
    page.keyboard.type(PUZZLE)
    assert playground.ask("Solve") == "This is the only solution."
    assert "".join(playground.texts(".sudoku td")) == SOLUTION
    assert re.match(r"This puzzle is \w+: \d\.\d on", playground.ask("Grade"))
    assert playground.command_on_saved_file("sudoku", "solve").replace("\n", "") == SOLUTION


def test_a_player_gets_hints_and_is_shown_mistakes(playground: Playground) -> None:
    page = playground.open(sudoku=PUZZLE)
    assert playground.ask("Hint").endswith("so r2c1 is 8.")
    playground.button("Write in 8").click()
    expect(playground.cell(SUDOKU, 1, 0)).to_have_text("8")
    playground.cell(SUDOKU, 0, 1).tap()
    playground.button("9").tap()
    playground.ask("Hint")
    expect(page.locator(".sudoku .wrong")).to_have_accessible_name("r1c2, entry 9")
    playground.button("1").tap()
    expect(page.locator(".sudoku .wrong")).to_have_count(2)
    expect(page.locator("#glance")).to_contain_text("r1c1")
    playground.open(sudoku=PUZZLE, entries=SOLUTION)
    expect(page.locator("#glance")).to_have_text("Solved: every rule holds.")


def test_a_sudoku_is_loaded_from_text_or_generated_under_its_rules(playground: Playground) -> None:
    page = playground.open(sudoku=PUZZLE)
    page.fill("#sudoku-text", "cage: 3 r1c1 r1c2\r\n....\r\n....\r\n....\r\n...1\r\n")
    assert playground.ask("Load this text") == "Loaded the puzzle."
    expect(page.locator(".board text")).to_have_text("3")
    assert playground.ask("Solve") == "This is one solution of several."
    page.get_by_label("diagonals").check()
    assert playground.ask("Generate") == "Here is a new puzzle with exactly one solution."
    assert playground.command_on_saved_file("sudoku", "check") == "unique\n"


def test_a_samurai_is_saved_as_the_command_reads_it(playground: Playground) -> None:
    page = playground.open(sudoku=PUZZLE)
    page.get_by_label("Empty grid").select_option("21")
    page.keyboard.type("1234567899")
    expect(playground.cell(SUDOKU, 0, 12)).to_have_text("9")
    assert playground.ask("Solve") == "This is one solution of several."
    assert playground.command_on_saved_file("sudoku", "check") == "multiple\n"
    page.fill("#rules-text", "boxes: 3x7\n")
    assert "needs the rule `shape: samurai`" in playground.ask("Solve")


def test_a_drawn_board_is_packed_with_drawn_pieces(playground: Playground) -> None:
    page = playground.open(packing="board: 3x4\n")
    for column, move in [(0, page.mouse.down), (1, None), (2, None), (3, page.mouse.up)]:
        playground.cell("The board", 0, column).hover()
        if move:
            move()
    playground.button("Draw a piece").click()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Space")
    page.get_by_label("Copies").fill("any")
    expect(page.locator("#packing-text")).to_have_value("board:\n....\n####\n####\n\npiece A: any\n##\n")
    assert playground.ask("Count") == "There are exactly 5 solutions."
    assert playground.ask("Count distinct") == "There are exactly 4 distinct solutions."
    assert playground.ask("Solve") == "Found a solution with 4 pieces."
    places = page.locator(".canvas .covered").evaluate_all("cells => cells.map(cell => cell.dataset.place)")
    assert places == [f"{row},{column}" for row in (1, 2) for column in range(4)]
    assert playground.command_on_saved_file("pack", "--count") == "5\n"


def test_a_solid_is_shown_in_layers_a_hint_at_a_time(playground: Playground) -> None:
    page = playground.open(packing="board: 3x3x3\npieces: soma\n")
    expect(page.locator("#picture figcaption")).to_have_text(["Layer 1", "Layer 2", "Layer 3"])
    playground.ask("Hint")
    assert len(set(playground.texts("#picture .covered"))) == 1
    for _ in range(6):
        playground.button("One more").click()
    assert playground.verdict().endswith("That completes it.")
    expect(page.locator("#picture .covered")).to_have_count(27)
