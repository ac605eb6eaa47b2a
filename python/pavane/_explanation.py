"""Why a problem has no solution."""

from __future__ import annotations

from typing import Any, Literal, NamedTuple


class Explanation(NamedTuple):
    """Why there is no solution. An option weighs the sum of its uncoloured items' weights."""

    kind: Literal["modulo", "shortage", "conflict"]
    """`modulo`: every option weighs a multiple of `modulus`, but the items to be covered do not.

    `shortage`: the items to be covered weigh more than all options of positive weight together.

    `conflict`: `items` cannot all be covered, even if no other need be.
    """
    items: list[Any]
    weights: dict[Any, int] | None
    """For each of `items`, except in a conflict. All others weigh 0."""
    modulus: int | None
    text: str
    """What `pavane solve --explain` prints, and `pavane check` verifies."""

    def __str__(self) -> str:
        return self.text
