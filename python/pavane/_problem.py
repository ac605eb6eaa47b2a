"""Problems over the caller's own names."""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._explanation import Explanation
from ._graphs import Question, is_graph, pose
from ._matrix import compress, is_matrix
from ._paths import readable
from ._results import Cheapest, Curve, Estimate, LimitError, PartialCover, Priced, SaveError, Step, Trace
from ._settings import seeded
from ._wanted import has_floats, number, wanted

if TYPE_CHECKING:
    from _typeshed import StrPath
    from typing_extensions import Unpack

    from ._native import Forced, Times
    from ._results import Cost
    from ._settings import Search, Settings

    Bounds = Mapping[Any, int | tuple[int, int | None] | range]
    Weights = Mapping[Any, Cost | str] | StrPath

# Up to this many draws are made in one step, with no thread to feed them.
_FEW_DRAWS = 10_000
# The bytes that a list takes beyond its own size: its place in the outer list, and the allocator's rounding.
_LIST_OVERHEAD = 32
_MOST_STEPS = 10_000


class Problem:
    """Items to cover, and options that cover them. It never changes, and threads may share it.

    `options` is one of:

    - a dict from each option's name to its items, which are any hashable values;
    - a list of options, each a collection of items;
    - a NumPy array, SciPy sparse matrix or data frame of 0 and 1, with a row for each option and a column
      for each item;
    - a NetworkX graph, with `graph`;
    - the path of a file, as for `read`.

    Options with no names are numbered from 0, and so are the columns of a matrix. An option that is a dict
    gives each of its items a colour, or `None`.

    Args:
        primary: Items to cover exactly once. If given, an item that is not declared is an error; without it,
            every such item is primary.
        secondary: Items to cover at most once, or by options that agree on a colour.
        bounds: How often to cover some items: a number, `(least, most)` with `None` for no most, or a range.
        costs: A cost for each option, in order or by name. Without it each costs 1.
        names: A name for each option, in order.
        colour_separator: Reads an item such as `"x:red"` as `"x"` in colour `"red"`.
        graph: What is asked of a graph, whose nodes are the options. `costs` may then name an attribute of
            the nodes. In a directed graph, a node dominates its successors.
    """

    __slots__ = ("__weakref__", "_colours", "_core", "_has_floats", "_items", "_names", "_numbers")
    _core: _native.Core
    _names: tuple[Any, ...] | None
    _items: Iterable[Any] | None
    _colours: Iterable[Any]
    _numbers: dict[Any, list[int]] | None
    _has_floats: bool

    def __init__(
        self,
        options: Mapping[Any, Iterable[Hashable]] | Iterable[Iterable[Any]] | StrPath | Any,
        *,
        primary: Iterable[Hashable] | None = None,
        secondary: Iterable[Hashable] | None = None,
        bounds: Bounds | None = None,
        costs: Mapping[Any, Cost | str] | Iterable[Cost | str] | None = None,
        names: Iterable[Any] | None = None,
        colour_separator: str | None = None,
        graph: Question | None = None,
    ) -> None:
        self._numbers = None
        self._has_floats = False
        self._names = None if names is None else tuple(names)
        declared = None
        if primary is not None or secondary is not None or bounds is not None:
            declared = _declare(primary, secondary, bounds)
        if graph is not None or (type(options) is not list and type(options) is not dict):
            if isinstance(options, (str, os.PathLike)):
                if not (declared is costs is names is colour_separator is None):
                    raise TypeError("a file states its own items, costs and names")
                self._load(*_native.read(readable(options, takes_folder=True), None, (graph, False, None)))
                return
            if graph is not None or is_graph(options):
                options, items, costs = pose(options, graph, costs)
                declared = dict.fromkeys(items, (1, 1)) | (declared or {})
            elif is_matrix(options):
                self._take_matrix(options, declared or {}, primary is not None, costs)
                return
        if not isinstance(options, list) and hasattr(options, "keys"):
            keyed: Any = options
            if names is None:
                self._names = tuple(keyed.keys())
            options = keyed.values() if callable(keyed.values) else keyed
        self._core, self._items, self._colours = _native.from_options(
            options,
            self._names,
            declared,
            primary is not None,
            None if costs is None else self._costs_in_order(costs),
            colour_separator,
        )
        if names is not None:
            self._check_names()

    def _take_matrix(self, table: object, declared: dict[Any, Times], is_closed: bool, costs: Any) -> None:
        matrix = compress(table)
        if self._names is None and matrix.row_names is not None:
            self._names = tuple(matrix.row_names)
        items = matrix.column_names or range(matrix.width)
        if declared and (strays := declared.keys() - items):
            raise ValueError(f"item {strays.pop()!r} is not a column of the matrix")
        if is_closed and (strays := set(items) - declared.keys()):
            raise ValueError(f"item {strays.pop()!r} is not declared")
        kinds = [declared.get(item, (1, 1)) for item in items]
        costs = None if costs is None else self._costs_in_order(costs)
        self._core = _native.from_arrays(matrix.starts, matrix.columns, self._names, kinds, costs)
        self._items = items
        self._colours = ()
        self._check_names()

    def _check_names(self) -> None:
        if self._names is not None and len(self._names) != self._core.size[0]:
            raise ValueError(f"there are {len(self._names)} names for {self._core.size[0]} options")

    def _costs_in_order(self, costs: Any) -> Iterator[object]:
        if hasattr(costs, "keys"):
            try:
                costs = [costs[name] for name in (range(len(costs)) if self._names is None else self._names)]
            except KeyError as error:
                raise ValueError(f"option {error} has no cost") from None
        listed = list(costs)
        self._has_floats = has_floats(listed)
        return iter(listed)

    def _load(self, core: _native.Core, notes: Iterable[str] = ()) -> Problem:
        """Takes a problem that has its own names."""
        self._core = core
        self._names = core.option_names()
        self._items = None
        self._colours = ()
        self._numbers = None
        self._has_floats = False
        for note in notes:
            warnings.warn(note, stacklevel=3)
        return self

    @classmethod
    def _of(cls, core: _native.Core) -> Problem:
        return cls.__new__(cls)._load(core)

    def __getstate__(self) -> tuple[Any, ...]:
        return self._core.write("json", False), self._names, self._items, self._colours, self._has_floats

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        text, self._names, self._items, self._colours, self._has_floats = state
        self._core = _native.parse(text, "json")[0]
        self._numbers = None

    def __repr__(self) -> str:
        return "<pavane.Problem of {} options, {} items and {} ones>".format(*self._core.size)

    @property
    def options(self) -> tuple[Any, ...]:
        """The options' names, or else their numbers."""
        return tuple(range(self._core.size[0])) if self._names is None else self._names

    @property
    def items(self) -> tuple[Any, ...]:
        """The items, declared ones first."""
        self._items = self._core.item_names() if self._items is None else tuple(self._items)
        return self._items

    def items_of(self, option: Any) -> list[Any]:
        """The items of an option."""
        items = self.items
        return [items[item] for item in self._core.items_of(*self._number([option])) if item < len(items)]

    def _number(self, options: Iterable[Any], *, takes_namesakes: bool = False) -> list[int]:
        if self._numbers is None:
            by_name: dict[Any, list[int]] = {}
            for place, name in enumerate(self.options):
                by_name.setdefault(name, []).append(place)
            self._numbers = by_name
        numbers = []
        for option in [options] if isinstance(options, str) and options in self._numbers else options:
            if option not in self._numbers:
                raise ValueError(f"there is no option {option!r}")
            if len(self._numbers[option]) > 1 and not takes_namesakes:
                raise ValueError(f"several options are named {option!r}")
            numbers += self._numbers[option]
        return numbers

    def _forced(self, search: Search) -> Forced:
        """Takes `include` and `exclude` out of the keywords."""
        if "include" not in search and "exclude" not in search:
            return None
        included = self._number(search.pop("include", ()))
        return included, self._number(search.pop("exclude", ()), takes_namesakes=True)

    def solve(self, *, proof: StrPath | None = None, **search: Unpack[Search]) -> list[Any] | None:
        """One solution, or `None` if there is none. A limit raises `LimitError`.

        Args:
            proof: A file for a proof of the verdict, which VeriPB checks against `dumps("opb")`.
        """
        return self._core.solve(self._names, self._forced(search) if search else None, search, proof)

    def explain(self, **search: Unpack[Search]) -> Explanation | None:
        """Why there is no solution, or `None` if there is one. A limit raises `LimitError`."""
        core = self._labelled()
        found = core.explain(self._forced(search), search)
        if found is None:
            return None
        (kind, modulus, numbers, weights), text = found
        # A part has more items than its whole, which confine it to its share.
        names = self.items + core.item_names()[len(self.items) :]
        items = [names[number] for number in numbers]
        weighed = None if weights is None else dict(zip(items, weights, strict=True))
        return Explanation(kind, items, weighed, modulus, text)

    def solutions(self, **search: Unpack[Search]) -> Iterator[list[Any]]:
        """Every solution, found as it is asked for.

        It works on the calling thread, in the same order on every run, unless `threads` asks for more. Those
        then work a little ahead, in no fixed order.
        """
        return self._core.solutions(self.options, None, self._forced(search), search)

    def count(
        self,
        *,
        enumerate: bool = False,
        distinct: bool = False,
        checkpoint: StrPath | None = None,
        checkpoint_every: float = 60,
        **search: Unpack[Search],
    ) -> int:
        """The number of solutions. A limit raises `LimitError`.

        Args:
            enumerate: Visit every solution, with no shortcuts.
            distinct: Count solutions that a symmetry of the problem maps to each other once.
            checkpoint: A file to save progress in, and to resume from if it exists.
            checkpoint_every: The seconds between saves.
        """
        if distinct:
            if enumerate or checkpoint is not None:
                raise ValueError("distinct goes with neither enumerate nor checkpoint")
            return self._core.count_distinct(self._forced(search), search)
        saving = _saving(checkpoint, checkpoint_every)
        return self._core.count(enumerate, saving, self._forced(search), search)

    def count_by_option(self, **search: Unpack[Search]) -> dict[Any, int]:
        """The number of solutions that hold each option."""
        counts = dict(
            zip(self.options, self._core.count_by_option(self._forced(search), search), strict=True)
        )
        if len(counts) < self._core.size[0]:
            raise ValueError("several options share a name, so a dict cannot hold their counts")
        return counts

    def count_by_cost(self, **search: Unpack[Search]) -> dict[Cost, int]:
        """Each total cost that occurs, ascending, with the number of solutions that have it."""
        counts: dict[Cost, int] = {}
        for text, count in self._core.count_by_cost(self._forced(search), search):
            # Costs that differ only past a float's digits make one key.
            cost = self._cost(text)
            counts[cost] = counts.get(cost, 0) + count
        return counts

    def sample(self, n: int = 1, **search: Unpack[Search]) -> list[list[Any]]:
        """`n` solutions, drawn uniformly and independently; none if there are none.

        They differ from call to call unless `seed` is given. A list that would pass the memory limit raises
        `LimitError`; `samples` holds none.
        """
        if 0 <= n <= _FEW_DRAWS:
            return self._core.sample(self._names, n, self._forced(search), seeded(search))
        limit = _native.Core.memory_limit({"memory_limit": search.get("memory_limit")})
        draws = self.samples(n, **search)
        first = next(draws, None)
        if first is None:
            return []
        if n * (sys.getsizeof(first) + _LIST_OVERHEAD) > limit:
            raise LimitError(f"stopped by the memory limit: {n} draws do not fit in a list; use `samples`")
        return [first, *draws]

    def samples(self, n: int, **search: Unpack[Search]) -> Iterator[list[Any]]:
        """As `sample`, but the draws are made as they are asked for, in bounded memory."""
        if not 0 <= n < 2**64:
            raise ValueError(f"n must be a whole number from 0, not {n}")
        return self._core.samples(self.options, n, self._forced(search), seeded(search))

    def estimate(self, **search: Unpack[Search]) -> Estimate:
        """A quick guess at the number of solutions, and at the time to visit them on one thread."""
        return Estimate(*self._core.estimate(self._forced(search), search))

    def optimize(
        self,
        *,
        maximize: bool = False,
        packing: bool = False,
        best: int | None = None,
        at_most: Cost | str | None = None,
        proof: StrPath | None = None,
        checkpoint: StrPath | None = None,
        checkpoint_every: float = 60,
        **search: Unpack[Search],
    ) -> Cheapest:
        """The cheapest solution, with the bound that proves it. A limit gives the best that was found.

        Args:
            maximize: Read costs as values, and find the most. Options need no primary item then.
            packing: With `maximize`, let items stay uncovered.
            best: Find this many of the best.
            at_most: Leave out whatever costs more. Without `best`, end at the first solution.
            proof: As for `solve`. With it, a limit raises `LimitError`, whose `partial` is what was found.
            checkpoint: As for `count`.
        """
        question = wanted(None, best, at_most, maximize=maximize, packing=packing)
        return self._cheapest(question, proof, _saving(checkpoint, checkpoint_every), search)

    def cover(
        self,
        *,
        budget: Cost | str | None = None,
        reach: Cost | str | None = None,
        weights: Weights | None = None,
        demand: int = 1,
        best: int | None = None,
        at_most: Cost | str | None = None,
        proof: StrPath | None = None,
        checkpoint: StrPath | None = None,
        checkpoint_every: float = 60,
        **search: Unpack[Search],
    ) -> Cheapest:
        """As `optimize`, with overlaps allowed: each item at least `demand` times, within its range.

        Args:
            budget: Cover the most weight within this cost.
            reach: Cover at least this share of the weight: `0.95` or `"95%"`.
            weights: A dict from items to their weights, or a CSV file of `item,weight`. Others weigh 1.
        """
        question = wanted(demand, best, at_most, budget=budget, reach=reach, weights=self._weights(weights))
        return self._cheapest(question, proof, _saving(checkpoint, checkpoint_every), search)

    def curve(
        self,
        *,
        budget: Cost | str | None = None,
        weights: Weights | None = None,
        demand: int = 1,
        steps: int = 100,
        checkpoint: StrPath | None = None,
        checkpoint_every: float = 60,
        **search: Unpack[Search],
    ) -> Curve:
        """The weight that each budget buys, up to `budget`; at round budgets if it has more `steps`."""
        if not 1 <= steps <= _MOST_STEPS:
            raise ValueError(f"steps must be from 1 to {_MOST_STEPS}, not {steps}")
        listed = self._weights(weights)
        question = wanted(demand, steps) | {"budget": budget, "weights": listed}
        saving = _saving(checkpoint, checkpoint_every)
        drawn, svg, failure = self._core.curve(self._names, question, saving, self._forced(search), search)
        found, status, total, is_whole = drawn
        weight = partial(number, is_float=has_floats(listed or []))
        rows = [Step(self._cost(at), weight(got), weight(most), options) for at, got, most, options in found]
        curve = Curve(status, rows, weight(total), is_whole, svg)
        if failure is not None:
            raise SaveError(failure, curve)
        return curve

    def optima(
        self,
        *,
        maximize: bool = False,
        packing: bool = False,
        at_most: Cost | str | None = None,
        **search: Unpack[Search],
    ) -> Iterator[list[Any]]:
        """Every best solution, or every solution that costs `at_most`, in no order."""
        question = wanted(None, 1, at_most, maximize=maximize, packing=packing)
        return self._core.solutions(self.options, question, self._forced(search), search)

    def covers(
        self,
        *,
        budget: Cost | str | None = None,
        reach: Cost | str | None = None,
        weights: Weights | None = None,
        demand: int = 1,
        at_most: Cost | str | None = None,
        **search: Unpack[Search],
    ) -> Iterator[list[Any]]:
        """As `optima`, for covers with no spare option."""
        question = wanted(demand, 1, at_most, budget=budget, reach=reach, weights=self._weights(weights))
        return self._core.solutions(self.options, question, self._forced(search), search)

    def _weights(self, weights: Weights | None) -> list[object] | None:
        """In the order of the items, and then of the names that are no item."""
        if weights is None:
            return None
        known: list[object]
        unknown: dict[Any, object]
        items = self.items[: self._core.own_items]
        if isinstance(weights, (str, os.PathLike)):
            texts, others = self._labelled().read_weights(readable(weights))
            known, unknown = list(texts[: len(items)]), dict(others)
        elif hasattr(weights, "keys"):
            unknown = dict(weights)
            known = [unknown.pop(item, 1) for item in items]
        else:
            raise TypeError("weights are a dict from items to numbers, or the path of a CSV file")
        if unknown:
            more = f" and {len(unknown) - 1} more" if len(unknown) > 1 else ""
            message = f"no option has the weighted item {next(iter(unknown))!r}{more}: never covered"
            warnings.warn(message, stacklevel=3)
        return [*known, *unknown.values()]

    def _cheapest(
        self,
        question: _native.Wanted,
        proof: StrPath | None,
        saving: tuple[StrPath, float] | None,
        search: Search,
    ) -> Cheapest:
        if proof is not None:
            if saving is not None or question["best"] is not None:
                raise ValueError("proof goes with neither best nor checkpoint")
            found, stop = self._core.cheapest_with_proof(
                self._names, question, proof, self._forced(search), search
            )
            if stop is not None:
                raise LimitError(f"{stop}: no proof was written", self._report(found, question))
            return self._report(found, question)
        found, failure = self._core.cheapest(self._names, question, saving, self._forced(search), search)
        if failure is not None:
            raise SaveError(failure, self._report(found, question))
        return self._report(found, question)

    def _report(self, found: _native.Found, question: _native.Wanted) -> Cheapest:
        listed, bound, status = found
        weights = question["weights"]
        weight = partial(number, is_float=isinstance(weights, list) and has_floats(weights))
        seeks_weight = question["budget"] is not None
        solutions: list[Priced] = []
        for cost, covered, options in listed:
            if covered is None:
                solutions.append(Priced(self._cost(cost), options))
                continue
            cover = PartialCover(self._cost(cost), options)
            cover.covered = weight(covered)
            cover.score = cover.covered if seeks_weight else cover.cost
            solutions.append(cover)
        if bound is None:
            return Cheapest(status, solutions, None)
        return Cheapest(status, solutions, weight(bound) if seeks_weight else self._cost(bound))

    def _cost(self, text: str) -> Cost:
        return number(text, is_float=self._has_floats)

    def starved_item(self, *, demand: int | None = None) -> Any:
        """An item that too few options hold, which rules out any solution; or else `None`."""
        item = self._core.starved_item(demand)
        return self.items[item] if item is not None and item < len(self.items) else None

    def check(
        self,
        solution: Iterable[Any],
        *,
        cover: bool = False,
        maximize: bool = False,
        packing: bool = False,
        budget: Cost | str | None = None,
        reach: Cost | str | None = None,
        weights: Weights | None = None,
    ) -> None:
        """Raises `ValueError`, naming the first fault, unless these options are a solution.

        With `cover` they must be a cover. The other keywords are those of `optimize` and `cover`.
        """
        numbers = self._number(solution)
        listed = self._weights(weights)
        question = wanted(
            1 if cover else None,
            maximize=maximize,
            packing=packing,
            budget=budget,
            reach=reach,
            weights=listed,
        )
        if self._core.check(numbers, question) is not None:
            raise ValueError(self._labelled(numbered=True).check(numbers, question))

    def _labelled(self, *, numbered: bool = False) -> _native.Core:
        """The native problem, with names made from the caller's values."""
        options = self.options if numbered else self._names or ()
        return self._core.labelled(
            *([*map(str, values)] for values in (options, self._items or (), self._colours))
        )

    def dumps(
        self,
        format: Literal["dlx", "matrix", "json", "cnf", "lp", "opb"] = "dlx",
        *,
        cover: bool = False,
        demand: int | None = None,
        maximize: bool = False,
        packing: bool = False,
        budget: Cost | str | None = None,
        reach: Cost | str | None = None,
        weights: Weights | None = None,
        include: Iterable[Any] = (),
        exclude: Iterable[Any] = (),
    ) -> str:
        """The problem as the text of a file; with `cover`, the question that `cover` asks.

        The other keywords are those of `optimize` and `cover`. They go with `opb`, the model of a proof.
        """
        listed = self._weights(weights)
        forced = self._forced({"include": include, "exclude": exclude})
        if demand is not None and not cover and budget is None and reach is None:
            raise ValueError("demand goes with cover")
        plain = 1 if cover else None
        question = wanted(
            plain if demand is None else demand,
            maximize=maximize,
            packing=packing,
            budget=budget,
            reach=reach,
            weights=listed,
        )
        if format.lower() == "opb":
            return self._core.write_model(question, forced)
        if question != wanted(plain) or forced != ([], []):
            raise ValueError(f"{format} takes no keyword but cover; opb takes them all")
        return self._labelled().write(format, cover)

    def trace(self, *, cover: bool = False, steps: int = 2000, title: str = "a problem") -> Trace:
        """A page that steps through Dancing Links on this problem, or through a search for a cover."""
        return Trace(self._labelled(numbered=True).trace(cover, steps, title))

    def split(self, parts: int, *, cover: bool = False, **settings: Unpack[Settings]) -> list[Problem]:
        """Problems of about equal work that share out the solutions, and the covers, under the same names.

        With `cover`, it is the work of `cover` that is evened out.
        """
        problems = []
        for description in self._core.split(parts, cover, settings):
            part = Problem._of(self._core.part(description))
            part._names = self._names
            part._items = self.items
            part._colours = self._colours
            part._has_floats = self._has_floats
            problems.append(part)
        return problems


def _declare(
    primary: Iterable[Hashable] | None, secondary: Iterable[Hashable] | None, bounds: Bounds | None
) -> dict[Any, Times]:
    declared: dict[Any, Times] = dict.fromkeys(() if primary is None else primary, (1, 1))
    declared.update((item, _times(item, times)) for item, times in (bounds or {}).items())
    for item in () if secondary is None else secondary:
        if declared.setdefault(item, None) is not None:
            raise ValueError(f"item {item!r} is declared both primary and secondary")
    return declared


def _times(item: object, times: Any) -> Times:
    if isinstance(times, range) and times.step == 1:
        times = times.start, times.stop - 1
    least, most = times if isinstance(times, (tuple, list)) and len(times) == 2 else (times, times)
    if not all(hasattr(n, "__index__") and 0 <= n < 2**32 for n in (least, 0 if most is None else most)):
        raise ValueError(f"item {item!r}: bounds are a whole number from 0, or two of them, not {times!r}")
    return least, most


def _saving(checkpoint: StrPath | None, every: float) -> tuple[StrPath, float] | None:
    return None if checkpoint is None else (checkpoint, every)
