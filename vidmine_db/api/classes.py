"""Classification in the Python API."""

from dataclasses import dataclass
from typing import Literal, get_args

from vidmine_db import arguments
from vidmine_db.api.session import Session
from vidmine_db.errors import UsageError
from vidmine_db.waiting import waiting

Method = Literal["linear", "rbf", "knn"]
MOST_NEIGHBOURS = 200


@dataclass(frozen=True)
class Category:
    """A class: the videos that taught it, its cross-validated scores, and its predictions."""

    category: str
    labelled: int
    precision: float | None
    recall: float
    predicted: int
    one_channel: bool
    """Whether all its labelled videos are of one channel, so that its scores flatter it."""


@dataclass(frozen=True)
class Classifier:
    """A trained model. Its accuracies are from folds split by channel."""

    method: Method
    accuracy: float
    balanced_accuracy: float
    """The mean recall of the categories, so that small ones count as much as large."""
    categories: list[Category]
    unclassified: dict[str, int]
    """How many videos it leaves without a class, for each reason."""


@dataclass(frozen=True)
class Prediction:
    """The likeliest category of a video that has none."""

    video_id: int
    category: str
    confidence: float
    title: str


class ClassesApi(Session):
    """Learn categories from the videos that have one."""

    @waiting()
    def classify(self, method: Method = "linear", *, neighbours: int | None = None) -> Classifier:
        """Train a model, store it, and predict a category for the videos that have none.

        One that is unlike all labelled videos gets none. Later runs label new videos too.
        `neighbours` is the k of `knn`.
        """
        arguments.choice("method", method, get_args(Method))
        if neighbours is not None:
            neighbours = arguments.whole("neighbours", neighbours, 1, MOST_NEIGHBOURS)
            if method != "knn":
                raise UsageError("Only knn takes a number of neighbours.")
        from vidmine_db.pipeline.classes.training import train
        from vidmine_db.pipeline.keywords.stages import STAGES
        from vidmine_db.pipeline.stages import ADOPT
        from vidmine_db.workers.supervisor import work_until_done

        if any(stage.pending(self.conn) for stage in (ADOPT, *STAGES)):
            work_until_done(self, 1)
        train(self.conn, method, neighbours)
        trained = self.classifier()
        assert trained
        return trained

    def classifier(self) -> Classifier | None:
        """The stored model, if `classify` has made one."""
        query = """SELECT method, category, labelled, precision, recall, predicted, one_channel
                   FROM vidmine.categories ORDER BY labelled DESC, category"""
        rows = self.conn.execute(query).fetchall()
        if not rows:
            return None
        found = [Category(*row[1:]) for row in rows]
        accuracy = sum(it.recall * it.labelled for it in found) / sum(it.labelled for it in found)
        balanced = sum(it.recall for it in found) / len(found)
        query = "SELECT reason, count(*) FROM vidmine.unclassified GROUP BY 1 ORDER BY 2 DESC, 1"
        left_out: dict[str, int] = dict(self.conn.execute(query).fetchall())
        return Classifier(rows[0][0], accuracy, balanced, found, left_out)

    def predictions(self, category: str | None = None) -> list[Prediction]:
        """The predictions, of one category or of all, the most confident first."""
        if category is not None:
            arguments.text("category", category)
        query = """SELECT p.video_id, p.category, p.confidence, v.title
                   FROM vidmine.predictions p JOIN vidmine.videos v ON v.id = p.video_id
                   WHERE p.category = coalesce(%s, p.category)
                   ORDER BY p.confidence DESC, p.video_id"""
        return self._rows(Prediction, query, [category])
