"""The built playground in Chromium. The tests need pytest, playwright and `pavane` on PATH."""

import shutil
from collections.abc import Iterator

import pytest
from driver import PAGE, Playground
from playwright.sync_api import Browser, expect, sync_playwright

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def playground(browser: Browser) -> Iterator[Playground]:
    """No test may cause an error, break the page's security policy, or fetch anything."""
    page = browser.new_page(has_touch=True, offline=True)
    faults: list[object] = []
    requests: list[str] = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: requests.append(request.url))
    yield Playground(page)
    assert faults == []
    assert [url for url in requests if not url.startswith((PAGE, "blob:"))] == []
    page.close()
