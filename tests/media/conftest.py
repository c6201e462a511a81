import pytest

from vidmine_db.media.reader import read_video


class Recorder:
    """An extractor that keeps what it is fed, and is its own signature."""

    def __init__(self, interval, width):
        self.interval, self.width = interval, width
        self.times, self.samples = [], []

    def feed(self, seconds, luma):
        self.times.append(seconds)
        self.samples.append(luma)

    def finish(self, seconds):
        return self


@pytest.fixture(scope="session")
def read():
    """Gives the samples of a file, and its facts."""
    return lambda path, interval=0.1, width=256: read_video(path, Recorder(interval, width))
