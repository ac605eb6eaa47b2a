"""Prints the sheets through Chromium, and measures the text of the pictures there."""

import itertools
import math
import random
import re
import subprocess

import pypdfium2
import pytest
from PIL import ImageOps

PENTOMINOES = "pack --pieces pentominoes --board"
MARGIN_POINTS = 36


@pytest.fixture
def show(browser, tmp_path):
    page = browser.new_page()

    def open_picture(command, name="picture.svg", text=""):
        path = tmp_path / name
        subprocess.run(["pavane", *command.split(), "-o", path], input=text.encode(), capture_output=True)
        page.goto(path.as_uri())
        return page

    yield open_picture
    page.close()


def printed(page, paper):
    """The text of each printed page, without the spaces that a PDF guesses.

    Ink that reaches the margin has been cut there.
    """
    margin = dict.fromkeys(["top", "right", "bottom", "left"], f"{MARGIN_POINTS / 72}in")
    texts = []
    for sheet in pypdfium2.PdfDocument(page.pdf(format=paper, margin=margin)):
        image = sheet.render().to_pil().convert("L")
        left, top, right, bottom = ImageOps.invert(image).point(lambda ink: 255 * (ink > 20)).getbbox()
        assert min(left, top, image.width - right, image.height - bottom) > MARGIN_POINTS + 1
        texts.append("".join(sheet.get_textpage().get_text_range().split()))
    return texts


@pytest.mark.parametrize("paper", ["A4", "Letter"])
@pytest.mark.parametrize("name", ["sheet.svg", "sheet.html"])
@pytest.mark.parametrize(
    ("command", "figures"),
    [
        ("sudoku generate -n 6 --seed 1", 6),
        ("sudoku generate -n 13 --seed 1 --solutions apart", 26),
        ("sudoku generate -n 3 --size 16 --clues 140-160 --seed 1", 3),
        ("sudoku generate -n 5 --killer --anti-king --seed 1 --solutions apart", 10),
        ("sudoku generate -n 2 --samurai --clues 200 --seed 1", 2),
        (f"{PENTOMINOES} 5x12 --all --distinct", 1010),
        (f"{PENTOMINOES} 3x20 --all --solutions apart", 9),
        ("pack --pieces kanoodle --board pyramid-5 --limit 20", 20),
    ],
)
def test_no_figure_crosses_a_page(show, command, figures, name, paper):
    page = show(command, name)
    assert page.locator(".figure").count() == figures
    count = page.locator("svg[viewBox]").count()
    numbers = [re.findall(r"page(\d+)of(\d+)", text) for text in printed(page, paper)]
    assert numbers == [[(str(number + 1), str(count))] for number in range(count)]


@pytest.mark.parametrize("paper", ["A4", "Letter"])
@pytest.mark.parametrize("board", ["2x90", "90x2"])
def test_a_long_picture_prints_whole(show, board, paper):
    page = show(f"pack --pieces dominoes --copies any --board {board}")
    margin = dict.fromkeys(["top", "right", "bottom", "left"], "0.5in")
    [sheet] = pypdfium2.PdfDocument(page.pdf(format=paper, margin=margin))
    image = ImageOps.invert(sheet.render(scale=3).to_pil().convert("L"))
    left, top, right, bottom = image.point(lambda ink: 255 * (ink > 20)).getbbox()
    sides = sorted([right - left, bottom - top])
    assert sides[1] / sides[0] == pytest.approx(45, rel=0.1)


def assert_text_is_whole_and_apart(page):
    frame, *texts = page.locator("svg, text").evaluate_all(
        "all => all.map(it => it.getBoundingClientRect().toJSON())"
    )
    for box in texts:
        assert frame["left"] <= box["left"] and box["right"] <= frame["right"]
        assert frame["top"] <= box["top"] and box["bottom"] <= frame["bottom"]
    for a, b in itertools.combinations(texts, 2):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
        assert min(across, down) < 3.5, (a, b)  # A name's box includes its white halo.
    return len(texts)


def test_names_on_a_map_are_neither_clipped_nor_overprinted(show):
    rng = random.Random(1)
    rows = [f"Town {n} upon the Western Water,both,{rng.gauss(0, 1)},{rng.gauss(0, 1)}" for n in range(30)]
    page = show("radar -k 2", text="\n".join(["name,kind,x,y", *rows]))
    assert assert_text_is_whole_and_apart(page) > 25


def test_names_and_titles_of_packings_fit(show):
    title = "A title that is a good deal wider than this little board"
    names = "Wednesday September"
    text = f"title: {title}\nboard: named\n{names} x\npieces: monominoes\nblock: {names}"
    page = show("pack", text=text)
    assert assert_text_is_whole_and_apart(page) == 3
    assert title in page.locator("text").all_text_contents()


@pytest.mark.parametrize("radius", [900, 4000, 9000, 16000])
def test_a_world_map_shades_just_what_is_within_reach(show, radius):
    rng = random.Random(radius)
    cities = [(rng.uniform(-89, 89), rng.uniform(-180, 180)) for _ in range(400)]
    for site in [(62, 175), (-80, -20), (90, 0), (3, -100)]:
        rows = [f"c{n},city,{north},{east}" for n, (north, east) in enumerate([site, *cities])]
        text = "\n".join(["name,kind,latitude,longitude", f"s,site,{site[0]},{site[1]}", *rows])
        page = show(f"radar -k 1 --radius {radius}", text=text)
        shaded, reached = page.evaluate(
            """() => {
                const reach = document.querySelector('.reach');
                const dots = selector => [...document.querySelectorAll(selector)]
                    .flatMap(path => [...path.getAttribute('d').matchAll(/M([-\\d.]+) ([-\\d.]+)h0/g)])
                    .map(([, x, y]) => reach.isPointInFill(new DOMPoint(+x, +y + 0.02)));
                return [dots('path[stroke="#e8a013"]'), dots('path[stroke="#1c2330"]')];
            }"""
        )
        within = sum(distance(site, city) <= radius for city in cities) + 1
        assert (len(reached), len(shaded)) == (within, len(cities) + 1 - within)
        assert sum(shaded) + reached.count(False) <= 1  # One may lie on the rim.


def distance(a, b):
    north_a, east_a, north_b, east_b = map(math.radians, (*a, *b))
    across = math.cos(north_a) * math.cos(north_b) * math.cos(east_a - east_b)
    cosine = math.sin(north_a) * math.sin(north_b) + across
    return 6371.0088 * math.acos(max(-1, min(1, cosine)))
