import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import vidmine_db
from tests.pipeline.keywords.videos import STAGES, added, copy_of, insert, titles, work
from vidmine_db.db import scalar
from vidmine_db.pipeline.keywords import stages, steps, windows
from vidmine_db.pipeline.keywords.loading import load_vectors

CRANE = "Harbour crane collapses in Antwerp"


def story(conn, day=0):
    """Three videos that agree on a tag."""
    verbs = ["erupts", "rumbles", "glows"]
    return [insert(conn, f"Etna volcano {verb}", ["Sicily"], day) for verb in verbs]


def stream(count=120):
    rng = random.Random(1)
    words = [f"{a}{b}" for a in ("kam", "lor", "mip", "nud") for b in ("ba", "do", "fu", "ko")]
    return [
        (
            " ".join(rng.sample(words, 3)),
            rng.sample(words, 2),
            day if day % 9 else None,
            f"c{day % 7}",
        )
        for day in range(0, 3 * count, 3)
    ]


def results(conn):
    query = """SELECT v.title, v.tags::text, v.published_at, w.keyword, w.propagated
               FROM vidmine.keyword_weights w JOIN vidmine.videos v ON v.id = w.video_id"""
    return set(conn.execute(query))


def test_an_addition_names_the_neighbours_that_it_came_from(collection, conn):
    sources, bare = story(conn), insert(conn, "Etna volcano ash", day=2)
    late, undated = insert(conn, "Etna volcano ash", day=40), insert(conn, "Etna volcano")
    work(conn)

    (sicily,) = [k for k in collection.keywords(bare) if k.keyword == "sicily"]
    assert (sicily.origin, sorted(sicily.source_ids)) == ("neighbour", sources)
    assert "sicily" in added(collection, undated)
    assert "sicily" not in added(collection, late)


def test_vectors_have_unit_length(conn):
    story(conn)
    insert(conn, "Etna 2024")
    work(conn)
    query = """SELECT sum(original ^ 2), sum(propagated ^ 2)
               FROM vidmine.keyword_weights GROUP BY video_id"""
    assert np.array(conn.execute(query).fetchall()) == pytest.approx(np.ones((4, 2)), abs=1e-5)


def test_file_names_make_no_neighbours(conn):
    names = [
        "IMG_0042",
        "IMG_0043",
        "IMG_0042",
        "v00017",
        "v00017",
        "beach 01",
        "party 01",
        "",
        "!",
    ]
    ids = [insert(conn, name) for name in names]
    work(conn)
    assert scalar(conn, "SELECT count(*) FROM vidmine.neighbours") == 0
    assert load_vectors(conn, ids).propagated.getnnz(axis=1).tolist() == [0] * 5 + [1, 1, 0, 0]


def test_a_channels_standing_tags_pass_no_subject_between_its_videos(collection, conn):
    subjects = ["Hostage released", "Budget vote", "Storm warning", "Museum reopens"]
    ids = [insert(conn, title, ["acme", "daily", "bulletin"], 0, "acme") for title in subjects]
    other = insert(conn, "Hostage speaks", day=1)
    work(conn)
    assert {hit.video_id for hit in collection.search("budget")} == {ids[1]}
    assert collection.related(ids[0])[0].video_id == other


def test_noise_is_kept_as_uploaded_and_counts_only_in_search(collection, conn):
    for n in range(30):
        insert(conn, f"Sourdough bread loaf{n}", ["baking"])
    spammed = insert(conn, "Wimbledon final", ["tennis", "wimbledon", "final", "BAKING!"])
    work(conn)

    assert [noise.tag for noise in collection.noisy_tags(spammed)] == ["BAKING!"]
    assert spammed not in [hit.video_id for hit in collection.search("baking bread", 100)]
    assert collection.search("baking", 100)[-1].video_id == spammed
    assert {k.keyword for k in collection.keywords(spammed)} == {"wimbledon", "final", "tennis"}
    assert scalar(conn, "SELECT tags[4] FROM vidmine.videos WHERE id = %s", [spammed]) == "BAKING!"


def test_a_blank_copy_is_found_by_its_sources_words_for_as_long_as_it_is_a_copy(collection, conn):
    source, blank = insert(conn, CRANE, ["port"], day=0), insert(conn, "IMG_0042", day=2000)
    story(conn)
    work(conn)
    copy_of(conn, blank, source)
    copy_of(conn, source, blank)
    work(conn)

    assert titles(collection.search("antwerp crane")) == [CRANE, "IMG_0042"]
    assert titles(collection.search("antwerp crane", enriched=False)) == [CRANE]
    assert added(collection, blank) == dict.fromkeys(
        ["harbour", "crane", "collapses", "antwerp", "port"], "copy"
    )
    assert collection.keywords(blank)[0].source_ids == [source]
    assert added(collection, source) == {}

    conn.execute("DELETE FROM vidmine_data.copy_edges")
    work(conn)
    assert titles(collection.search("antwerp crane")) == [CRANE]


