"""A grid and a viral clip, through real decoding and mining."""

import numpy as np
import pytest

from tests.support.footage import Clip, scene, write
from tests.support.settling import settle
from vidmine_db.db.sql_files import SQL

SOURCES = {"vlog": 1, "goal": 2, "nature": 3, "craft": 4}


@pytest.fixture(scope="module")
def mined(new_collection, tmp_path_factory):
    folder, rows = tmp_path_factory.mktemp("reuse"), ["title,channel,published_at,path"]

    def put(name, clip, channel, day):
        write(folder / f"{name}.mp4", clip)
        rows.append(f"{name},{channel},{day},{name}.mp4")

    def grid(t):
        a, b, c, d = (scene(seed).draw(t) for seed in SOURCES.values())
        return np.block([[a, b], [c, d]])

    for name, seed in SOURCES.items():
        put(name, scene(seed), f"{name} TV", f"2024-01-1{seed}")
    put("grid", Clip(grid, 8), "Remixer", "2024-12-01")
    put("window", scene(5, 4), "Witness", "2020-01-13")
    for seed in (6, 7, 8):
        bulletin = scene(seed, 9).then(scene(5, 4)).then(scene(seed + 3, 9))
        put(f"bulletin{seed}", bulletin, f"News {seed}", "2024-06-01")
    (folder / "videos.csv").write_text("\n".join(rows))
    with new_collection() as collection:
        settle(collection, folder)
        yield collection


def test_only_the_grid_reuses_anything(mined):
    assert {link.other_id for link in mined.links_of("grid.mp4")} == {
        mined.video_id(f"{name}.mp4") for name in SOURCES
    }
    assert mined.sql("SELECT FROM vidmine.versions").rows == []
    for name in SOURCES:
        first, later = mined.provenance(f"{name}.mp4")
        assert (first.title, later.title) == (name, "grid")
        assert later.edits == "with other footage on screen"
        assert [it for it in mined.keywords(f"{name}.mp4") if it.origin == "copy"] == []
    ranked = mined.rerank([f"{name}.mp4" for name in (*SOURCES, "grid")], online=True)
    assert [video.versions for video in ranked.order] == [1] * 5
    copying = mined.sql((SQL / "cookbook" / "02_who_copies_whom.sql").read_text()).rows
    assert {row[0] for row in copying} == {"Remixer", "News 6", "News 7", "News 8"}


def test_a_clip_in_three_bulletins_is_the_most_reused_and_its_witness_was_first(mined):
    assert mined.reused_sequences(boilerplate=True) == []
    top = mined.reused_sequences()[0]
    assert (top.title, top.uses) == ("window", 4)
    first, *later = mined.provenance(max_sequences=1)
    assert (first.channel, first.rank) == ("Witness", 1)
    assert [(row.delay.days, round(row.start_seconds)) for row in later] == [(1601, 9)] * 3
