"""No real file is known to crash or hang FFmpeg, so these tests do it to the real child."""

import os
import signal
import sys
import threading
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psutil
import pytest

from tests.workers.processes import wait_for
from vidmine_db.errors import UnreadableError
from vidmine_db.media.decoder import MOST_FAULTS, Decoder, Limits

LIMITS = Limits(stall_seconds=60, memory_mb=2048)


@pytest.fixture(scope="module")
def decoder():
    with closing(Decoder()) as opened:
        yield opened


@pytest.fixture
def pipe(tmp_path):
    """A file whose reader waits for ever."""
    os.mkfifo(tmp_path / "pipe.mp4")
    return tmp_path / "pipe.mp4"


@contextmanager
def striking_each_reader(pipe, decoder, blow, then=None):
    """Signal the child whenever it has the pipe open. Yields the list of those struck."""
    struck, writers, done = [], [], threading.Event()

    def strike():
        while not done.wait(0.02) and pipe.is_fifo():
            with suppress(OSError):
                # It stays open, or the next child could find the pipe at its end.
                writers.append(os.open(pipe, os.O_WRONLY | os.O_NONBLOCK))
                child = decoder._child
                struck.append(child.pid)
                if then:
                    then()
                os.kill(child.pid, blow)
                wait_for(lambda child=child: child.poll() is not None)

    striker = threading.Thread(target=strike)
    striker.start()
    try:
        yield struck
    finally:
        done.set()
        striker.join()
        for writer in writers:
            os.close(writer)


def test_a_file_that_hangs_the_decoder_fails_alone(decoder, pipe, sample):
    with pytest.raises(UnreadableError, match=r"hung for 0.2 s, in each of 2 tries"):
        decoder.digest(pipe, Limits(0.2, LIMITS.memory_mb))
    assert len(decoder.digest(sample / "storm.mp4", LIMITS)) == 32


def test_a_file_that_crashes_the_decoder_is_tried_a_bounded_number_of_times(decoder, pipe):
    with (
        striking_each_reader(pipe, decoder, signal.SIGSEGV) as struck,
        pytest.raises(UnreadableError, match=r"crashed \(signal SIGSEGV\)"),
    ):
        decoder.digest(pipe, LIMITS)
    assert len(set(struck)) == MOST_FAULTS


def test_a_decoder_that_is_killed_once_does_not_fail_the_file(decoder, pipe, sample):
    def mend():
        pipe.unlink()
        pipe.symlink_to(sample / "storm.mp4")

    with striking_each_reader(pipe, decoder, signal.SIGKILL, mend) as struck:
        digest = decoder.digest(pipe, LIMITS)
    assert len(struck) == 1
    assert digest == decoder.digest(sample / "storm.mp4", LIMITS)


def test_one_child_serves_many_files_under_a_memory_cap(decoder, sample):
    assert decoder.decode(sample / "storm.mp4", ["default-2"], LIMITS)[1].seconds == pytest.approx(
        8, 0.02
    )
    child = decoder._child.pid
    with pytest.raises(FileNotFoundError):
        decoder.digest(Path("/nowhere.mp4"), LIMITS)
    with pytest.raises(UnreadableError):
        decoder.decode(sample / "videos.jsonl", ["default-2"], LIMITS)
    assert decoder._child.pid == child
    if sys.platform == "linux":
        assert psutil.Process(child).rlimit(psutil.RLIMIT_DATA)[0] == LIMITS.memory_mb << 20
