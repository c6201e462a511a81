"""A screenshot that is sent to the explorer."""

import cv2
import pytest

from tests.support.footage import scene
from vidmine_db.web.guard import LARGEST_IMAGE

SHOT = cv2.imencode(".bmp", cv2.resize(scene(1, 12).draw(2), (512, 288)))[1].tobytes()
OURS = {"Sec-Fetch-Site": "same-origin"}


def test_it_gives_the_videos_and_the_time(client, mined):
    assert "Drop a screenshot" in client.get("/still").text
    page = client.post("/still", content=SHOT, headers=OURS).text
    assert f'href="/videos/{mined.launch}#t=' in page
    assert "at 0:02" in page
    assert f'"/videos/{mined.excerpt}"' not in page


@pytest.mark.parametrize(("size", "status"), [(9, 400), (LARGEST_IMAGE + 1, 413)])
def test_a_bad_or_large_file_is_refused(client, size, status):
    assert client.post("/still", content=bytes(size), headers=OURS).status_code == status


def test_a_stranger_may_not_send_that_much(stranger):
    assert stranger.post("/still", content=SHOT, headers=OURS).status_code == 413
