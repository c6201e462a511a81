"""A small collection with something in every view: copies, a compilation, and dated metadata."""

import json
import random
from collections import Counter

import pytest
from psycopg import sql

from tests.support.footage import scene, tune, write
from tests.support.settling import settle

SUBJECTS = {
    "space": "rocket launch orbit astronauts station 神舟 航天员 发射",
    "sport": "football final goal penalty stadium 世界杯 决赛 进球",
    "weather": "typhoon flood rescue coast storm 台风 暴雨 救援",
}


def write_sample(folder):
    """Write the files, and return the folder."""
    folder.mkdir(parents=True, exist_ok=True)
    write(folder / "launch.mp4", scene(1), sound=tune(1))
    write(folder / "IMG_0042.mp4", scene(1), sound=tune(1), size=(160, 90), crf=30)
    write(folder / "final.mp4", scene(2))
    write(folder / "mirror.mp4", scene(2).mirrored())
    write(folder / "best of.mp4", scene(1).then(scene(2)))
    write(folder / "storm.mp4", scene(3))
    rng, files = random.Random(1), iter(["launch.mp4", "final.mp4", "storm.mp4"])
    with (folder / "videos.jsonl").open("w", encoding="utf-8") as table:
        for month, (category, words) in enumerate(SUBJECTS.items(), 1):
            for number in range(15):
                row = {
                    "id": f"{category}-{number}",
                    "title": " ".join(rng.sample(words.split(), 4)),
                    "tags": rng.sample(words.split(), 2),
                    "channel": f"channel {number % 7}",
                    "published_at": f"2024-0{month}-0{1 + number // 4}",
                    "category": category if number % 2 else None,
                    "path": next(files) if number == 0 else None,
                }
                print(json.dumps(row, ensure_ascii=False), file=table)
    return folder


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """The folder of a small collection. Tests must leave it as it is."""
    return write_sample(tmp_path_factory.mktemp("sample"))


@pytest.fixture(scope="session")
def mined_sample(new_collection, sample):
    """That collection, mined. Tests must leave it as it is."""
    with new_collection() as opened:
        settle(opened, sample)
        yield opened


def relations(conn, schema, kind):
    query = "SELECT relname FROM pg_class WHERE relnamespace = %s::regnamespace AND relkind = %s"
    return sorted(name for (name,) in conn.execute(query, [schema, kind]))


def all_rows(conn, schema, kind, columns="t::text"):
    """The rows of each table (kind `r`) or view (`v`) of a schema."""
    query = sql.SQL(f"SELECT {columns} FROM {{}} t")
    return {
        name: Counter(conn.execute(query.format(sql.Identifier(schema, name))).fetchall())
        for name in relations(conn, schema, kind)
    }


def links(collection):
    """The links, in terms that do not depend on ids or folders."""
    return sorted(
        collection.sql(r"""
            SELECT substring(path_a, '[^/]*$'), substring(path_b, '[^/]*$'), kind,
                   start_a, end_a, start_b, end_b
            FROM vidmine.links
        """).rows
    )
