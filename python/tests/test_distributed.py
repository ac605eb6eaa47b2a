"""Runs on a real cluster of two processes on loopback."""

import os
import signal
from collections.abc import Iterator

import pytest
from distributed import Client
from models import QUEENS, TEXTBOOK, queens, random_cover

import pavane
from pavane import distributed


@pytest.fixture(scope="module")
def client() -> Iterator[Client]:
    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as client:
        yield client


def test_it_starts_a_cluster_when_given_none() -> None:
    assert distributed.solve(pavane.Problem(TEXTBOOK)) == ["B", "D", "F"]


def test_parts_that_run_long_are_split_again(client: Client) -> None:
    done: list[int] = []
    count = distributed.count(
        queens(16),
        enumerate=True,
        client=client,
        parts=2,
        split_after=0.01,
        progress=lambda n, _: done.append(n),
    )
    assert count == 14_772_512
    assert done[-1] > 2


def test_the_count_is_exact_after_a_worker_is_killed(client: Client) -> None:
    victims = list(client.run(os.getpid).values())[:1]

    def kill_midway(done: int, left: int) -> None:
        if done == 10 and victims:
            os.kill(victims.pop(), signal.SIGKILL)

    count = distributed.count(queens(14), enumerate=True, client=client, parts=40, progress=kill_midway)
    assert (count, victims) == (QUEENS[14], [])


def test_solve(client: Client) -> None:
    problem = queens(20)
    problem.check(distributed.solve(problem, client=client, split_after=0.001))
    assert distributed.solve(queens(3), client=client) is None


def test_cheapest_agrees_with_one_machine(client: Client) -> None:
    problem = random_cover(60, 130, 6)
    found = distributed.cover(problem, client=client, parts=4, split_after=0.001)
    problem.check(found.options, cover=True)
    assert (found.status, found.cost, found.bound) == ("optimal", problem.cover().cost, found.cost)
    board = queens(11)
    priced = pavane.Problem(
        {square: board.items_of(square) for square in board.options},
        secondary=[item for item in board.items if item[0] in "/\\"],
        costs=[(row * column % 17) / 4 for row, column in board.options],
    )
    assert (
        distributed.optimize(priced, client=client, parts=4, split_after=1e-6).cost == priced.optimize().cost
    )
    assert distributed.optimize(queens(3), client=client).status == "none"


def test_a_time_limit_is_never_an_answer(client: Client) -> None:
    with pytest.raises(pavane.LimitError):
        distributed.count(queens(24), client=client, parts=2, time_limit=0.5)
    assert (
        distributed.cover(random_cover(400, 900, 9), client=client, parts=2, time_limit=0.5).status == "limit"
    )
    assert distributed.count(queens(8), client=client) == QUEENS[8]


def test_tasks_keep_within_the_memory_of_their_worker(client: Client) -> None:
    [limit] = set(client.run(lambda dask_worker: dask_worker.memory_manager.memory_limit).values())
    [used] = distributed._answers(
        queens(4), lambda: lambda _, keywords: keywords["memory_limit"], client=client
    )
    assert 0 < used < limit / 2


def test_a_part_that_kills_workers_is_split_or_else_reported(client: Client) -> None:
    problem = queens(8)
    items = problem._core.size[1]

    def counts(is_deadly):
        def ask(core, keywords):
            if is_deadly(core):
                os._exit(1)
            return core.count(False, None, None, {"threads": 1})

        return distributed._answers(problem, lambda: ask, client=client)

    def allow(failures):
        client.run_on_scheduler(lambda dask_scheduler: setattr(dask_scheduler, "allowed_failures", failures))

    allow(0)
    try:
        assert sum(counts(lambda core: core.size[1] == items and all(map(core.items_of, range(64))))) == 92
        poison = problem._core.solve(None, None, {})
        plain = distributed.wanted()
        kept = []
        with pytest.raises(pavane.LimitError, match="killing their workers"):
            kept.extend(counts(lambda core: core.check(poison, plain) is None))
        assert 46 < sum(kept) < 92
    finally:
        allow(3)
