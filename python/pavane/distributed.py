"""Counts, solves and optimises on a Dask cluster. Needs `pip install pavane[distributed]`.

The problem is split into parts of about equal work, and each is a task for one thread. A part that runs too
long is split again. Tasks have no side effects, so Dask runs those of a lost worker again and every part
counts once. A part that keeps killing its workers is split; if that does not help, it is reported once all
other parts are done.

Every function takes these keywords:

- `client`: any Dask client. Without one, a cluster of this machine's cores is started on loopback.
- `parts`: how many to start with. The default is 8 for each of the workers' threads, or 16 past 8 threads.
- `split_after`: the seconds after which a part that is not half done is split again.
- `time_limit`: seconds for the whole run.
- `progress`: called with the numbers of parts that are done and that are left, whenever one ends.
"""

from __future__ import annotations

import contextlib
import decimal
import math
import time
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict

from . import _native
from ._problem import Problem
from ._results import Cheapest, LimitError, Progress
from ._wanted import wanted

try:
    import distributed
except ImportError as error:
    raise ImportError("pavane.distributed needs Dask: pip install 'pavane[distributed]'") from error

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["Cluster", "count", "cover", "optimize", "solve"]

# The whole problem gets this many seconds first: shortcuts that end it at once may not survive a split.
_FIRST_TRY = 0.05
_MOST_NEW_PARTS = 256
# A part that kills its workers or runs out of memory is split this many ways, and its parts once more.
_WAYS_AFTER_FAILURE = 4
_MOST_FAILURES = 2
# Dask spills and pauses a worker from 60% of its limit, so the tasks' tables stay below that.
_SHARE_OF_MEMORY = 0.4


class Cluster(TypedDict, total=False):
    """The keywords of a run on a cluster."""

    client: distributed.Client | None
    parts: int | None
    split_after: float
    time_limit: float | None
    progress: Callable[[int, int], object] | None


class _Job(NamedTuple):
    path: tuple[str, ...]
    """The parts of parts that lead here from the whole."""
    patience: float
    ways: int | None = None
    """If set, it is split this many ways as soon as its patience ends."""
    failures: int = 0
    """How many of the parts that lead here have failed. Each halves the memory that it may use."""
    has_failed: bool = False
    """If set, it is split without a search."""


class _Failed(LimitError):
    """A part cannot be done on these workers."""


class _Overdue(Exception):
    """Ends the search of a part that is to be split."""


_Question = Callable[[_native.Core, dict[str, object]], Any]


def _attempt(
    text: str, job: _Job, ask: _Question, is_cover: bool, left: float | None
) -> tuple[Any, list[str]]:
    """Runs on a worker. Gives the answer for a part, or else the parts of that part."""
    core = _load(text)
    for description in job.path:
        core = core.part(description)
    if job.has_failed:
        return None, core.split(_WAYS_AFTER_FAILURE, is_cover, {"threads": 1})
    worker = distributed.get_worker()
    key = worker.get_current_task()

    memory = None
    if limit := worker.memory_manager.memory_limit:
        memory = int(limit * _SHARE_OF_MEMORY / worker.state.nthreads) >> job.failures

    def watch(progress: Progress) -> None:
        task = worker.state.tasks.get(key)
        if task is None or task.state == "cancelled":
            raise LimitError("the run has ended")
        share = progress.fraction or 0
        if share < 0.999 and progress.seconds > job.patience * (3 if share > 0.5 and not job.ways else 1):
            # New parts should take a quarter of the patience, so that few of them waste it in turn.
            raise _Overdue(job.ways or min(math.ceil(4 / share) if share else 16, _MOST_NEW_PARTS))

    try:
        return ask(core, {"threads": 1, "progress": watch, "time_limit": left, "memory_limit": memory}), []
    except _Overdue as overdue:
        return None, core.split(max(overdue.args[0], 2), is_cover, {"threads": 1})
    except LimitError as error:
        if "memory" in str(error):
            raise MemoryError(str(error)) from None
        return None, []


_loaded: tuple[str, _native.Core] | None = None


def _load(text: str) -> _native.Core:
    """A worker parses a problem once for all its parts."""
    global _loaded
    loaded = _loaded
    if loaded is None or loaded[0] != text:
        _loaded = loaded = text, _native.parse(text, "json")[0]
    return loaded[1]


@contextlib.contextmanager
def _connected(client: distributed.Client | None) -> Iterator[distributed.Client]:
    if client is not None:
        yield client
        return
    local = distributed.LocalCluster(host="127.0.0.1", threads_per_worker=1, dashboard_address=None)
    with local, distributed.Client(local, set_as_default=False) as client:
        yield client


