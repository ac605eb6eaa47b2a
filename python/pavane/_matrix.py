"""Reads arrays, sparse matrices and data frames. NumPy is imported only when one is met."""

from __future__ import annotations

from typing import Any, NamedTuple


class Matrix(NamedTuple):
    """A 0/1 matrix in compressed rows of 32-bit numbers."""

    starts: bytes
    columns: bytes
    width: int
    row_names: Any = None
    column_names: Any = None


def is_matrix(value: object) -> bool:
    """Whether `value` is a table of numbers, and not a collection of options."""
    if getattr(value, "ndim", None) == 1 and getattr(value, "dtype", None) == "object":
        return False
    return hasattr(value, "__array__") or hasattr(value, "tocsr")


def compress(table: Any) -> Matrix:
    """Finds the ones, whatever the table's type, order or strides."""
    import numpy as np

    if hasattr(table, "columns") and hasattr(table, "to_numpy"):
        rows = list(table.index) if hasattr(table, "index") else None
        return compress(table.to_numpy())._replace(row_names=rows, column_names=list(table.columns))
    is_sparse = hasattr(table, "tocsr")
    table = table if is_sparse else np.asarray(table)
    if table.ndim != 2:
        raise ValueError(
            f"a matrix has a row for each option and a column for each item, not shape {table.shape}"
        )
    if max(table.shape) > 50_000_000:
        raise ValueError("the problem passes the limit of 50000000 options or items")
    if is_sparse:
        table = table.tocsr(copy=True)
        table.sum_duplicates()
        table.eliminate_zeros()
        starts, columns, values = table.indptr, table.indices, table.data
    else:
        places = np.flatnonzero(table if table.dtype == bool else table != 0)
        starts = places.searchsorted(np.arange(table.shape[0] + 1) * table.shape[1])
        columns = places % max(table.shape[1], 1)
        values = np.ones(0) if table.dtype == bool else table.ravel()[places]
    if len(strays := np.flatnonzero(values != 1)):
        place = strays[0]
        row = starts.searchsorted(place, side="right") - 1
        raise ValueError(
            f"row {row}, column {columns[place]} holds {values[place]}, and a matrix holds only 0 and 1; "
            "if the rows are lists of items, pass `.tolist()`"
        )
    return Matrix(starts.astype(np.uint32).tobytes(), columns.astype(np.uint32).tobytes(), table.shape[1])
