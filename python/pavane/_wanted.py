"""Turns the keywords of a question into what the native optimiser takes."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from decimal import Decimal

    from ._native import Wanted
    from ._results import Cost


def wanted(
    demand: int | None = None,
    best: int | None = None,
    at_most: Cost | str | None = None,
    *,
    maximize: bool = False,
    packing: bool = False,
    budget: Cost | str | None = None,
    reach: Cost | str | None = None,
    weights: list[object] | None = None,
) -> Wanted:
    """`demand` is `None` where overlaps are not allowed."""
    for name, count in ("demand", demand), ("best", best):
        if count is not None and count < 1:
            raise ValueError(f"{name} must be at least 1, not {count}")
    if packing and not maximize:
        raise ValueError("packing goes with maximize")
    if maximize + (at_most is not None) + (budget is not None) + (reach is not None) > 1:
        raise ValueError("give only one of maximize, at_most, budget and reach")
    if maximize and demand is not None:
        raise ValueError("give only one of cover and maximize")
    if weights is not None and budget is None and reach is None:
        raise ValueError("weights go with budget or reach")
    return {
        "demand": demand,
        "best": best,
        "at_most": at_most,
        "maximize": maximize,
        "packing": packing,
        "budget": budget,
        "reach": reach if reach is None or isinstance(reach, str) else _percentage(reach),
        "weights": weights,
    }


def _percentage(share: Cost) -> str:
    if not 0 <= share <= 1:
        raise ValueError(f'reach is a share from 0 to 1, or a percentage such as "95%", not {share}')
    # By its digits, since 0.07 * 100 is above 7.
    return f"{_decimal(str(abs(share))).scaleb(2):f}%"


def _decimal(text: str) -> Decimal:
    # Imported late, since most programs never need it.
    from decimal import Decimal

    return Decimal(text)


def number(text: str, *, is_float: bool) -> Cost:
    """A cost or a weight, of the kind that the caller gave."""
    if is_float:
        return float(text)
    return _decimal(text) if "." in text else int(text)


def has_floats(numbers: list[object]) -> bool:
    """Whether any is a float, of Python's or NumPy's."""
    return any(issubclass(kind, float) or "float" in kind.__name__ for kind in set(map(type, numbers)))
