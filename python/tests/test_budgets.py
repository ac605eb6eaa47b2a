import itertools
import pickle
import random
from decimal import Decimal

import pytest

import pavane

SITES = {"north": "ab", "south": "bc", "west": "a", "east": "d"}
COSTS = {"north": 2, "south": Decimal("2.5"), "west": 1, "east": 3}
PEOPLE = {"a": 10, "b": 0, "c": 4.5, "d": 20}


def sites():
    return pavane.Problem(SITES, costs=COSTS)


def test_a_budget_gives_the_weight_covered_and_an_upper_bound():
    found = sites().cover(budget=4.9, weights=PEOPLE)
    assert (found.status, found.options, found.cost) == ("optimal", ["west", "east"], 4)
    assert (found.covered, found.bound, found.gap) == (30.0, 30.0, 0.0)
    assert pickle.loads(pickle.dumps(found)).covered == 30
    assert sites().cover(budget=0).options == []
    assert sites().cover().covered is None


def test_a_reach_is_a_share_by_its_digits():
    problem = pavane.Problem([[item] for item in range(100)])
    assert [problem.cover(reach=share).cost for share in (0.07, "7%", 0, 1)] == [7, 7, 0, 100]
    with pytest.raises(ValueError, match="from 0 to 1"):
        problem.cover(reach=95)


def test_weights_come_from_a_file_too(tmp_path):
    path = tmp_path / "people.csv"
    path.write_text("town,people\na,10\nnowhere,87\n")
    for weights in path, {"a": 10, "nowhere": 87}:
        with pytest.warns(UserWarning, match="nowhere"):
            assert sites().cover(reach=0.13, weights=weights).covered == 13
        with pytest.warns(UserWarning, match="nowhere"):
            assert sites().cover(reach=0.14, weights=weights).status == "none"


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"budget": 1, "reach": 0.5}, "only one of"),
        ({"weights": PEOPLE}, "weights go with"),
        ({"budget": 1, "weights": {"a": -1}}, "not a weight"),
        ({"budget": -1}, "not a cost"),
    ],
)
def test_a_doubtful_question_is_refused(keywords, cause):
    with pytest.raises(ValueError, match=cause):
        sites().cover(**keywords)


def test_an_auction_matches_brute_force():
    rng = random.Random(1)
    for _ in range(30):
        bids = [rng.sample(range(7), rng.randint(1, 3)) for _ in range(9)]
        values = [rng.randint(0, 20) for _ in bids]
        sets = (chosen for size in range(8) for chosen in itertools.combinations(range(9), size))
        goods = {chosen: [good for bid in chosen for good in bids[bid]] for chosen in sets}
        most = max(sum(values[bid] for bid in s) for s, sold in goods.items() if len(set(sold)) == len(sold))
        auction = pavane.Problem(bids, secondary=range(7), costs=values)
        found = auction.optimize(maximize=True)
        assert (found.cost, found.bound) == (most, most)
        assert pavane.Problem(bids, costs=values).optimize(maximize=True, packing=True).cost == most
        assert found.options in list(auction.optima(maximize=True))
        auction.check(found.options, maximize=True)


def test_check_holds_options_to_a_budget():
    sites().check(["north"], budget=2)
    with pytest.raises(ValueError, match="the budget is 1"):
        sites().check(["north"], budget=1)


def test_check_asks_one_question():
    with pytest.raises(ValueError, match="only one of cover and maximize"):
        sites().check(["north"], cover=True, maximize=True)


def test_a_curve_has_steps_and_a_plot(tmp_path):
    curve = sites().curve(checkpoint=tmp_path / "saved")
    steps = [(step.budget, step.covered) for step in curve.steps]
    assert steps == [(0, 0), (1, 1), (2, 2), (Decimal("3.5"), 3), (Decimal("6.5"), 4)]
    assert (curve.status, curve.total, curve.every_step) == ("optimal", 4, True)
    curve.save(tmp_path / "curve.svg")
    assert (tmp_path / "curve.svg").read_text().startswith("<svg")
