"""A fault of the machine never counts against a file."""

import errno
import fcntl
import os
import runpy
from contextlib import closing

import numba
import pytest

from tests.support.footage import scene, write
from vidmine_db.algorithms import compiled
from vidmine_db.media.decoder import Decoder, DecoderBrokenError
from vidmine_db.pipeline.read.stages import Reader

NO_NUMBA = "import sys; sys.modules['numba'] = None"
NO_COMPILER = """
from numba.core import dispatcher, errors
def fail(*_): raise errors.NumbaError("no compiler here")
dispatcher.Dispatcher.compile = fail
"""
CRASHING_COMPILER = """
import os
from numba.core import dispatcher
dispatcher.Dispatcher.compile = lambda *_: os.abort()
"""
FAILING_DISK = """
import av, errno
def fail(*_, **__): raise OSError(errno.EIO, "Input/output error")
av.open = fail
"""


@pytest.fixture
def load_kernel(tmp_path, monkeypatch):
    """Each call gives the same kernel as a new process would find it."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    monkeypatch.setenv("XDG_CACHE_HOME", os.devnull)
    monkeypatch.setenv("HOME", os.devnull)
    source = tmp_path / "doubling.py"
    source.write_text(
        "from vidmine_db.algorithms.compiled import kernel\n@kernel\ndef double(x): return 2 * x"
    )
    return lambda: runpy.run_path(str(source), run_name=__name__)["double"]


def test_kernels_run_with_no_folder_to_keep_them_in(load_kernel, tmp_path):
    (tmp_path / "__pycache__").touch()  # Unlike permissions, a file in the way stops root too.
    assert load_kernel()(2) == 4


def test_kernels_run_on_a_full_disk(load_kernel, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("numba.core.caching.IndexDataCacheFile.save", full)
    assert load_kernel()(2) == 4


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
def test_a_damaged_cache_is_mended(load_kernel, tmp_path, pattern):
    load_kernel()(2)
    (entry,) = tmp_path.rglob(pattern)
    entry.write_bytes(b"")
    assert load_kernel()(2) == 4
    again = load_kernel()
    assert (again(2), len(again.stats.cache_hits)) == (4, 1)


def test_the_lock_is_one_that_nfs_grants(load_kernel, monkeypatch):
    granted = []

    def flock(file, _):
        if fcntl.fcntl(file, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDONLY:
            raise OSError(errno.EBADF, "Bad file descriptor")
        granted.append(file)

    monkeypatch.setattr(fcntl, "flock", flock)
    assert (load_kernel()(2), len(granted)) == (4, 1)


@pytest.mark.parametrize("refusal", [errno.ENOLCK, errno.EWOULDBLOCK])
def test_kernels_run_if_the_lock_is_never_granted(load_kernel, monkeypatch, refusal):
    def flock(*_):
        raise OSError(refusal, os.strerror(refusal))

    monkeypatch.setattr(fcntl, "flock", flock)
    monkeypatch.setattr(compiled, "LONGEST_TURN_S", 0.05)
    assert load_kernel()(2) == 4


@pytest.fixture
def read_on_machine(collection, tmp_path, monkeypatch):
    """Read a healthy video with a decoder whose process first runs some code."""

    def read(code):
        (tmp_path / "sitecustomize.py").write_text(code)
        monkeypatch.syspath_prepend(tmp_path)
        collection.add(write(tmp_path / "healthy.mp4", scene(1, 1)))
        with closing(Decoder()) as decoder:
            stage = Reader({}, decoder, "test").stage
            (part,) = stage.pending(collection.conn)
            stage.run(collection.conn, part)

    return read


def statuses(conn):
    return [status for (status,) in conn.execute("SELECT status FROM vidmine.videos")]


@pytest.mark.parametrize(
    ("code", "said"),
    [(NO_NUMBA, "numba"), (NO_COMPILER, "no compiler here"), (CRASHING_COMPILER, "SIGABRT")],
    ids=["no library", "no compiler", "crash"],
)
def test_a_broken_install_is_the_workers_fault(read_on_machine, conn, code, said):
    with pytest.raises(DecoderBrokenError, match=said):
        read_on_machine(code)
    assert statuses(conn) == ["pending"]


def test_a_failing_disk_leaves_the_video_pending(read_on_machine, conn):
    read_on_machine(FAILING_DISK)
    assert statuses(conn) == ["pending"]
