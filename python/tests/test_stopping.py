"""Limits, Ctrl-C, the GIL and memory."""

import collections
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

import pytest
from models import TEXTBOOK, queens, random_cover

import pavane

ENDLESS: dict[str, Callable[..., object]] = {
    "count": lambda **settings: queens(24).count(**settings),
    "sample": lambda **settings: queens(24).sample(**settings),
    "list": lambda **settings: collections.deque(queens(24).solutions(**settings), 0),
    "list on threads": lambda **settings: collections.deque(queens(24).solutions(threads=2, **settings), 0),
    "covers": lambda **settings: list(random_cover(400, 900, 9).covers(**settings)),
    "large": lambda **settings: queens(250).count(**settings),
    "sudoku": lambda **settings: pavane.Sudoku("." * 256).count(**settings),
    "packing": lambda **settings: pavane.Puzzle("hexominoes", "15x15", holes=15).count(**settings),
}


@pytest.mark.parametrize("name", ENDLESS)
def test_a_time_limit_is_never_an_answer(name: str) -> None:
    with pytest.raises(pavane.LimitError, match="time limit"):
        ENDLESS[name](time_limit=0.05)


def test_a_sudoku_names_the_limit_that_it_met() -> None:
    cage = " ".join(f"r1c{column}" for column in range(1, 9))
    puzzle = pavane.Sudoku("." * 625, f"cage: 104 {cage}")
    with pytest.raises(pavane.LimitError, match="memory limit"):
        puzzle.solve(memory_limit=1, time_limit=1000)


def test_a_stopped_cover_is_valid_and_not_optimal() -> None:
    problem = random_cover(400, 900, 9)
    found = problem.cover(time_limit=0.05)
    problem.check(found.options, cover=True)
    assert found.status == "limit"
    assert found.bound < found.cost


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
@pytest.mark.parametrize("name", ENDLESS)
def test_ctrl_c_raises(name: str) -> None:
    """The signal comes from a Python thread, which cannot run unless the search lets go of the GIL."""
    # A shell starts a background job with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT])
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        ENDLESS[name](time_limit=30)


@pytest.mark.parametrize("name", ["count", "list", "list on threads", "large"])
def test_an_exception_from_progress_ends_the_search(name: str) -> None:
    def progress(report: pavane.Progress) -> None:
        raise ZeroDivisionError(report.seconds)

    with pytest.raises(ZeroDivisionError):
        ENDLESS[name](progress=progress, time_limit=30)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_dropped_iterator_ends_its_threads() -> None:
    before = len(os.listdir("/proc/self/task"))
    assert len(next(queens(24).solutions(threads=2))) == 24
    deadline = time.monotonic() + 30
    while len(os.listdir("/proc/self/task")) > before:
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_many_solves_leak_nothing() -> None:
    def footprint(rounds: int) -> Any:
        for _ in range(rounds):
            problem = pavane.Problem(TEXTBOOK)
            problem.solve()
            list(problem.solutions())
        with open("/proc/self/statm") as pages:
            return int(pages.read().split()[1]) * os.sysconf("SC_PAGE_SIZE"), sys.getrefcount("B")

    (memory, references), (memory_after, references_after) = footprint(1000), footprint(200_000)
    assert memory_after - memory < 1_000_000
    assert references_after <= references


@pytest.mark.skipif(not hasattr(os, "fork"), reason="forks")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_threaded_iterator_raises_after_a_fork() -> None:
    solutions = queens(16).solutions(threads=2)
    next(solutions)
    child = os.fork()
    if child == 0:
        signal.alarm(30)
        try:
            next(solutions)
        except RuntimeError:
            del solutions
            os._exit(0 if queens(6).count() == 4 else 1)
        finally:
            os._exit(1)
    assert os.waitpid(child, 0)[1] == 0
    assert len(next(solutions)) == 16


def test_draws_stream_and_a_list_of_them_keeps_to_the_limits() -> None:
    problem = queens(6)
    problem.check(next(problem.samples(10**12)))
    assert len(problem.sample(20_000)) == 20_000
    with pytest.raises(pavane.LimitError, match="memory limit"):
        problem.sample(10**9, memory_limit=2**28)
    with pytest.raises(pavane.LimitError, match="time limit"):
        collections.deque(problem.samples(10**12, time_limit=0.05), 0)
