import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from vidmine_db.algorithms.sparse import Matrix, heaviest, packed, product, unpacked

squares = arrays(np.float32, (5, 5), elements=st.integers(0, 3))


def obvious_cut(dense, size):
    kept = np.argsort(np.argsort(-dense, kind="stable")) < size
    return np.where(kept, dense, 0)


@given(squares, squares, squares, st.integers(0, 6))
def test_a_product_keeps_the_heaviest_and_of_equals_the_first(left, right, plus, size):
    found = product(Matrix(left), Matrix(right), size, Matrix(plus))
    assert (found.toarray() == obvious_cut(left @ right + plus, size)).all()


@given(squares, st.integers(1, 6))
def test_the_heaviest_come_first(dense, size):
    found = heaviest(Matrix(dense), size)
    assert all((np.diff(row) <= 0).all() for row in np.split(found.data, found.indptr[1:]))
    assert (found.toarray() == obvious_cut(dense, size)).all()


@given(squares)
def test_packed_rows_come_back_and_add_up_end_to_end(dense):
    starts, entries = packed(Matrix(dense))
    rows = [row.tobytes() for row in np.split(entries, starts[1:-1])]
    found = unpacked([*rows, b"".join(rows)]).toarray()
    assert (found == np.vstack([dense, dense.sum(axis=0)])[:, : found.shape[1]]).all()
    assert found.sum() == 2 * dense.sum()