def test_distinct_footage_gives_one_version_and_ranks_the_much_copied_first(collection, conn):
    single = insert(conn, "Crane collapse", day=9)
    insert_versions = """
        WITH added AS (INSERT INTO vidmine_data.videos (title)
                       SELECT 'Crane collapse' FROM generate_series(1, 700) RETURNING id)
        INSERT INTO vidmine_data.footage_versions SELECT id, 77, 700 FROM added"""
    conn.execute(insert_versions)
    weaker = insert(conn, "A tall yellow crane at the docks")
    work(conn)

    hits = collection.search("crane", distinct_footage=True)
    assert [hit.versions for hit in hits] == [700, 1, 1]
    assert [hit.video_id for hit in hits[1:]] == [single, weaker]
    assert len(collection.search("crane", 1000)) == 702


def test_a_second_run_has_nothing_to_do(conn):
    story(conn)
    assert [name for name, _ in work(conn)] == [stage.name for stage in STAGES]
    conn.execute("UPDATE vidmine_data.videos SET title = title, extra = '{\"views\": 1}'")
    assert work(conn) == []


def test_a_video_that_is_removed_before_it_is_read_leaves_nothing_due(collection, conn):
    collection.remove(insert(conn, CRANE))
    assert [name for name, _ in work(conn)] == ["lexicon", "words"]
    assert collection.search("crane") == []


def test_results_do_not_depend_on_order_of_arrival_jobs_or_workers(new_collection, monkeypatch):
    with new_collection() as collection:
        for video in stream():
            insert(collection.conn, *video)
        work(collection.conn)
        expected = results(collection.conn)
    monkeypatch.setattr(windows, "SPAN_VIDEOS", 30)
    monkeypatch.setattr(stages, "TEXTS_A_JOB", 25)
    with new_collection() as collection:

        def worker(_):
            with vidmine_db.connect(collection.url) as own:
                work(own.conn)

        backwards = stream()[::-1]
        for batch in (backwards[:50], backwards[50:]):
            for video in batch:
                insert(collection.conn, *video)
            with ThreadPoolExecutor(2) as pool:
                list(pool.map(worker, range(2)))
        work(collection.conn)
        assert results(collection.conn) == expected


def test_a_large_collection_redoes_only_the_windows_that_a_new_video_reaches(collection, conn):
    conn.execute("""INSERT INTO vidmine_data.videos (title, published_at)
                    SELECT '', '2024-01-01'::timestamptz + n * interval '40 minutes'
                    FROM generate_series(1, 10100) n""")
    bare = insert(conn, "Etna volcano ash", day=5)
    work(conn)

    insert(conn, "Evening bulletin", day=280)
    first, last = map(int, dict(work(conn))["propagation"].split(":"))
    assert last - first <= 2

    undated = story(conn, day=None)
    work(conn)
    assert "sicily" in added(collection, bare)
    conn.execute("UPDATE vidmine_data.videos SET title = 'Other' WHERE id = ANY(%s)", [undated])
    work(conn)
    assert added(collection, bare) == {}


def test_a_verdict_redoes_only_the_stages_that_it_changes_and_equals_a_rebuild(collection, conn):
    for video in stream(40):
        insert(conn, *video)
    source, bare = story(conn)[0], insert(conn, "Etna volcano", day=0)
    spammed = insert(conn, "Wimbledon final", ["tennis", "baking"], day=0)
    for n in range(12):
        insert(conn, f"Sourdough bread loaf{n}", ["baking"], day=0)
    copy_of(conn, insert(conn, "IMG_0042", day=300), source)
    work(conn)
    for video, keyword, judgement, first_stage in [
        (spammed, "tennis", "accept", []),
        (bare, "sicily", "reject", ["propagation"]),
        (spammed, "baking", "accept", ["neighbours"]),
        (source, "sicily", "reject", ["neighbours"]),
        (source, "etna", "reject", ["neighbours"]),
        (source, "ash", "accept", ["words"]),
    ]:
        for said in (judgement, "undo"):
            collection.judge_keyword(video, keyword, said, wait=False)
            assert [stage for stage, _ in work(conn)][:1] == first_stage
            after = results(conn)
            stages.read_texts_again(conn)
            work(conn)
            assert results(conn) == after


