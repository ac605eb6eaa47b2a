"""What holds for every kind of problem: examples, stopping, the address, watching, phones and keys."""

import random
import re
from pathlib import Path

import pytest
from driver import Playground
from playwright.sync_api import expect

KINDS = ["Matrix", "Sudoku", "Packing"]
UNSOLVABLE = ["Mutilated board", "Empty matrix", "Fewest tests, for Cover"]


def endless() -> str:
    """Far too many solutions to visit, and too tangled to count."""
    draw = random.Random(1)
    options = [[item] for item in range(400)] + [draw.sample(range(400), 5) for _ in range(1200)]
    return "".join(f"o{number}: {' '.join(map(str, items))}\n" for number, items in enumerate(options))


@pytest.mark.parametrize("kind", KINDS)
def test_every_example_is_solved_and_fits_a_phone(playground: Playground, kind: str) -> None:
    page = playground.open()
    page.set_viewport_size({"width": 360, "height": 640})
    playground.button(kind).tap()
    examples = page.get_by_label("Examples").locator("option").all_text_contents()[1:]
    assert len(examples) >= 6
    for example in examples:
        playground.pick(kind, example)
        playground.ask("Solve")
        assert page.get_attribute("#status", "class") == ("none" if example in UNSOLVABLE else "good"), (
            example
        )
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, example


def test_a_long_search_shows_progress_and_stops_without_a_verdict(playground: Playground) -> None:
    page = playground.open(matrix=endless())
    for stop in [playground.button("Stop").click, lambda: page.keyboard.press("Escape")]:
        playground.button("Count").click()
        expect(page.locator("#figures")).to_contain_text("nodes")
        stop()
        assert playground.verdict().startswith(
            "Stopped. The search did not finish, so the answer is not known."
        )
    page.get_by_label("Time limit").select_option("1")
    assert playground.ask("Count").startswith("Stopped by the time limit. The search did not finish")
    assert "There may be a cheaper one" in playground.ask("Cover")
    assert playground.ask("List") == "Solution 1 of the first 100; there are more."


def test_an_edit_drops_the_running_search(playground: Playground) -> None:
    page = playground.open(matrix=endless())
    playground.button("Count").click()
    page.fill("#matrix-text", "A: x\nB: x\n")
    assert playground.verdict() == ""
    assert playground.ask("Count") == "There are exactly 2 solutions."


@pytest.mark.parametrize(
    ("kind", "example", "count"),
    [("Matrix", "Four queens", "2"), ("Sudoku", "Killer", "1"), ("Packing", "A small tray", "32")],
)
def test_the_address_carries_the_problem(playground: Playground, kind: str, example: str, count: str) -> None:
    page = playground.open()
    playground.pick(kind, example)
    expect(page).to_have_url(re.compile(r"#check=.*(r4c4|cages|piece\+T)"))
    address = page.url
    playground.go_to(address)
    assert f"exactly {count} solution" in playground.ask("Count")
    playground.go_to(address[:-9])
    assert "cut short" in playground.verdict()


def test_a_bad_address_or_a_problem_too_large_for_one_is_named(playground: Playground) -> None:
    for fields, cause in [
        ({"sudoku": "123"}, "3 cells make no Sudoku"),
        ({"matrix": "a", "format": "xml"}, "`xml` is no format"),
        ({"matrix": "a", "rules": "b"}, "`rules` has no place"),
        ({"chess": "e4"}, "holds no matrix"),
    ]:
        playground.open(**fields)
        assert cause in playground.verdict()
    page = playground.open(matrix="A: x\n")
    page.locator("input[type=file]").set_input_files(
        {"name": "large.sets", "mimeType": "text/plain", "buffer": b"A: x y\n" * 10_000}
    )
    expect(page.get_by_text("too large for the address")).to_be_visible()
    expect(page).to_have_url(re.compile(r"html#?$"))
    assert playground.ask("Count") == "There are exactly 10,000 solutions."


def test_a_file_that_is_no_text_is_refused(playground: Playground, tmp_path: Path) -> None:
    page = playground.open(matrix="A: x\n")
    (tmp_path / "problem.gz").write_bytes(b"\x1f\x8b\x08")
    page.locator("input[type=file]").set_input_files(tmp_path / "problem.gz")
    expect(page.locator("#verdict")).to_contain_text("problem.gz is not UTF-8 text")
    expect(page.locator("#matrix-text")).to_have_value("A: x\n")


@pytest.mark.parametrize(
    ("kind", "example", "option"),
    [
        ("Matrix", "Eight queens", r"r\dc\d"),
        ("Sudoku", "Hard", r"r\dc\d=\d"),
        ("Packing", "Pentominoes on a chessboard", r"[F-Z]@r\dc\d"),
    ],
)
def test_a_search_is_watched_and_the_address_keeps_the_step(
    playground: Playground, kind: str, example: str, option: str
) -> None:
    page = playground.open()
    playground.pick(kind, example)
    playground.ask("Watch")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    expect(page).to_have_url(re.compile("watch=exact&step=3$"))
    playground.go_to(page.url)
    expect(page.locator("#matrix .row.chosen .name")).to_have_text(re.compile(option))
    page.keyboard.press("Escape")
    expect(playground.button("Solve")).to_be_visible()
    expect(page).not_to_have_url(re.compile("watch"))


def test_a_cover_is_watched_to_its_end(playground: Playground) -> None:
    page = playground.open(matrix="A: x y |2\nB: y z |1.5\nC: x z |4\n", watch="cover", step="9999")
    expect(page.locator("#kind")).to_have_text("end")
    expect(page.locator("#sentence")).to_contain_text("3.5")


def test_the_keyboard_alone_will_do(playground: Playground) -> None:
    page = playground.open(matrix="a,b\n0,1\n")
    expect(playground.cell("The matrix", 0, 0)).to_be_visible()
    reached = []
    while "0,0" not in reached:
        page.keyboard.press("Tab")
        reached.append(
            page.evaluate("(e => e.dataset.place ?? e.ariaLabel ?? e.textContent)(document.activeElement)")
        )
        assert len(reached) < 30
    assert {"Sudoku", "Examples", "Solve", "Hint", "Watch", "Time limit"} <= set(reached)
    page.keyboard.press("Space")
    page.keyboard.press("Control+Enter")
    assert playground.verdict() == "Found a solution with 1 option."
    page.keyboard.press("Tab")
    expect(playground.button("Add option")).to_be_focused()


def test_names_stay_text(playground: Playground) -> None:
    name = "<img/src=x>"
    page = playground.open(matrix=f"{name}\n|@option {name}\n{name}\n", format="dlx")
    playground.ask("Solve")
    assert playground.texts("#parts li") == [f"{name} {name}"]
    playground.ask("Watch")
    page.keyboard.press("n")
    expect(page.locator("#sentence")).to_contain_text(name)
    assert page.locator("img").count() == 0
