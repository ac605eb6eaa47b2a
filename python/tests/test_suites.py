"""From the real pytest-cov to the tests to keep, and back."""

import gzip
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import coverage
import pytest

import pavane

SHOP = """
RATE = 2

def price(count, is_member=False):
    total = count * RATE
    if is_member:
        total -= 1
    return total

def label(text):
    if "::" in text:
        return "path"
    if "|" in text:
        return "bar"
    if "." in text:
        return "dotted"
    if "[" in text:
        return "bracket"
    return "plain"

def open_till():
    return []

def close_till(till):
    till.clear()

def connect():
    return {}

def never():
    raise AssertionError
"""

CONFTEST = """
import pytest, shop

@pytest.fixture
def till():
    till = shop.open_till()
    yield till
    shop.close_till(till)

@pytest.fixture(scope="session")
def bank():
    return shop.connect()
"""

PRICES = """
import time, shop

def test_member_slowly():
    time.sleep(0.2)
    assert shop.price(1, True) == 1

class TestPrice:
    class TestInner:
        def test_member(self):
            assert shop.price(2, True) == 3

    def test_stranger(self, bank):
        assert shop.price(2) == 4

def test_stranger_again(bank):
    assert shop.price(3) == 6
"""

LABELS = """
import pytest, shop

@pytest.mark.xdist_group("labels")
@pytest.mark.parametrize("text", ["a::b/c.py", "x|run", "1.5: <&> @", "[ é", "plain", "also plain"])
def test_label(text):
    assert shop.label(text)

def test_till(till):
    assert till == []

def test_stranger():
    assert shop.price(1) == 2

@pytest.mark.skip
def test_skipped():
    shop.never()
"""

RECORD = ("--cov=shop", "--cov-context=test")


class Project:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.data = root / ".coverage"
        (root / "tests" / "v1.0").mkdir(parents=True)
        self.write("shop.py", SHOP)
        self.write("pytest.ini", "[pytest]\npythonpath = .\n")
        self.write("tests/conftest.py", CONFTEST)
        self.write("tests/test_prices.py", PRICES)
        self.write("tests/v1.0/test_labels.py", LABELS)

    def write(self, name: str, text: str) -> None:
        (self.root / name).write_text(text, encoding="utf-8")

    def run(self, *words: str, code: int = 0) -> subprocess.CompletedProcess[str]:
        clean = {name: value for name, value in os.environ.items() if not name.startswith(("COV", "PYTEST"))}
        command = [sys.executable, "-m", *words]
        ended = subprocess.run(command, cwd=self.root, env=clean, capture_output=True, text=True, timeout=120)
        assert ended.returncode == code, ended.stdout + ended.stderr
        return ended

    def reached(self) -> dict[str, Any]:
        data = coverage.CoverageData(str(self.data))
        data.read()
        return {file: (set(data.lines(file)), set(data.arcs(file) or ())) for file in data.measured_files()}

    def keep(self, source: str, *flags: str) -> list[str]:
        """Covers `source`, and checks that the kept tests reach what the latest run did."""
        whole = self.reached()
        kept = self.run("pavane", "cover", source, "--names", *flags)
        assert "--cov-context" not in kept.stderr
        self.write("keep.txt", kept.stdout)
        names = kept.stdout.splitlines()
        branches = ["--cov-branch"] if any(arcs for _, arcs in whole.values()) else []
        assert f" {len(names)} passed" in self.run("pytest", "@keep.txt", "--cov=shop", *branches).stdout
        assert self.reached() == whole
        return names


@pytest.fixture
def project(tmp_path: Path) -> Project:
    return Project(tmp_path)


@pytest.mark.parametrize(
    "flags",
    [(), ("--cov-branch",), ("--cov-branch", "-n2", "--dist=loadgroup", "--junit-prefix=ci")],
    ids=["lines", "branches", "xdist"],
)
def test_the_kept_tests_reach_what_the_suite_does(project: Project, flags: tuple[str, ...]) -> None:
    project.run("pytest", *RECORD, "--junitxml=times.xml", *flags)
    # Five kinds of label, the till, a member, and the first test that used the bank.
    assert pavane.read(project.data).cover().cost in ((8, 9) if "-n2" in flags else (8,))
    names = project.keep(".coverage", "--costs", "times.xml")
    assert "tests/test_prices.py::TestPrice::TestInner::test_member" in names
    assert "tests/test_prices.py::test_member_slowly" not in names
    assert "tests/v1.0/test_labels.py::test_label[x|run]" in names


def test_a_branch_needs_a_test_that_its_lines_do_not(project: Project) -> None:
    for flags, count in ((), 1), (("--cov-branch",), 2):
        project.run("pytest", *RECORD, *flags, "-k", "test_member or (test_labels and stranger)")
        assert len(project.keep(".coverage")) == count


@pytest.mark.filterwarnings("ignore:.*only in teardowns")
def test_the_json_report_and_a_static_context(project: Project) -> None:
    project.write(".coveragerc", "[run]\ncontext = linux\n")
    project.run("pytest", *RECORD)
    project.run("coverage", "json", "--show-contexts")
    report = pavane.read(project.root / "coverage.json")
    assert sorted(report.options) == sorted(pavane.read(project.data).options)
    assert "shop.py:2" not in report.items
    assert len(project.keep("coverage.json")) == 8


def test_the_data_may_be_gzipped(project: Project) -> None:
    project.run("pytest", *RECORD)
    packed = project.root / "coverage.gz"
    packed.write_bytes(gzip.compress(project.data.read_bytes()))
    assert pavane.read(packed).dumps("json") == pavane.read(project.data).dumps("json")


@pytest.mark.filterwarnings("ignore:.*only in teardowns")
def test_a_report_says_that_it_has_no_branches(project: Project) -> None:
    project.run("pytest", *RECORD, "--cov-branch")
    project.run("coverage", "json", "--show-contexts")
    with pytest.warns(UserWarning, match="which test took a branch"):
        pavane.read(project.root / "coverage.json")


def test_data_without_contexts_says_how_to_record_them(project: Project) -> None:
    project.run("pytest", "--cov=shop", "--cov-report=json", "--cov-report=lcov")
    for source, cure in [
        (".coverage", "--cov-context=test"),
        ("coverage.json", "--show-contexts"),
        ("coverage.lcov", "--test-name"),
    ]:
        assert cure in project.run("pavane", "cover", source, code=2).stderr


def test_the_contexts_of_test_functions(project: Project) -> None:
    project.write(".coveragerc", "[run]\ndynamic_context = test_function\nsource = shop\n")
    project.run("coverage", "run", "-m", "pytest", "--junitxml=times.xml")
    with pytest.warns(UserWarning, match="what fixtures ran needs no test"):
        found = pavane.read(project.data, costs=project.root / "times.xml").cover()
    assert found.options == ["test_prices.TestPrice.TestInner.test_member", "test_labels.test_label"]


def test_measuring_the_tests_themselves_is_pointed_out(project: Project) -> None:
    project.run("pytest", "--cov", "--cov-context=test")
    assert "tests' own files were measured" in project.run("pavane", "cover", ".coverage").stderr


def test_the_end_of_a_shared_fixture_is_pointed_out(project: Project) -> None:
    project.write(
        "tests/conftest.py", CONFTEST.replace("@pytest.fixture\n", '@pytest.fixture(scope="module")\n')
    )
    project.run("pytest", *RECORD, "-k", "not skipped")
    with pytest.warns(UserWarning, match="ran only in teardowns such as that of `.*::test_stranger`"):
        pavane.read(project.data)