def test_undated_videos_are_worked_on_in_bounded_parts(collection, conn, monkeypatch):
    for module in (windows, steps):
        monkeypatch.setattr(module, "UNDATED_VIDEOS", 8)
    monkeypatch.setattr(windows, "SPAN_VIDEOS", 4)
    monkeypatch.setattr(steps, "CROSSING_VIDEOS", 3)
    monkeypatch.setattr(steps, "MOST_REACHED", 24)
    loaded, load_pool = [], steps.load_pool
    monkeypatch.setattr(steps, "load_pool", lambda *it: loaded.append(len(it[1])) or load_pool(*it))
    sources = story(conn)
    for month in range(3, 7):
        for n in range(3):
            insert(conn, f"Etna bulletin{n}", day=30 * month)
    # Four videos to a window, since the undated go by id.
    conn.execute("""INSERT INTO vidmine_data.videos (id, title) OVERRIDING SYSTEM VALUE
                    SELECT 4096 * n, CASE WHEN n % 8 < 2 THEN 'Etna volcano' ELSE 'other' || n END
                    FROM generate_series(8, 55) n""")
    for stage in stages.STAGES[:3]:
        for part in stage.pending(conn):
            stage.run(conn, part)
    loaded.clear()
    work(conn)

    assert max(loaded) <= 24
    edges = conn.execute("SELECT video_id, neighbour_id FROM vidmine.neighbours").fetchall()
    for video in range(8 * 4096, 56 * 4096, 8 * 4096):
        found = {other for own, other in edges if own == video}
        assert found >= {*sources, video + 4096}


def test_search_answers_from_the_former_state_until_the_new_one_is_complete(collection, conn):
    video = insert(conn, CRANE)
    work(conn)
    conn.execute("UPDATE vidmine_data.videos SET title = 'Crane rebuilt' WHERE id = %s", [video])
    for stage in stages.STAGES:
        assert len(collection.search("crane")) == 1 and not collection.search("rebuilt")
        stage.run(conn, *stage.pending(conn))
    work(conn)
    assert collection.search("rebuilt") and not collection.search("antwerp")


def test_removing_videos_forgets_their_words(collection, conn):
    sources, bare = story(conn), insert(conn, "Etna volcano ash", day=2)
    work(conn)
    collection.remove(*sources)
    work(conn)
    vocabulary = conn.execute("SELECT keyword, videos FROM vidmine.vocabulary").fetchall()
    assert sorted(vocabulary) == [("ash", 1), ("etna", 1), ("volcano", 1)]
    assert added(collection, bare) == {}

    collection.remove(bare)
    work(conn)
    for table in ("spellings", "posting_blocks", "time_windows"):
        assert scalar(conn, f"SELECT count(*) FROM vidmine_data.{table}") == 0


def test_the_paper_method_keeps_a_videos_own_count_plus_three(collection, conn):
    for n in range(8):
        insert(
            conn, "Yao Rockets star", ["NBA", "basketball", "Houston", "playoffs", "dunk"], n % 3
        )
    video = insert(conn, "Yao Rockets star", ["NBA"], day=1)
    far = insert(conn, "Yao Rockets star", ["NBA"], day=20)
    for n in range(30):
        insert(conn, f"other{n}", day=1)
    collection.change_setting("text.method", "paper")
    work(conn)

    assert len(added(collection, video)) == 3
    assert added(collection, far) == {}
    scores = {hit.video_id: hit.score for hit in collection.search("basketball")}
    weight = """SELECT propagated FROM vidmine.keyword_weights
                WHERE video_id = %s AND keyword = 'basketball'"""
    assert scores[video] == pytest.approx(scalar(conn, weight, [video]))

    collection.change_setting("text.method", None)
    work(conn)
    assert far in [hit.video_id for hit in collection.search("basketball")]


def test_the_dictionary_and_stop_list_apply_to_stored_videos(collection, conn, vidmine, tmp_path):
    video = insert(conn, "New York official trailer")
    insert(conn, "York has a new bridge")
    work(conn)
    (tmp_path / "stop.txt").write_text("Trailers\r\n\r\nofficial\r\n", encoding="utf-8-sig")
    vidmine("--database", collection.url, "dictionary", "--stop", "--file", tmp_path / "stop.txt")
    assert collection.add_to_dictionary(["New York", "New  York"]) == 1
    work(conn)

    assert {k.keyword for k in collection.keywords(video)} >= {"new york"}
    assert "new york" in collection.search("new york")[0].matched_keywords
    assert collection.search("trailer official") == []

    assert collection.remove_from_dictionary(["Trailers", "absent"]) == 1
    work(conn)
    assert collection.search("trailer")[0].video_id == video
    assert [entry.entry for entry in collection.dictionary()] == ["New York", "official"]
