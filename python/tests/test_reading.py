"""Graphs, and the choices of `read` and `parse`."""

from collections.abc import Callable
from decimal import Decimal
from itertools import combinations
from pathlib import Path
from typing import Any

import networkx as nx
import pytest

import pavane


def fewest(graph: nx.Graph, is_enough: Callable[[set[Any]], bool]) -> int:
    sizes = range(len(graph) + 1)
    return next(size for size in sizes if any(is_enough(set(some)) for some in combinations(graph, size)))


@pytest.mark.filterwarnings("ignore:.*no primary item")
@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
@pytest.mark.parametrize("seed", range(8))
def test_graphs_agree_with_brute_force(kind: type[nx.Graph], seed: int, tmp_path: Path) -> None:
    graph = kind(nx.gnp_random_graph(9, 0.2, seed, directed=True))
    graph.add_edges_from([(0, 0), (1, 2), (1, 2), (2, 1)])
    graph.add_node("alone")
    tests = {
        "dominating-set": lambda some: nx.is_dominating_set(graph, some),
        "vertex-cover": lambda some: all(u in some or v in some for u, v in graph.edges()),
    }
    path = tmp_path / "graph.txt"
    path.write_text("\n".join([*nx.generate_edgelist(graph), *map(str, graph)]))
    for question, is_enough in tests.items():
        found = pavane.Problem(graph, graph=question).cover()
        assert is_enough(set(found.options))
        assert found.cost == fewest(graph, is_enough)
        if not graph.is_directed() or question == "vertex-cover":
            assert pavane.read(path, graph=question).cover().cost == found.cost


def test_nodes_cost_what_an_attribute_says() -> None:
    star = nx.star_graph(["hub", (0, 1), (0, 2)])
    nx.set_node_attributes(star, {"hub": 5, (0, 1): 1, (0, 2): 2}, "weight")
    problem = pavane.Problem(star, graph="vertex-cover", costs="weight")
    assert problem.items == (("hub", (0, 1)), ("hub", (0, 2)))
    assert problem.cover().options == [(0, 1), (0, 2)]
    with pytest.warns(UserWarning, match="costs='weight'") as caught:
        assert pavane.Problem(star, graph="vertex-cover").cover().options == ["hub"]
    assert caught[0].filename == __file__
    with pytest.raises(ValueError, match="node 'hub' has no attribute 'rent'"):
        pavane.Problem(star, graph="vertex-cover", costs="rent")


def test_a_graph_needs_its_question() -> None:
    with pytest.raises(ValueError, match='graph="dominating-set"'):
        pavane.Problem(nx.grid_2d_graph(2, 2))
    with pytest.raises(ValueError, match='graph="dominating-set"'):
        pavane.parse("p edge 2 1\ne 1 2\n")
    with pytest.raises(TypeError, match="not with dict"):
        pavane.Problem({"a": ["b"]}, graph="vertex-cover")


def test_costs_come_from_a_file_a_dict_or_a_list(tmp_path: Path) -> None:
    text = '{"p": [1, 2], "q": [1], "r": [2]}'
    table = tmp_path / "costs.csv"
    table.write_text("option,cost\nr,0.5\nq,1\np,2\n")
    for costs in table, str(table), {"r": "0.5", "q": 1, "p": 2}, [2, 1, Decimal("0.5")]:
        found = pavane.parse(text, costs=costs).cover()
        assert (found.cost, found.options) == (Decimal("1.5"), ["q", "r"])
    with pytest.raises(ValueError, match="there are 4 costs for 3 options"):
        pavane.parse(text, costs=[1, 2, 3, 4])
    with pytest.raises(FileNotFoundError):
        pavane.parse(text, costs=tmp_path / "missing.csv")


def test_transposing_finds_a_hitting_set() -> None:
    assert pavane.parse("a b\nb c\nb d\n", "lines", transpose=True).cover().options == ["b"]


def test_a_folder_is_traces(tmp_path: Path) -> None:
    (tmp_path / "short").write_text("000001:1\n")
    (tmp_path / "long").write_text("000001:1\n000002:4\n")
    assert pavane.read(tmp_path).cover().options == pavane.Problem(tmp_path).cover().options == ["long"]
