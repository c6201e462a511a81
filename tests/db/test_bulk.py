import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from vidmine_db.db import bulk

TYPES = {"int2": "i2", "int4": "i4", "int8": "i8", "float4": "f4", "float8": "f8", "bool": "?"}


@given(st.data(), st.integers(0, 20))
def test_arrays_come_back_as_they_were_written(conn, data, length):
    columns = {f"c_{name}": data.draw(arrays(dtype, length)) for name, dtype in TYPES.items()}
    with conn.transaction(force_rollback=True):
        conn.execute(f"CREATE TEMP TABLE t ({', '.join(f'c_{name} {name}' for name in TYPES)})")
        bulk.write_arrays(conn, "t", columns)
        read = bulk.read_arrays(conn, "SELECT * FROM t", None, list(TYPES.values()))
    for written, found in zip(columns.values(), read, strict=True):
        np.testing.assert_array_equal(found, written, strict=True)


def test_rows_of_bytes_fill_a_bytea_column_across_writes(conn, monkeypatch):
    monkeypatch.setattr(bulk, "ROWS_A_WRITE", 2)
    blocks = np.arange(15, dtype=np.uint8).reshape(5, 3)
    conn.execute("CREATE TEMP TABLE t (block bytea)")
    bulk.write_arrays(conn, "t", {"block": blocks})
    assert conn.execute("TABLE t").fetchall() == [(bytes(row),) for row in blocks]


def test_a_column_of_another_type_is_not_misread(conn):
    with pytest.raises(ValueError, match="not of types"):
        bulk.read_arrays(conn, "SELECT 1::int8, 2::int4", None, ["i4", "i8"])
