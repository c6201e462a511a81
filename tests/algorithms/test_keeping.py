"""The choice of a keeper among files whose comparisons are given."""

from itertools import combinations, permutations

import pytest

from vidmine_db.algorithms.duplicates.candidates import Candidates, Content, PlainCopy, ReadyFile
from vidmine_db.algorithms.duplicates.keeping import Adviser
from vidmine_db.algorithms.duplicates.outcomes import Finding, Outcome

DOUBT = Finding("may be the original", of_quality=True)
HOLDS = Outcome(0, b_lacks=DOUBT, lead=2)
SOURCE = Outcome(0, a_lacks=DOUBT, b_lacks=DOUBT, lead=1)


def differs(seconds):
    return Outcome(0, Finding("shows something else", seconds))


def dropped(names, truth):
    """Earlier names seem more detailed. Comparisons are handed over only when asked for."""
    ids = range(len(names))
    contents = {it: Content(it, bytes([it]), 1, 10, 1, -it, False, False) for it in ids}
    files = [ReadyFile(it, it, b"%d" % it, None, 0, None) for it in ids]
    candidates = Candidates(contents, [PlainCopy(a, b, 0) for a, b in combinations(ids, 2)])
    truth = truth | {(b, a): it.reversed() for (a, b), it in truth.items()}
    outcomes = {}
    while True:
        rows = list(Adviser(contents, files, candidates, outcomes).advise())
        wanted = [(row.keeper_content_id, row.content_id) for row in rows if not row.compared]
        if not wanted:
            return {names[row.video_id]: names[row.keeper_id] for row in rows if not row.keep}
        outcomes |= {(a, b): truth[names[a], names[b]] for a, b in wanted}


@pytest.mark.parametrize(
    "names", [*permutations(["original", "generous", "fair", "poor"])], ids=" ".join
)
def test_a_generous_copy_is_no_keeper_even_if_it_holds_more_than_its_original(names):
    truth = {
        ("original", "generous"): SOURCE,
        ("original", "fair"): SOURCE,
        ("original", "poor"): HOLDS,
        ("generous", "fair"): HOLDS,
        ("generous", "poor"): HOLDS,
        ("fair", "poor"): HOLDS,
    }
    assert dropped(names, truth) == {"poor": "original"}


def test_the_source_of_a_generous_copy_is_tried_even_if_a_marked_copy_came_first():
    truth = {("original", "generous"): SOURCE, ("original", "marked"): differs(2)}
    truth |= {(it, "poor"): HOLDS for it in ("original", "generous", "marked")}
    truth["generous", "marked"] = differs(2)._replace(lead=1)
    assert dropped(["marked", "generous", "original", "poor"], truth) == {"poor": "original"}


def test_one_wrong_lead_does_not_unseat_a_keeper_that_holds_all_the_others():
    poor = ["a", "b", "c"]
    truth = {("odd", "original"): SOURCE} | {("original", it): HOLDS for it in poor}
    truth |= {("odd", it): SOURCE for it in poor} | dict.fromkeys(combinations(poor, 2), SOURCE)
    assert dropped(["original", "odd", *poor], truth) == dict.fromkeys(poor, "original")


@pytest.mark.parametrize(("seconds", "more"), [(2, {"noisy": "marked"}), (7, {})])
def test_a_file_goes_for_an_altered_one_only_if_both_differ_from_the_original_at_one_time(
    seconds, more
):
    truth = {
        ("original", "poor"): HOLDS,
        ("original", "marked"): differs(2),
        ("original", "noisy"): differs(seconds),
        ("marked", "noisy"): HOLDS,
    }
    names = ["original", "marked", "noisy", "poor"]
    assert dropped(names, truth) == {"poor": "original"} | more


@pytest.mark.parametrize("names", [*permutations(["marked", "generous", "odd"])], ids=" ".join)
def test_an_excerpt_goes_for_the_original_and_not_for_a_copy_that_is_marked_elsewhere(names):
    truth = {("odd", "generous"): SOURCE, ("generous", "original"): SOURCE._replace(lead=0.2)}
    truth["original", "odd"] = SOURCE
    truth |= {(it, "marked"): differs(2)._replace(lead=0.1) for it in ("generous", "odd")}
    truth |= {(it, "marked"): differs(2) for it in ("original", "poor")}
    truth |= {(it, "excerpt"): HOLDS for it in ("original", "generous", "marked")}
    truth |= {(it, "poor"): HOLDS for it in ("original", "generous")}
    truth |= {("odd", it): SOURCE for it in ("poor", "excerpt")} | {("poor", "excerpt"): SOURCE}
    advice = dropped([*names, "original", "poor", "excerpt"], truth)
    assert advice == {"poor": "original", "excerpt": "original"}
