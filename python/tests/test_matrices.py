from typing import Any

import numpy as np
import pandas as pd
import pytest
from models import TEXTBOOK
from scipy import sparse

from pavane import Problem

MATRIX = np.array([[int(item in items) for item in range(1, 8)] for items in TEXTBOOK.values()])


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int64, ">i4", np.float16, float, complex, object])
def test_any_type_order_and_stride(dtype: Any) -> None:
    matrix = MATRIX.astype(dtype)
    spread = matrix.repeat(2, axis=0).repeat(3, axis=1)
    for view in (
        matrix,
        np.asfortranarray(matrix),
        spread[::2, ::3],
        matrix[:, ::-1],
        matrix[::-1].copy()[::-1],
    ):
        assert list(Problem(view).solutions()) == [[1, 3, 5]]


@pytest.mark.parametrize("layout", ["csr", "csc", "coo", "lil", "dok", "dia", "bsr"])
def test_sparse_layouts(layout: str) -> None:
    for make in sparse.csr_matrix, sparse.csr_array:
        assert Problem(make(MATRIX).asformat(layout), names=TEXTBOOK).solve() == ["B", "D", "F"]


def test_a_stored_zero_is_no_one() -> None:
    matrix = sparse.csr_array(([1, 0], [0, 1], [0, 2]), shape=(1, 2))
    assert Problem(matrix).solve() is None
    assert matrix.nnz == 2


def test_columns_take_bounds_and_rows_take_costs() -> None:
    problem = Problem(
        np.array([[1, 1], [1, 0], [1, 0]]), bounds={0: 2}, secondary=[1], costs=np.array([5, 1, 2])
    )
    assert (problem.count(), problem.optimize().cost) == (3, 3)
    assert Problem(np.eye(2), costs=np.array([0.1, 0.2], np.float32)).cover().cost == 0.3


def test_data_frames_and_series_give_names() -> None:
    frame = pd.DataFrame(MATRIX, index=list(TEXTBOOK), columns=list("abcdefg"))
    costs = pd.Series({name: ord(name) for name in reversed(TEXTBOOK)})
    assert Problem(frame, costs=costs).optimize()[:2] == ("optimal", [(sum(b"BDF"), ["B", "D", "F"])])
    assert Problem(frame).items_of("B") == ["a", "d"]
    assert Problem(pd.Series(TEXTBOOK)).solve() == ["B", "D", "F"]


def test_empty_matrices() -> None:
    assert [Problem(np.zeros(shape)).count() for shape in [(0, 0), (0, 2), (2, 0), (2, 2)]] == [1, 0, 1, 0]


def test_faults_are_named() -> None:
    with pytest.raises(ValueError, match="row 2, column 1 holds 2"):
        Problem(np.array([[1, 0], [0, 0], [0, 2]]))
    with pytest.raises(ValueError, match="holds nan"):
        Problem(np.array([[np.nan]]))
    with pytest.raises(ValueError, match="shape"):
        Problem(np.ones(3))
    with pytest.raises(ValueError, match="not a column"):
        Problem(MATRIX, secondary=[7])
