import random

from tests.pipeline.keywords.videos import insert, work
from vidmine_db.algorithms.keywords.lexicon import holders, learn_words
from vidmine_db.db import due
from vidmine_db.pipeline.keywords.stages import STAGES

SCENES = "机场 舞台 造型 采访 直播 生日 海报 广告 综艺 照片 电影 粉丝".split()  # noqa: SIM905
VERBS = "hires fires booms slumps rallies waits votes builds sells buys shrinks grows".split()  # noqa: SIM905


def background(count=200):
    """Titles in which nothing recurs."""
    rng = random.Random(1)
    han = ["".join(chr(rng.randrange(0x5000, 0x6000)) for _ in range(8)) for _ in range(count)]
    return [f"{text} a{n} b{n} c{n}" for n, text in enumerate(han)]


def about(name):
    return [f"{name} {verb}" for verb in VERBS] if name.isascii() else [name + s for s in SCENES]


def own(collection, video):
    return {word.keyword for word in collection.keywords(video) if word.origin == "title"}


def test_names_are_learnt_and_neither_their_fragments_nor_phrases():
    said = [f"{scene}迪丽热巴说{other}" for scene, other in zip(SCENES, SCENES[::-1], strict=True)]
    names = ["迪丽热巴", "Silicon Valley", "Game of Thrones", "death toll", "Looks At"]
    texts = background() + [title for name in names for title in about(name)] + said[:9]
    assert set(learn_words(texts)) == {"迪丽热巴", "silicon valley", "game of thrones"}


def test_a_number_may_follow_a_name_but_leaves_a_fragment_after_it():
    texts = background() + about("流浪地球2") + about("8岁女孩")
    assert set(learn_words(texts)) == {"流浪地球"}


def test_holders_are_found_in_any_spelling():
    texts = ["迪麗熱巴", "SILICON  VALLEY", "valley silicon", ""]
    assert holders(texts, ["迪丽热巴", "silicon valley"]) == [True, True, False, False]


def test_a_learnt_name_is_one_keyword_in_old_videos_too_unless_the_user_says_otherwise(
    collection, conn
):
    chinese, english = insert(conn, "迪麗熱巴紅毯"), insert(conn, "Silicon Valley bank")
    for title in background():
        insert(conn, title)
    work(conn)
    assert own(collection, english) == {"silicon", "valley", "bank"}

    for title in about("迪丽热巴") + about("Silicon Valley"):
        insert(conn, title)
    work(conn)
    assert {it.word for it in collection.learnt_words()} == {"迪丽热巴", "silicon valley"}
    assert "迪丽热巴" in own(collection, chinese)
    assert own(collection, english) == {"silicon valley", "bank"}
    for query, video in [("迪丽热巴", chinese), ("valley", english), ("silicon valley", english)]:
        assert video in [hit.video_id for hit in collection.search(query) if hit.score > 1]

    collection.add_to_dictionary(["热巴", "Valley Bank"])
    work(conn)
    assert "热巴" in own(collection, chinese)
    assert own(collection, english) == {"silicon", "valley bank"}


def test_a_new_name_in_a_large_collection_splits_only_its_recent_holders_again(conn):
    conn.execute("""INSERT INTO vidmine_data.videos (title, published_at)
                    SELECT CASE WHEN n > 9800 THEN 'a b filler' || n ELSE '' END,
                           '2024-01-01'::timestamptz + n * interval '40 minutes'
                    FROM generate_series(1, 10100) n""")
    recent = insert(conn, "Silicon Valley bank", day=270)
    insert(conn, "Silicon Valley history", day=1)
    work(conn)

    new = [insert(conn, title, day=280) for title in about("Silicon Valley")]
    STAGES[0].run(conn, "next")
    assert set(due.earliest(conn, "words", 100_000)) == {recent, *new}
