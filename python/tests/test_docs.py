"""Runs the Python examples of the manual, and those in docstrings."""

import doctest
from pathlib import Path

import pytest

import pavane

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    "page", sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]), ids=lambda page: page.name
)
def test_a_page(page: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    text = page.read_text(encoding="utf-8").replace("```", "")
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
    runner.run(doctest.DocTestParser().get_doctest(text, {"pavane": pavane}, page.name, str(page), 0))
    assert runner.failures == 0


def test_docstrings() -> None:
    assert doctest.testmod(pavane).failed == 0
