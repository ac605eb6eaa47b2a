"""What searches give back."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from . import _native

if TYPE_CHECKING:
    from decimal import Decimal

    from _typeshed import StrPath

    Cost = int | float | Decimal


class LimitError(Exception):
    """A time or memory limit ended a search before it had the answer."""

    def __init__(self, message: str, partial: Any = None) -> None:
        super().__init__(message)
        self.partial = partial
        """What it had found, such as the count so far. This proves nothing about the rest."""


class SaveError(ValueError):
    """`optimize` or `cover` ended because its checkpoint could not be saved."""

    def __init__(self, message: str, partial: Any = None) -> None:
        super().__init__(message)
        self.partial = partial
        """The `Cheapest` with the best solutions and the bound so far."""


class Progress(NamedTuple):
    """How far a search has come."""

    seconds: float
    nodes: int
    solutions: int
    fraction: float | None
    """An estimate of the share of the work that is done."""
    cost: float | None
    bound: float | None


class Estimate(NamedTuple):
    """Guesses, each with its standard error."""

    solutions: float
    solutions_error: float
    seconds: float
    seconds_error: float


class Priced(NamedTuple):
    """A solution and its cost."""

    cost: Cost
    options: list[Any]


class Cheapest(NamedTuple):
    """What `optimize` or `cover` found and proved. It is true if there is a solution."""

    status: Literal["optimal", "found", "limit", "none"]
    """`found` answers `at_most` with a solution that may not be the cheapest. After `limit`, anything may
    still exist down to `bound`. `none` is a proof."""
    solutions: list[Priced]
    """Cheapest first."""
    bound: Cost | None
    """No solution costs less. `None` where there is no solution."""

    @property
    def options(self) -> list[Any] | None:
        """The cheapest solution found."""
        return self.solutions[0].options if self else None

    @property
    def cost(self) -> Cost | None:
        """Its cost."""
        return self.solutions[0].cost if self else None

    @property
    def gap(self) -> float | None:
        """The share of the cost, from 0 to 1, that might still be saved."""
        if self.cost is None or self.bound is None:
            return None
        return 1 - float(self.bound) / float(self.cost) if self.cost else 0.0

    def __bool__(self) -> bool:
        return bool(self.solutions)

    def __repr__(self) -> str:
        fields = ", ".join(
            f"{name}={getattr(self, name)!r}" for name in ("status", "cost", "bound", "options")
        )
        return f"Cheapest({fields})"


class Trace:
    """A web page that steps through a search. A notebook shows it in place."""

    def __init__(self, html: str) -> None:
        self.html = html

    def save(self, path: StrPath) -> None:
        """Writes the page to a file."""
        _native.save(path, self.html)

    def _repr_html_(self) -> str:
        from html import escape

        style = "width: 100%; height: 760px; border: 0"
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{escape(self.html)}"></iframe>'
