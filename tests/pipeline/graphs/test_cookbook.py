"""Every question of the cookbook has an answer, on a collection made to raise them all."""

import random
from pathlib import Path

import pytest

from tests.pipeline.graphs.planted import Planted
from vidmine_db.db.sql_files import SQL

RECIPES = sorted((SQL / "cookbook").glob("*.sql"))
SUBJECTS = {
    "News": "flood river rescue boat bridge rain village water",
    "Sport": "goal match striker keeper league penalty stadium coach",
    "Food": "recipe noodle garlic sauce kitchen oven dough pepper",
}


@pytest.fixture(scope="module")
def analysed(new_collection):
    with new_collection() as collection:
        conn, planted, rng = collection.conn, Planted(collection), random.Random(1)

        def describe(id_, title, tags, channel):
            query = (
                "UPDATE vidmine_data.videos SET title = %s, tags = %s, channel = %s WHERE id = %s"
            )
            conn.execute(query, [title, tags, channel, id_])

        clip = (1, 0, 12)
        first = planted.add("first", clip, published="2024-03-01")
        describe(first, "River flood sweeps bridge", ["flood", "river"], "Local")
        again = planted.add("again", clip, detail=40, published="2025-03-01")
        describe(again, "Tsunami today", ["tsunami"], "Viral")
        for id_, extra in ((first, '{"views": "1,200"}'), (again, '{"view_count": 90000}')):
            query = "UPDATE vidmine_data.videos SET description = 'Ours', extra = %s WHERE id = %s"
            conn.execute(query, [extra, id_])
        planted.add("IMG_0042", clip, detail=50, linked=False)
        planted.link("first", "IMG_0042", mirrored=True)
        planted.add("goal", (2, 0, 8))
        planted.add("best of", clip, (2, 0, 8))
        for number in (3, 4, 5):
            describe(planted.add(f"e{number}", (9, 0, 6), (number, 0, 20)), "Episode", [], "Series")

        for number in range(90):
            category = list(SUBJECTS)[number % 3]
            words = rng.sample(SUBJECTS[category].split(), 5)
            conn.execute(
                "INSERT INTO vidmine_data.videos (title, tags, channel, category, published_at)"
                " VALUES (%s, %s, %s, %s, %s)",
                [
                    " ".join(words[:3]),
                    words[3:],
                    f"Channel {number % 20}",
                    category if number < 60 else None,
                    f"2024-03-0{1 + number % 4}",
                ],
            )
        planted.settle()
        planted.compare()
        collection.judge_keyword(again, "tsunami", "reject")
        planted.settle()
        collection.classify()
        yield collection


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda path: path.stem)
def test_a_recipe_returns_rows(analysed, recipe):
    with analysed.conn.transaction():
        analysed.conn.execute("SET TRANSACTION READ ONLY")
        assert analysed.sql(recipe.read_text()).rows


def test_the_answers_are_right(analysed):
    def answer(number):
        return analysed.sql(RECIPES[number - 1].read_text()).rows

    assert (answer(1)[0][0], answer(1)[0][-1]) == (3, "River flood sweeps bridge")
    assert answer(2) == [("Viral", "Local", 1, 365)]
    assert answer(5)[0][:2] == (2, "Local")
    assert answer(17) == [("Local", 1, 1, 365)]
    assert [row[0] for row in answer(3)] == ["Tsunami today"]
    assert [row[3] for row in answer(6)] == ["River flood sweeps bridge", "goal"]
    assert answer(18) == [("River flood sweeps bridge", "Local", 1_200, 1, 90_000)]
    assert "flood" in dict(answer(12))["/videos/IMG_0042.mp4"]


def test_the_manual_lists_every_recipe_and_none_reads_a_private_table():
    manual = (Path(__file__).parents[3] / "docs" / "cookbook.md").read_text()
    for recipe in RECIPES:
        assert recipe.name in manual
        assert "vidmine_data" not in recipe.read_text()
