import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from vidmine_db.algorithms.arrays import Lists
from vidmine_db.db import bulk

bigs = st.integers(-(2**63), 2**63 - 1)
rows = st.lists(
    st.tuples(
        bigs,
        st.lists(st.integers(-(2**31), 2**31 - 1), max_size=4),
        st.lists(st.floats(width=32, allow_nan=False), max_size=4),
        st.lists(bigs, max_size=3),
        st.lists(st.binary(min_size=8, max_size=8), max_size=3),
    ),
    max_size=6,
)


def lists_of(rows, dtype):
    values = np.array([value for row in rows for value in row], dtype)
    return Lists.of([len(row) for row in rows], values)


def rows_in(lists):
    return [part.tolist() for part in np.split(lists.values, lists.starts[1:])][:-1]


@given(rows)
def test_arrays_go_to_postgresql_and_back(conn, rows):
    big, ints, reals, longs, raw = ([row[index] for row in rows] for index in range(5))
    ids = np.arange(len(rows), dtype=np.int32)
    columns = {
        "video_id": ids,
        "ints": lists_of(ints, "i4"),
        "big": np.array(big, "i8"),
        "reals": lists_of(reals, "f4"),
        "longs": lists_of(longs, "i8"),
        "raw": lists_of(raw, "V8"),
    }
    with conn.transaction(force_rollback=True):
        conn.execute("""CREATE TEMP TABLE t
            (video_id int, big bigint, ints int[], reals real[], longs bigint[], raw bytea)""")
        bulk.write(conn, "t", columns)

        stored = conn.execute("SELECT big, ints, reals, longs, raw FROM t", binary=True).fetchall()
        assert stored == [(*row[:4], b"".join(row[4])) for row in rows]
        (read,), lists = bulk.read_lists(
            conn, "t", ids, {"big": "i8"}, {"ints": "i4", "reals": "f4"}
        )
        assert (read.tolist(), *map(rows_in, lists)) == (big, ints, reals)


@given(st.lists(bigs, max_size=5))
def test_an_array_is_a_parameter(conn, numbers):
    given = np.array(numbers, np.int64)
    assert bulk.read_ids(conn, "SELECT unnest(%s::bigint[])", [given]).tolist() == numbers


def test_replacing_rows_touches_only_those_that_differ(conn):
    conn.execute("CREATE TEMP TABLE t (owner int, value real)")
    bulk.replace_rows(conn, "t", [1, 2], [(1, 0.1234), (1, 2.0), (2, 3.0)])
    untouched = "SELECT ctid FROM t WHERE value <> 2 AND value <> 4"
    before = conn.execute(untouched).fetchall()
    bulk.replace_rows(conn, "t", [1], [(1, 0.1234), (1, 4.0)])
    assert set(conn.execute("TABLE t")) == {(1, 0.123), (1, 4.0), (2, 3.0)}
    assert conn.execute(untouched).fetchall() == before
