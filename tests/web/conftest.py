"""One small mined collection for all of the explorer's tests, and clients for it."""

import json
import os
import shutil
from types import SimpleNamespace

import httpx
import pytest

from tests.support.explorer import HOSTILE, serving
from tests.support.footage import scene, tune, write
from tests.support.settling import settle


@pytest.fixture(scope="session")
def mined(new_collection, tmp_path_factory):
    """A launch with four versions, an unrelated clip, a broken file, and rows without files."""
    folder = tmp_path_factory.mktemp("explored")
    launch = scene(1, 12)
    write(folder / "launch.mp4", launch, sound=tune(1))
    shutil.copyfile(folder / "launch.mp4", folder / "twin <b>.mp4")
    write(folder / "faster.mp4", launch.faster(1.2).mirrored())
    write(folder / "old.avi", launch, codec="mpeg4")
    write(folder / "IMG_0042.mp4", launch.cut(4, 12))
    write(folder / "other.mp4", scene(2, 2)).rename(folder / os.fsdecode(b"caf\xe9.mp4"))
    (folder / "broken.mp4").write_text("a secret, and no video")
    rows = [
        {"path": "launch.mp4", "title": "Rocket launch at dawn", "tags": ["rocket", "orbit"]},
        {"path": "faster.mp4", "title": HOSTILE, "channel": HOSTILE, "tags": [HOSTILE]},
        {"path": "old.avi", "title": "Rocket launch, old upload"},
        *({"title": f"Harbour fireworks night {n}", "tags": ["fireworks"]} for n in range(30)),
    ]
    with (folder / "metadata.jsonl").open("w") as file:
        for number, row in enumerate(rows):
            dated = {"id": f"v{number}", "published_at": f"2025-03-0{1 + number % 3}T12:00:00Z"}
            print(json.dumps(row | dated), file=file)
    with new_collection() as collection:
        settle(collection, folder)
        files = "SELECT path, id FROM vidmine.videos WHERE path IS NOT NULL"
        ids = {os.path.basename(path)[:-4]: id_ for path, id_ in collection.sql(files).rows}
        ids |= {"twin": ids["twin <b>"], "excerpt": ids["IMG_0042"], "other": ids["caf\\xe9"]}
        yield SimpleNamespace(collection=collection, url=collection.url, folder=folder, **ids)


@pytest.fixture(scope="session")
def client(mined):
    with serving(mined.url) as opened:
        yield opened


@pytest.fixture
def stranger(client):
    """A client of the same explorer that has not signed in."""
    with httpx.Client(base_url=client.base_url, timeout=120, trust_env=False) as opened:
        yield opened


@pytest.fixture
def unplugged(mined):
    """The collection's files are gone for the length of a test."""
    away = mined.folder.rename(mined.folder.with_name("unplugged"))
    yield away
    away.rename(mined.folder)
