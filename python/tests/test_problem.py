import gc
import gzip
import itertools
import pickle
import random
import shutil
import subprocess
import sys
import weakref
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

import pytest
from models import QUEENS, TEXTBOOK, queens

import pavane
from pavane import Problem


def test_counts_by_cost_have_costs_of_the_kind_given():
    options = {"a": "a", "b": "b", "c": "c", "ab": "ab", "bc": "bc"}
    options = {name: list(items) for name, items in options.items()}
    assert list(pavane.Problem(options).count_by_cost().items()) == [(2, 2), (3, 1)]
    priced = pavane.Problem(options, costs=[1, 1, 0.25, 2, 3])
    assert priced.count_by_cost() == {2.25: 2, 4.0: 1}
    assert priced.count_by_cost(exclude=["ab"]) == {2.25: 1, 4.0: 1}
    assert pavane.Problem({"ab": ["a", "b"], "bc": ["b", "c"]}).count_by_cost() == {}


def test_the_textbook_problem() -> None:
    problem = Problem(TEXTBOOK)
    assert problem.solve() == problem.solve() == ["B", "D", "F"]
    assert list(problem.solutions()) == [["B", "D", "F"]]
    assert problem.count() == 1
    assert problem.items_of("B") == [1, 4]


@pytest.mark.parametrize("container", [list, tuple, set, frozenset, iter])
def test_options_may_be_any_collections(container: Any) -> None:
    assert Problem(container(items) for items in TEXTBOOK.values()).solve() == [1, 3, 5]


def test_names_come_back_as_the_same_objects() -> None:
    name = ["not", "hashable"]
    assert Problem([[None, (1, 2), frozenset()]], names=[name]).solve()[0] is name


def test_edge_cases() -> None:
    assert list(Problem([]).solutions()) == [[]]
    assert Problem([["x"]]).solve() == [0]
    lacking = Problem([["x"]], primary=["x", "y"])
    assert (lacking.solve(), lacking.count(), lacking.starved_item()) == (None, 0, "y")
    assert (lacking.cover().status, bool(lacking.cover())) == ("none", False)


def test_a_count_passes_64_bits() -> None:
    assert Problem([[item] for item in range(65)] * 2).count(time_limit=20) == 2**65


def test_symmetry_samples_and_estimates() -> None:
    problem = queens(8)
    assert problem.count(distinct=True) == 12
    assert problem.sample(20, seed=1) == problem.sample(20, seed=1) != problem.sample(20)
    assert problem.estimate().solutions == pytest.approx(92, rel=0.5)


def test_colours_and_bounds() -> None:
    words = [text.split() for text in ["A B X:0 Y:0", "A C X:1 Y:1", "C X:0", "B X:1", "C Y:1"]]
    dicts = [{word[0]: word[2:] or None for word in option} for option in words]
    for bounds in (2, 3), range(2, 4):
        declared: dict[str, Any] = {"secondary": "XY", "bounds": {"C": bounds}}
        assert list(Problem(words, colour_separator=":", **declared).solutions()) == [[1, 3, 4]]
        assert list(Problem(dicts, **declared).solutions()) == [[1, 3, 4]]


@pytest.mark.parametrize("seed", range(60))
def test_every_question_agrees_with_brute_force(seed: int) -> None:
    rng = random.Random(seed)
    options = {name: rng.sample(range(5), rng.randint(1, 3)) for name in "abcdefghi"}
    costs = {name: rng.randint(0, 4) for name in options}
    problem = Problem(options, primary=range(5), costs=costs)
    subsets = [list(chosen) for size in range(6) for chosen in itertools.combinations(options, size)]
    counts = [Counter(item for name in chosen for item in options[name]) for chosen in subsets]
    covers = [chosen for chosen, count in zip(subsets, counts, strict=True) if len(count) == 5]
    exact = sorted(chosen for chosen in covers if sum(len(options[name]) for name in chosen) == 5)

    def cost(chosen: list[str]) -> int:
        return sum(costs[name] for name in chosen)

    assert sorted(problem.solutions()) == sorted(problem.solutions(threads=2)) == exact
    assert problem.count() == problem.count(enumerate=True) == len(exact)
    assert problem.count_by_option() == {name: sum(name in found for found in exact) for name in options}
    assert {tuple(found) for found in problem.sample(500, seed=seed)} == set(map(tuple, exact))
    assert problem.count(include=["a"], exclude=["b"]) == sum("a" in s and "b" not in s for s in exact)
    assert sorted(found for part in problem.split(3) for found in part.solutions()) == exact
    assert [found.cost for found in problem.optimize(best=3).solutions] == sorted(map(cost, exact))[:3]
    assert sorted(problem.optima()) == [s for s in exact if cost(s) == min(map(cost, exact))]
    assert problem.cover().cost == min(map(cost, covers), default=None)
    assert bool(problem.cover(at_most=3)) == any(cost(cover) <= 3 for cover in covers)
    minimal = [cover for cover in covers if not any(set(other) < set(cover) for other in covers)]
    assert sorted(problem.covers(at_most=5)) == sorted(cover for cover in minimal if cost(cover) <= 5)


