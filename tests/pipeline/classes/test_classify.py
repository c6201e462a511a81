"""Learning categories, and labelling with the stored model."""

import json
import random

import numpy as np
import pytest
from scipy import sparse
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import normalize
from sklearn.svm import SVC

from tests.pipeline.events.streams import Feed, video, words
from tests.support.settling import settle
from vidmine_db.algorithms.classes import learning, models
from vidmine_db.errors import UsageError, VidmineError
from vidmine_db.pipeline.classes import training
from vidmine_db.pipeline.classes.stages import CLASSES

SUBJECTS = ("space", "football", "cooking")


@pytest.fixture
def feed(collection, tmp_path):
    return Feed(collection, tmp_path)


def videos(numbers, *, labelled=False, subjects=SUBJECTS, vocabulary=slice(0, 8)):
    """Each has three words of its subject and one of any. Days apart, few are neighbours."""
    rows = []
    for subject in subjects:
        for number in numbers:
            rng = random.Random(f"{subject} {number}")
            title = [*rng.sample(words(subject, 16)[vocabulary], 3), rng.choice(words("any", 5))]
            day = 30 * number + 10 * SUBJECTS.index(subject)
            label = {"category": subject} if labelled else {}
            rows.append(video(f"{subject}/{number}", " ".join(title), day, **label))
    return rows


def predicted(feed):
    query = """SELECT external_id, p.category
               FROM vidmine.predictions p JOIN vidmine.videos v ON v.id = p.video_id"""
    return dict(feed.conn.execute(query).fetchall())


def truth(rows):
    return {row["id"]: row["id"].partition("/")[0] for row in rows}


@pytest.mark.parametrize(
    ("method", "text"),
    [("linear", "default"), ("rbf", "default"), ("knn", "default"), ("linear", "paper")],
)
def test_a_model_labels_the_rest_and_later_arrivals(feed, method, text):
    feed.collection.change_setting("text.method", text)
    rest, later = videos(range(10, 25)), videos(range(25, 30))
    feed.add(videos(range(10), labelled=True) + rest)
    assert (predicted(feed), feed.collection.classifier()) == ({}, None)

    trained = feed.collection.classify(method)
    assert trained.method == method
    assert trained.accuracy > 0.8
    assert [(it.labelled, it.predicted) for it in trained.categories] == [(10, 15)] * 3
    assert predicted(feed) == truth(rest)
    assert not CLASSES.pending(feed.conn)

    feed.add([*later, video("odd", "harbour lights", 0)])
    assert truth(rest + later).items() <= predicted(feed).items()
    assert ("odd" in predicted(feed)) == (text == "paper")


def test_videos_unlike_all_labelled_ones_get_no_class_and_the_command_says_why(feed, vidmine):
    foreign = [video(f"zh/{n}", f"{['火箭', '卫星'][n % 2]}发射成功", n) for n in range(26)]
    foreign.append(video("zh/mixed", f"火箭发射成功现场 {words('any', 5)[0]}", 0))
    rest = videos(range(10, 15))
    feed.add([*videos(range(10), labelled=True), *rest, *foreign, video("blank", "0042", 0)])
    done = vidmine("--database", feed.collection.url, "classify")
    assert predicted(feed) == truth(rest)
    assert "27 videos (unlike the labelled videos)" in done.stderr
    assert "1 video (no keywords)" in done.stderr


def test_scores_are_those_of_channels_that_were_not_seen(feed):
    def channel(n, **label):
        titles = (" ".join(random.Random(i).sample(words(n, 6), 4)) for i in range(6))
        return [video(f"{n}/{i}", t, i, channel=f"c{n}", **label) for i, t in enumerate(titles)]

    labelled = [row for n in range(12) for row in channel(n, category="ab"[n % 2])]
    feed.add(labelled)
    trained = feed.collection.classify()
    assert trained.accuracy < 0.75
    assert not any(it.one_channel for it in trained.categories)


def test_a_category_of_one_channel_is_split_by_video():
    folds, lone = learning.folds_of(np.repeat([0, 1], 6), np.repeat([7, 8, 9], [6, 3, 3]))
    assert lone.tolist() == [True, False]
    assert len(set(folds[:6])) == learning.FOLDS
    assert len(set(folds[6:9])) == len(set(folds[9:])) == 1 and folds[6] != folds[9]


def test_a_model_outlives_a_change_of_method(feed):
    feed.add(videos(range(10), labelled=True))
    feed.collection.classify()
    feed.collection.change_setting("text.method", "paper")
    feed.add(videos(range(10, 15)))
    assert predicted(feed) == truth(videos(range(10, 15)))


