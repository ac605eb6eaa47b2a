"""The npm package's own entry for browsers, with no bundler."""

from pathlib import Path
from urllib.parse import urlparse

DIST = Path(__file__).parents[2] / "dist"


def test_the_web_entry_fetches_its_module_and_solves(browser):
    def serve(route):
        name = urlparse(route.request.url).path[1:]
        if name:
            route.fulfill(path=DIST / name)
        else:
            route.fulfill(body="", content_type="text/html")

    page = browser.new_page()
    page.route("**/*", serve)
    page.goto("http://localhost/")
    script = """async () => {
        const { Problem, Puzzle } = await import("/web.js");
        const packings = new Puzzle("pentominoes", "3x20").count();
        return [new Problem({ a: "xy", b: "y", c: "z" }).solve(), Number(packings)];
    }"""
    assert page.evaluate(script) == [["a", "c"], 8]
    page.close()
