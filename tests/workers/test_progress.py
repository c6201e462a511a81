"""Progress by footage. The clock here is a number, so nothing depends on timing."""

import pytest

from tests.support.footage import scene, write
from vidmine_db.pipeline.read.stages import Unread
from vidmine_db.workers.reading_progress import Extent, Forecast, Survey


def looks(extents, workers):
    """Read files, largest first and a unit of work a second, and yield each second's outlook."""
    measured = {(id_, False): extent for id_, extent in enumerate(extents)}
    done, forecast = dict.fromkeys(range(len(extents)), 0), Forecast()
    for second in range(10**6):
        if not done:
            return
        files = [
            Unread(id_, b"", 1000, False, extents[id_].seconds * work / extents[id_].work)
            for id_, work in done.items()
        ]
        yield forecast.look(second, files, measured, min(workers, len(done)))
        for id_ in list(done)[:workers]:
            done[id_] += 1
        done = {id_: work for id_, work in done.items() if work < extents[id_].work}


@pytest.mark.parametrize(
    "extents",
    [
        [Extent(7200, 200)],
        [Extent(3600, 300), *[Extent(30, 1)] * 60],
        [*[Extent(60, 40)] * 4, *[Extent(3600, 10)] * 20],
    ],
)
def test_the_time_left_is_true_from_the_start_for_any_mix_of_files(extents):
    seen = list(looks(extents, workers=2))
    for second, outlook in list(enumerate(seen))[2:]:
        assert outlook.seconds_left == pytest.approx(len(seen) - second, rel=0.1, abs=1)
    hours = [outlook.hours_done for outlook in seen]
    assert hours == sorted(set(hours))
    assert seen[-1].hours_total == pytest.approx(sum(it.seconds for it in extents) / 3600)


def test_files_that_cannot_be_measured_count_as_others_of_their_size(tmp_path):
    size = write(tmp_path / "a.mp4", scene(1, 3)).stat().st_size
    (tmp_path / "b.mp4").write_text("not a video")
    files = [
        Unread(id_, bytes(tmp_path / f"{name}.mp4"), size, False, 0)
        for id_, name in enumerate("abc")
    ]
    survey, forecast = Survey(), Forecast()
    assert forecast.look(0, files, survey.extents, 1) == (0, 3, None, None, None)
    survey.add(files)
    survey.go_on(3600)
    outlook = forecast.look(1, files[1:], survey.extents, 1)
    assert (outlook.done, outlook.hours_done * 3600) == (1, pytest.approx(3, abs=0.1))
    assert outlook.hours_total * 3600 == pytest.approx(9, abs=0.3)
