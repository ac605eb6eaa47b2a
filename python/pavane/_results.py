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
    """`optimize`, `cover` or `curve` ended because its checkpoint could not be saved."""

    def __init__(self, message: str, partial: Any = None) -> None:
        super().__init__(message)
        self.partial = partial
        """The `Cheapest` or the `Curve`, with the best that is known so far."""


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


class PartialCover(Priced):
    """A solution for a budget or a reach."""

    covered: Cost
    """The weight that it covers."""
    score: Cost
    """What was sought: `covered` within a budget, and `cost` for a reach."""

    def __repr__(self) -> str:
        return f"PartialCover(cost={self.cost!r}, covered={self.covered!r}, options={self.options!r})"


class Cheapest(NamedTuple):
    """What `optimize` or `cover` found and proved. It is true if there is a solution."""

    status: Literal["optimal", "found", "limit", "none"]
    """`found` answers `at_most` with a solution that may not be the cheapest. After `limit`, anything may
    still exist as far as `bound`. `none` is a proof."""
    solutions: list[Priced]
    """The best first."""
    bound: Cost | None
    """No solution costs less; with `maximize` or `budget`, none has more. `None` if there is none."""

    @property
    def options(self) -> list[Any] | None:
        """The best solution found."""
        return self.solutions[0].options if self else None

    @property
    def cost(self) -> Cost | None:
        """Its cost."""
        return self.solutions[0].cost if self else None

    @property
    def covered(self) -> Cost | None:
        """The weight that it covers, for a budget or a reach."""
        return getattr(self.solutions[0], "covered", None) if self else None

    @property
    def gap(self) -> float | None:
        """The distance from what was found to the bound, as a share of the greater, from 0 to 1."""
        if self.cost is None or self.bound is None:
            return None
        ends = float(getattr(self.solutions[0], "score", self.cost)), float(self.bound)
        return 1 - min(ends) / max(ends) if max(ends) else 0.0

    def __bool__(self) -> bool:
        return bool(self.solutions)

    def __repr__(self) -> str:
        names = "status", "cost", *(() if self.covered is None else ("covered",)), "bound", "options"
        fields = ", ".join(f"{name}={getattr(self, name)!r}" for name in names)
        return f"Cheapest({fields})"


class Step(NamedTuple):
    """What one budget buys."""

    budget: Cost
    covered: Cost
    bound: Cost
    """It buys no more. Unless a limit ended the search, this is `covered`."""
    options: list[Any]


class Curve(NamedTuple):
    """The weight that each budget buys. A notebook shows its plot."""

    status: Literal["optimal", "found", "limit", "none"]
    steps: list[Step]
    """By rising budget."""
    total: Cost
    """The weight of all items."""
    every_step: bool
    """Whether a budget between two steps buys what the lower one does."""
    svg: str

    def save(self, path: StrPath) -> None:
        """Writes the plot to a file, as SVG."""
        _native.save(path, self.svg)

    def _repr_svg_(self) -> str:
        return self.svg

    def __repr__(self) -> str:
        return f"Curve(status={self.status!r}, {len(self.steps)} steps, total={self.total!r})"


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