@pytest.mark.parametrize(
    ("costs", "total"),
    [
        ([0.1, 0.2], 0.3),
        (["0.1", Decimal("0.2")], Decimal("0.3")),
        ([10**30, 1], 10**30 + 1),
        ([-0.0, 1], 1.0),
    ],
)
def test_costs_are_exact_and_keep_their_type(costs: Any, total: Any) -> None:
    found = Problem(["a", "b"], costs=costs).optimize()
    assert (found.status, found.cost, found.bound, found.gap) == ("optimal", total, total, 0)
    assert type(found.cost) is type(total)


@pytest.mark.parametrize(
    ("options", "keywords", "error", "message"),
    [
        ({"A": ["x", "x"]}, {}, ValueError, "option 'A': item `x` is in this option twice"),
        ([["x"], 5], {}, TypeError, "option 1: .*not iterable"),
        ([[["x"]]], {}, TypeError, "option 0: .*unhashable"),
        (7, {}, TypeError, "not iterable"),
        ([["x", "y"]], {"primary": "x"}, ValueError, "`y` is not declared"),
        ([{"x": "red"}], {}, ValueError, "only secondary items take a colour"),
        (["x"], {"primary": "x", "secondary": "x"}, ValueError, "both primary and secondary"),
        (["x"], {"bounds": {"x": (3, 2)}}, ValueError, "item 'x': the lower bound 3"),
        (["x"], {"bounds": {"x": -1}}, ValueError, "whole number"),
        (["x"], {"costs": [-1]}, ValueError, "not a cost"),
        (["x"], {"costs": [float("nan")]}, ValueError, "not a cost"),
        (["x"], {"costs": [Fraction(1, 3)]}, ValueError, "not a cost"),
        (["x"], {"costs": []}, ValueError, "fewer costs"),
        (["x"], {"costs": [1, 2]}, ValueError, "more costs"),
        ({"A": "x"}, {"costs": {}}, ValueError, "option 'A' has no cost"),
        (["x"], {"names": "AB"}, ValueError, "2 names for 1 options"),
    ],
)
def test_bad_input_raises_ordinary_errors(options: Any, keywords: Any, error: Any, message: str) -> None:
    with pytest.raises(error, match=message):
        Problem(options, **keywords)


@pytest.mark.parametrize(
    ("keywords", "error"),
    [({"thread": 1}, TypeError), ({"threads": -1}, ValueError), ({"time_limit": -1}, ValueError),
     ({"engine": "warp"}, ValueError), ({"include": ["Z"]}, ValueError)],
)  # fmt: skip
def test_bad_keywords(keywords: Any, error: Any) -> None:
    with pytest.raises(error):
        Problem(TEXTBOOK).solve(**keywords)


def test_check_names_the_fault() -> None:
    problem = Problem({"A": "xy", "B": "y"})
    problem.check(["A"])
    problem.check(["A", "B"], cover=True)
    with pytest.raises(ValueError, match="item `y` is covered 2 times"):
        problem.check(["A", "B"])


def test_files(tmp_path: Path) -> None:
    path = tmp_path / "problem.dlx.gz"
    path.write_bytes(gzip.compress(Problem(TEXTBOOK).dumps().replace("\n", "\r\n").encode("utf-8-sig")))
    assert pavane.read(path).solve() == Problem(str(path)).solve() == [1, 3, 5]
    assert pavane.parse(Problem(TEXTBOOK).dumps("json")).solve() == ["B", "D", "F"]
    with pytest.raises(FileNotFoundError):
        pavane.read(tmp_path / "missing.dlx")
    with pytest.raises(ValueError, match="line 2"):
        pavane.parse("a b\na c\n", "dlx")
    with pytest.warns(UserWarning, match="never chosen"):
        pavane.parse("a | b\na\nb\n", "dlx")


