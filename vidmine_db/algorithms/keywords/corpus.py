"""The words of a set of videos as arrays, and their TF-IDF vectors."""

from dataclasses import dataclass

import numpy as np

from vidmine_db.algorithms.arrays import Flags, Floats, Ints, rows_of
from vidmine_db.algorithms.sparse import Matrix, keep_entries, unit_rows

TITLE = 0
# Videos on other subjects that the default weights imagine. Without them, the very words that a
# handful of videos share would weigh nothing. `vidmine_data.query_keywords` does the same.
IMAGINED_VIDEOS = 100


@dataclass(frozen=True)
class Vocabulary:
    """What is known of each keyword, by column."""

    # The number of videos in the whole collection, and of those that use each keyword.
    total: int
    videos: Ints
    # Whether it can be a subject, unlike a number; whether it is worth showing as an addition.
    subject: Flags
    showable: Flags

    def idf(self, padding: int) -> Floats:
        """The paper's inverse video frequency, as if there were `padding` more videos."""
        return np.log((self.total + padding + 1) / (np.minimum(self.videos, self.total) + 0.5))


@dataclass(frozen=True)
class Corpus:
    """Videos in order of time, the undated ones last. Video i has words starts[i]:starts[i + 1]."""

    starts: Ints
    # For each word: its column, where it stands (TITLE or the tag's number, from 1), and whether
    # it is only part of a longer word.
    keywords: Ints
    fields: Ints
    inner: Flags
    # For each video: days since the epoch or NaN, and a number for its channel.
    days: Floats
    channels: Ints
    vocabulary: Vocabulary

    def __len__(self) -> int:
        return len(self.days)

    @property
    def rows(self) -> Ints:
        """The video of each word."""
        return rows_of(self.starts)

    @property
    def tags(self) -> Ints:
        """For each word, a number that names its video and its place among that video's tags."""
        return tag_numbers(self.rows, self.fields)

    def counts(self, weights: Floats | Flags) -> Matrix:
        """Add up one weight for each word into a matrix of videos by keywords."""
        shape = (len(self), len(self.vocabulary.videos))
        counts = Matrix((weights.astype(np.float32), self.keywords, self.starts), shape, copy=True)
        counts.sum_duplicates()
        counts.eliminate_zeros()
        return counts

    def vectors(self, kept: Flags | None = None, smoothed: bool = True) -> Matrix:
        """TF-IDF vectors of unit length, from all words or from those that `kept` marks.

        Unless `smoothed`, they are exactly those of the paper's equation 1.
        """
        vectors = self.counts(np.ones(len(self.keywords), bool) if kept is None else kept)
        if smoothed:
            vectors.data = 1 + np.log(vectors.data)
        idf = self.vocabulary.idf(IMAGINED_VIDEOS if smoothed else 0)
        vectors.data *= idf.astype(np.float32)[vectors.indices]
        return unit_rows(vectors)

    def subjects(self, vectors: Matrix) -> Matrix:
        """The same vectors without numbers and file names, at unit length again."""
        return unit_rows(keep_entries(vectors, self.vocabulary.subject[vectors.indices]))


def tag_numbers(rows: Ints, fields: Ints) -> Ints:
    """Pack a video's row and a tag's place into one number."""
    return rows.astype(np.int64) << 32 | fields
