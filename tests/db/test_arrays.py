import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from vidmine_db.pipeline.keywords.arrays import Lists, read_lists, write_lists

integers = st.lists(st.integers(-(2**31), 2**31 - 1), max_size=4)
reals = st.lists(st.floats(width=32, allow_nan=False), max_size=4)


def lists_of(rows, dtype):
    return Lists.of([len(row) for row in rows], np.array(sum(rows, []), dtype))  # noqa: RUF017


def rows_in(lists):
    return [part.tolist() for part in np.split(lists.values, lists.starts[1:-1])]


@given(st.lists(st.tuples(st.integers(-(2**63), 2**63 - 1), integers, reals), min_size=1))
def test_arrays_go_to_postgresql_and_back(conn, rows):
    bigs, ints, floats = map(list, zip(*rows, strict=True))
    ids = np.arange(len(rows), dtype=np.int32)
    with conn.transaction(force_rollback=True):
        conn.execute("CREATE TEMP TABLE t (video_id int, ints int[], big bigint, reals real[])")
        columns = {"ints": lists_of(ints, np.int32), "reals": lists_of(floats, np.float32)}
        write_lists(conn, "t", {"video_id": ids, **columns, "big": np.array(bigs, np.int64)})

        assert conn.execute("SELECT big, ints, reals FROM t", binary=True).fetchall() == rows
        (big,), read = read_lists(conn, "t", ids, {"big": "i8"}, {"ints": "i4", "reals": "f4"})
        assert (big.tolist(), *map(rows_in, read)) == (bigs, ints, floats)