def test_pickles_keep_everything() -> None:
    options = {(1, 2): {"a": None, 1: "red"}, "1": {"b": None, 1: "red", "1": None}, 1: ["a", "b"], None: []}
    problem = Problem(options, secondary=[1, "1"], bounds={"b": (1, None)}, costs=[0.5, 0.25, 2, 0])
    for original in problem, problem.split(2)[0], pavane.parse("A: x |0\nB: x |2\n"):
        copy = pickle.loads(pickle.dumps(original))
        assert (copy.options, copy.items) == (original.options, original.items)
        assert copy.optimize(best=9) == original.optimize(best=9)


def test_a_checkpoint_resumes_and_knows_its_problem(tmp_path: Path) -> None:
    problem, path = queens(13), tmp_path / "saved"
    while True:
        try:
            assert problem.count(enumerate=True, checkpoint=path, time_limit=0.01) == QUEENS[13]
            break
        except pavane.LimitError as stopped:
            assert stopped.partial <= QUEENS[13]
    with pytest.raises(ValueError, match="another problem"):
        queens(6).count(enumerate=True, checkpoint=path)


def test_a_failed_save_still_gives_the_best_cover(tmp_path: Path) -> None:
    folder = tmp_path / "gone"
    folder.mkdir()
    cells = [(x, y) for x in range(30) for y in range(30)]
    near = [[(x, y), (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)] for x, y in cells]
    problem = Problem([[(x % 30, y % 31) for x, y in option] for option in near])
    with pytest.raises(pavane.SaveError, match="cannot save") as failed:
        problem.cover(
            checkpoint=folder / "saved",
            checkpoint_every=0.01,
            progress=lambda _: shutil.rmtree(folder, ignore_errors=True),
        )
    assert failed.value.partial.status == "limit"
    assert failed.value.partial.bound <= failed.value.partial.solutions[0].cost


def test_a_cycle_through_an_iterator_is_collected() -> None:
    class Name:
        solutions: object

    name = Name()
    name.solutions = Problem({name: "x"}).solutions()
    reference = weakref.ref(name)
    del name
    gc.collect()
    assert reference() is None


def test_a_trace_keeps_names_as_text() -> None:
    trace = Problem({"</script><b>": "x"}).trace()
    assert "</script><b>" not in trace.html
    assert trace._repr_html_().count('"') == 6


def test_the_command_is_installed() -> None:
    command = [str(Path(sys.executable).with_name("pavane")), "solve", "--numbers"]
    assert subprocess.run(command, input=b"a b\na\nb\n", capture_output=True).stdout == b"1 2\n"
    assert subprocess.run(command, input=b"a b\na\n", capture_output=True).returncode == 1


def test_a_shared_name_never_stands_for_just_one_of_its_options() -> None:
    problem = pavane.Problem([[1], [1], [1]], names=["twin", "twin", "other"])
    assert list(problem.solutions(exclude=["twin"])) == [["other"]]
    assert problem.count(exclude="other") == 2
    with pytest.raises(ValueError, match="several options"):
        problem.solve(include=["twin"])
    with pytest.raises(ValueError, match="share a name"):
        problem.count_by_option()


def test_a_range_binds_in_a_cover() -> None:
    problem = pavane.Problem({"A": "vx", "B": "vy", "C": "y"}, bounds={"v": (0, 1)}, costs=[1, 1, 5])
    assert problem.cover().options == ["A", "C"]
    assert pavane.parse(problem.dumps("json", cover=True)).optimize().cost == 6
    with pytest.raises(ValueError, match="0 to 1 times"):
        problem.check(["A", "B"], cover=True)


@pytest.mark.parametrize("costs", [{"A": 1}, [1], [1, None], [1, float("nan")]])
def test_a_missing_cost_is_an_error(costs) -> None:
    with pytest.raises(ValueError, match="'B'"):
        pavane.Problem({"A": [1], "B": [1]}, costs=costs)