def _answers(
    problem: Problem,
    question: Callable[[], _Question],
    is_cover: bool = False,
    *,
    client: distributed.Client | None = None,
    parts: int | None = None,
    split_after: float = 60,
    time_limit: float | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Generator[Any]:
    """The answer for each part, as it comes. `question` is asked anew for each, so it may learn."""
    if not split_after > 0 or (parts is not None and parts < 1):
        raise ValueError("split_after and parts must be above 0")
    deadline = None if time_limit is None else time.monotonic() + time_limit
    with _connected(client) as client:
        threads = max(sum(client.nthreads().values()), 1)
        # As a task, unlike scattered data, it outlives the worker that holds it.
        text = client.submit(bytes.decode, problem._core.write("json", False).encode(), pure=False)
        # Each part has a cost, but the more workers there are, the worse is the longest part that ends last.
        parts = parts or threads * (8 if threads <= 8 else 16)
        waiting = deque([_Job((), _FIRST_TRY, parts)])
        running: dict[distributed.Future[Any], _Job] = {}
        finished = distributed.as_completed(loop=client.loop)
        done, counted_at = 0, time.monotonic()
        lost: list[Exception] = []
        try:
            while waiting or running:
                left = None if deadline is None else max(deadline - time.monotonic(), 0)
                # A short queue keeps the workers busy, and lets later parts use what earlier ones found.
                while waiting and len(running) < 3 * threads:
                    job = waiting.popleft()
                    future = client.submit(_attempt, text, job, question(), is_cover, left, pure=False)
                    running[future] = job
                    finished.add(future)
                future = _next_finished(finished, deadline)
                job = running.pop(future)
                try:
                    answer, smaller = future.result()
                except (distributed.KilledWorker, MemoryError) as error:
                    # Once a part is lost the answer cannot be whole, and is not worth more workers.
                    if lost or job.failures == _MOST_FAILURES:
                        lost.append(error)
                    else:
                        waiting.append(job._replace(failures=job.failures + 1, has_failed=True))
                    continue
                if answer is None and not smaller:
                    raise LimitError("stopped by the time limit")
                # Patience grows with depth, so that a part that cannot be divided still ends.
                patience = max(split_after, _FIRST_TRY) * 2 ** len(job.path)
                waiting.extendleft(_Job((*job.path, part), patience, None, job.failures) for part in smaller)
                if not smaller:
                    done += 1
                    yield answer
                if progress is not None:
                    progress(done, len(waiting) + len(running))
                if time.monotonic() > counted_at + 1:
                    threads, counted_at = max(sum(client.nthreads().values()), 1), time.monotonic()
        finally:
            client.cancel([*running, text])
    if lost:
        cause = "kept killing their workers or running out of memory"
        raise _Failed(f"{done} parts are done, and {len(lost)} {cause}: {lost[0]}") from lost[0]


def _next_finished(finished: distributed.as_completed, deadline: float | None) -> distributed.Future[Any]:
    with finished.thread_condition:
        while not finished.has_ready():
            # Workers stop at the deadline themselves, and get a moment to say what they found.
            if deadline is not None and time.monotonic() > deadline + 1:
                raise LimitError("stopped by the time limit")
            finished.thread_condition.wait(0.05)
    future: distributed.Future[Any] = next(finished)
    return future


def _count(visits: bool, core: _native.Core, keywords: dict[str, object]) -> int:
    return core.count(visits, None, None, keywords)


def _solve(core: _native.Core, keywords: dict[str, object]) -> list[list[int]]:
    solution = core.solve(None, None, keywords)
    return [] if solution is None else [solution]


def _cheapest(goal: _native.Wanted, core: _native.Core, keywords: dict[str, object]) -> _native.Found:
    return core.cheapest(None, goal, None, None, keywords)[0]


def count(problem: Problem, *, enumerate: bool = False, **cluster: Unpack[Cluster]) -> int:
    """As `Problem.count`."""
    total = 0
    try:
        for found in _answers(problem, lambda: partial(_count, enumerate), **cluster):
            total += found
    except LimitError as error:
        raise LimitError(str(error), total) from error.__cause__
    return total


def solve(problem: Problem, **cluster: Unpack[Cluster]) -> list[Any] | None:
    """As `Problem.solve`."""
    with contextlib.closing(_answers(problem, lambda: _solve, **cluster)) as answers:
        for found in filter(None, answers):
            return _named(problem, found[0])
    return None


def optimize(problem: Problem, **cluster: Unpack[Cluster]) -> Cheapest:
    """As `Problem.optimize`."""
    return _race(problem, None, cluster)


def cover(problem: Problem, *, demand: int = 1, **cluster: Unpack[Cluster]) -> Cheapest:
    """As `Problem.cover`."""
    return _race(problem, demand, cluster)


def _named(problem: Problem, options: list[int]) -> list[Any]:
    names = problem.options
    return [names[option] for option in options]


def _race(problem: Problem, demand: int | None, cluster: Cluster) -> Cheapest:
    """Each part looks only for what beats the best solution that was known when it was sent out."""
    # A first solution saves every part work, and its bound stands if time runs out.
    first_try = min(
        10 * _FIRST_TRY, cluster.get("split_after", math.inf), cluster.get("time_limit") or math.inf
    )
    best, bound, status = _cheapest(wanted(demand, 1, None), problem._core, {"time_limit": first_try})
    is_complete = status != "limit"

    def question() -> _Question:
        cost = decimal.Decimal(best[0][0]) if best else None
        # No two costs that a problem can have are closer than this, and none is below 0.
        return partial(_cheapest, wanted(demand, 1, cost and decimal.Context(prec=38).next_minus(cost)))

    if not is_complete:
        is_complete = True
        try:
            with contextlib.closing(_answers(problem, question, demand is not None, **cluster)) as answers:
                for found, _, status in answers:
                    best = sorted(best + found, key=lambda solution: decimal.Decimal(solution[0]))[:1]
                    is_complete &= status != "limit"
                    if best and best[0][0] == bound:
                        break
        except LimitError as error:
            is_complete = False
            if isinstance(error, _Failed):
                warnings.warn(str(error), stacklevel=3)
    status = "limit"
    if is_complete or (best and best[0][0] == bound):
        bound, status = (best[0][0], "optimal") if best else (None, "none")
    best = [(cost, covered, _named(problem, options)) for cost, covered, options in best]
    return problem._report((best, bound, status), wanted(demand))
