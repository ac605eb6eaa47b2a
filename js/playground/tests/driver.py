"""What a user does in the playground."""

import subprocess
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import Locator, Page, expect

PAGE = (Path(__file__).parent.parent / "dist/playground.html").as_uri()


class Playground:
    def __init__(self, page: Page) -> None:
        self.page = page

    def open(self, **fields: str) -> Page:
        return self.go_to(f"{PAGE}#{urlencode(fields)}")

    def go_to(self, address: str) -> Page:
        self.page.goto("about:blank")
        self.page.goto(address)
        return self.page

    def button(self, name: str) -> Locator:
        return self.page.get_by_role("button", name=name, exact=True)

    def pick(self, kind: str, example: str) -> None:
        self.button(kind).click()
        self.page.get_by_label("Examples").select_option(example)

    def cell(self, grid: str, row: int, column: int) -> Locator:
        """Rows and columns count from 0."""
        return self.page.get_by_role("grid", name=grid).last.locator(f'[data-place="{row},{column}"]')

    def verdict(self) -> str:
        expect(self.page.locator("#status.busy")).to_have_count(0)
        return self.page.text_content("#verdict") or ""

    def ask(self, question: str) -> str:
        self.button(question).click()
        return self.verdict()

    def texts(self, selector: str) -> list[str]:
        return self.page.locator(selector).all_text_contents()

    def command_on_saved_file(self, *arguments: str) -> str:
        with self.page.expect_download() as download:
            self.button("Save").click()
        command = ["pavane", *arguments, str(download.value.path())]
        return subprocess.run(command, capture_output=True, check=True, text=True).stdout
