"""The covering problems that a NetworkX graph poses. NetworkX itself is never imported."""

from __future__ import annotations

import warnings
from collections.abc import Hashable
from typing import Any, Literal, NamedTuple

Question = Literal["dominating-set", "vertex-cover"]


class Posed(NamedTuple):
    """Each node's items, every item, and each node's cost if they have any."""

    options: dict[Any, list[Hashable]]
    items: list[Hashable]
    costs: Any


def is_graph(value: object) -> bool:
    return hasattr(value, "adj") and hasattr(value, "nodes") and hasattr(value, "is_directed")


def pose(graph: Any, question: Question | None, costs: Any) -> Posed:
    """`costs` may name an attribute of the nodes."""
    if not is_graph(graph):
        raise TypeError(f"graph= goes with a NetworkX graph or a file, not with {type(graph).__name__}")
    if question == "dominating-set":
        # In a directed graph, `adj` holds the successors.
        options = {node: list(dict.fromkeys([node, *graph.adj[node]])) for node in graph.nodes}
        return Posed(options, list(options), _node_costs(graph, costs))
    if question == "vertex-cover":
        return Posed(*_edges_by_node(graph), _node_costs(graph, costs))
    raise ValueError(f'a graph needs graph="dominating-set" or graph="vertex-cover", not {question!r}')


def _edges_by_node(graph: Any) -> tuple[dict[Any, list[Hashable]], list[Hashable]]:
    """Parallel and opposite edges are one item."""
    options: dict[Any, list[Hashable]] = {node: [] for node in graph.nodes}
    edges: dict[Hashable, None] = {}
    for node in options:
        for other in graph.adj[node]:
            if (other, node) not in edges:
                edge = node, other
                edges[edge] = None
                for end in dict.fromkeys(edge):
                    options[end].append(edge)
    return options, list(edges)


def _node_costs(graph: Any, costs: Any) -> Any:
    if isinstance(costs, str):
        for node, attributes in graph.nodes.items():
            if costs not in attributes:
                raise ValueError(f"node {node!r} has no attribute {costs!r}")
        return [attributes[costs] for attributes in graph.nodes.values()]
    if costs is None:
        for name in "weight", "cost":
            if any(name in attributes for attributes in graph.nodes.values()):
                message = f"each node costs 1; costs={name!r} would use the nodes' attribute"
                warnings.warn(message, stacklevel=4)
                break
    return costs
