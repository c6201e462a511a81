from hypothesis import given
from hypothesis import strategies as st

from vidmine_db.db import due

items = st.lists(st.integers(0, 40), max_size=12)


@given(items, st.integers(1, 9))
def test_marks_are_found_in_their_ranges_and_taken_in_order(conn, items, size):
    with conn.transaction(force_rollback=True):
        due.mark(conn, "one", items)
        due.mark(conn, "other", [99])
        assert due.ranges(conn, "one", size) == sorted({item // size * size for item in items})
        assert due.take(conn, "one", size) == sorted(set(sorted(items)[:size]))
        assert due.take(conn, "one") == sorted(set(sorted(items)[size:]))
        assert (due.earliest(conn, "one"), due.earliest(conn, "other")) == ([], [99])


def test_a_change_that_arrives_during_the_work_stays_due(conn):
    due.mark(conn, "one", [3, 4, 9])
    seen = due.between(conn, "one", 0, 5)
    due.mark(conn, "one", [3])
    assert seen.items == [3, 4]
    assert due.answer(conn, seen)
    assert not due.answer(conn, seen)
    assert due.take(conn, "one") == [3, 9]
