"""The words of a set of videos as arrays, and their TF-IDF vectors."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from vidmine_db.algorithms.arrays import Flags, Floats, Ints, rows_of
from vidmine_db.algorithms.keywords.vocabulary import Vocabulary, inverse_frequency
from vidmine_db.algorithms.sparse import Matrix, keep_entries, unit_rows

# The default IDF counts this many more videos than there are. Without them, the words that a
# handful of videos share would weigh nothing. `vidmine_data.query_keywords` does the same.
IMAGINED_VIDEOS = 100


class Origin(IntEnum):
    """The kinds of text and of edge in `vidmine_data.kinds` that an algorithm asks for by name."""

    TITLE = 1
    TAG = 2
    COPY = 3
    NEIGHBOUR = 4


@dataclass(frozen=True)
class Corpus:
    """Videos in order of time, the undated ones last. Video i has words starts[i]:starts[i + 1]."""

    starts: Ints
    # For each word: its column, its text's kind, that text's place from 1 among the video's texts
    # of the kind, and whether it is only part of a longer word.
    keywords: Ints
    kinds: Ints
    places: Ints
    inner: Flags
    # For each video: days since the epoch or NaN, and a number for its channel.
    days: Floats
    channels: Ints
    vocabulary: Vocabulary
    # What each kind of text or edge weighs, by its number.
    kind_weights: Floats

    def __len__(self) -> int:
        return len(self.days)

    @property
    def rows(self) -> Ints:
        """The video of each word."""
        return rows_of(self.starts)

    @property
    def tags(self) -> Ints:
        """For each word in a tag, a number that names the video and the tag. -1 for other words."""
        return np.where(self.kinds == Origin.TAG, tag_numbers(self.rows, self.places), -1)

    def counts(self, weights: Floats | Flags | bool = True) -> Matrix:
        """Add up a weight for each word, or 1, into a matrix of videos by keywords."""
        shape = (len(self), len(self.vocabulary.videos))
        values = np.full(len(self.keywords), weights, np.float32)
        counts = Matrix((values, self.keywords, self.starts), shape, copy=True)
        counts.sum_duplicates()
        counts.eliminate_zeros()
        return counts

    def vectors(self, kept: Flags | bool = True, smoothed: bool = True) -> Matrix:
        """TF-IDF vectors of unit length, from all words or from those that `kept` marks.

        Unless `smoothed`, they are exactly those of the paper's equation 1.
        """
        vectors = self.counts(kept * self.kind_weights[self.kinds])
        if smoothed:
            vectors.data = np.where(vectors.data < 1, vectors.data, 1 + np.log(vectors.data))
        users, total = self.vocabulary.videos, self.vocabulary.total
        idf = inverse_frequency(np.minimum(users, total), total + smoothed * IMAGINED_VIDEOS, 0)
        vectors.data *= idf.astype(np.float32)[vectors.indices]
        return unit_rows(vectors)

    def subjects(self, vectors: Matrix) -> Matrix:
        """The same vectors without numbers and file names, at unit length again."""
        return unit_rows(keep_entries(vectors, self.vocabulary.subject[vectors.indices]))


def tag_numbers(rows: Ints, places: Ints) -> Ints:
    """Pack a video's row and a tag's place into one number."""
    return rows.astype(np.int64) << 32 | places
