"""A corpus made in memory."""

from typing import NamedTuple

import numpy as np

from vidmine_db.algorithms.arrays import rows_of
from vidmine_db.algorithms.keywords.corpus import Corpus, Origin
from vidmine_db.algorithms.keywords.vocabulary import Vocabulary
from vidmine_db.algorithms.keywords.words import Tokeniser, WordKind, split_texts, unpack_fields


class Text(NamedTuple):
    title: str
    tags: list = ()
    channel: str | None = None


def corpus_of(texts):
    videos = [[(Origin.TITLE, [text.title]), (Origin.TAG, text.tags)] for text in texts]
    words, starts, indexes, fields = split_texts(videos, Tokeniser())
    _, firsts, columns = np.unique([word.stem for word in words], True, True)
    keywords = columns[indexes].astype(np.int32)
    users = np.unique([keywords, rows_of(starts)], axis=1)[0]
    subject = np.array([words[first].kind != WordKind.CODE for first in firsts])
    channels = np.array([hash(text.channel or row) for row, text in enumerate(texts)])
    vocabulary = Vocabulary(firsts, len(texts), np.bincount(users), subject, subject)
    undated = np.full(len(texts), np.nan)
    return Corpus(
        starts, keywords, *unpack_fields(fields), undated, channels, vocabulary, np.ones(3)
    )