def test_a_channel_speaks_for_a_video_that_says_nothing(feed):
    rest = [row | {"channel": row["id"].partition("/")[0]} for row in videos(range(10, 15))]
    feed.add(videos(range(10), labelled=True) + rest)
    feed.collection.classify()
    mute = [video(f"{name}/mute", "harbour lights", 0, channel=name) for name in SUBJECTS]
    feed.add(mute)
    assert predicted(feed) == truth(rest + mute)


def test_unlabelled_videos_teach_words_that_no_labelled_one_has(feed):
    strangers = videos(range(100, 110), vocabulary=slice(8, 16))
    bridges = videos(range(10, 50), vocabulary=slice(0, 16))
    feed.add(videos(range(5), labelled=True) + bridges + strangers)
    feed.collection.classify()
    assert truth(strangers).items() <= predicted(feed).items()


def test_accuracy_is_measured_on_videos_that_the_model_has_not_seen(feed):
    feed.add([video(f"v{i}", " ".join(words(i, 4)), i, category="ab"[i % 2]) for i in range(60)])
    assert feed.collection.classify().accuracy < 0.7


def test_predictions_follow_edits_and_removals(feed):
    labelled, (space, football) = videos(range(6), labelled=True), videos([9])[:2]
    feed.add([*labelled, space, football])
    feed.collection.classify("knn", neighbours=3)
    feed.add([space | {"title": football["title"]}, football | {"category": "cooking"}])
    feed.conn.execute(
        "UPDATE vidmine_data.videos SET category = NULL WHERE external_id = 'space/0'"
    )
    feed.collection.remove("cooking/0")
    settle(feed.collection)
    assert predicted(feed) == {"space/9": "football", "space/0": "space"}


@pytest.mark.parametrize("method", ["linear", "rbf", "knn"])
def test_one_label_for_each_of_two_categories_is_enough(feed, method):
    two = {"subjects": SUBJECTS[:2], "vocabulary": slice(0, 4)}
    feed.add(videos([0], labelled=True, **two) + videos([1, 2], **two))
    feed.collection.classify(method)
    assert predicted(feed) == truth(videos([1, 2], **two))


def test_past_the_limit_a_sample_keeps_small_categories(feed, monkeypatch):
    monkeypatch.setitem(training.MOST_LABELLED, "rbf", 50)
    large = videos(range(94), labelled=True, subjects=["space"])
    feed.add(large + videos(range(6), labelled=True, subjects=["cooking"]))
    assert [it.labelled for it in feed.collection.classify("rbf").categories] == [47, 6]


def test_what_cannot_be_learnt_is_refused_and_the_old_model_stays(feed, monkeypatch):
    with pytest.raises(VidmineError, match="two categories or more"):
        feed.collection.classify()
    feed.add([video(name, "the", 0, category=name) for name in "ab"])
    with pytest.raises(VidmineError, match="any keywords"):
        feed.collection.classify()
    feed.add(videos(range(3), labelled=True))
    trained = feed.collection.classify()
    monkeypatch.setattr(training, "MOST_CATEGORIES", 4)
    with pytest.raises(VidmineError, match="There are 5 categories"):
        feed.collection.classify()
    with pytest.raises(UsageError, match="Only knn"):
        feed.collection.classify("rbf", neighbours=3)
    assert feed.collection.classifier() == trained


def test_the_command_reports_accuracy(feed, vidmine):
    feed.add(videos(range(10), labelled=True) + videos([11]))
    done = vidmine("--database", feed.collection.url, "classify", "--format", "json")
    assert {row["category"]: row["predicted"] for row in json.loads(done.stdout)} == dict.fromkeys(
        SUBJECTS, 1
    )
    assert "accuracy on 30 labelled videos: 100.0%" in done.stderr


def test_the_stored_numbers_score_as_scikit_learns_rbf_svm():
    rng = np.random.default_rng(1)
    vectors = sparse.csr_matrix(normalize(rng.random((60, 8)) ** 4), dtype=np.float32)
    labels = np.arange(40) % 3
    svm = SVC(gamma=1 / (2 * models.SIGMA**2), C=2 * models.SIGMA**2)
    wanted = OneVsRestClassifier(svm).fit(vectors[:40], labels).decision_function(vectors[40:])
    found = learning.rbf_svm(vectors[:40], labels).scores(vectors[40:])
    np.testing.assert_allclose(found, wanted, atol=0.01)
