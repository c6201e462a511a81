"""A corpus made in memory."""

from typing import NamedTuple

import numpy as np

from vidmine_db.algorithms.arrays import rows_of
from vidmine_db.algorithms.keywords.corpus import Corpus, Vocabulary
from vidmine_db.algorithms.keywords.words import Kind, Tokeniser, split_texts


class Text(NamedTuple):
    title: str
    tags: list = ()
    channel: str | None = None


def corpus_of(texts):
    words, starts, indexes, fields = split_texts([[t.title, *t.tags] for t in texts], Tokeniser())
    _, firsts, columns = np.unique([word.stem for word in words], True, True)
    keywords = columns[indexes].astype(np.int32)
    users = np.unique([keywords, rows_of(starts)], axis=1)[0]
    subject = np.array([words[first].kind != Kind.CODE for first in firsts])
    channels = np.array([hash(text.channel or row) for row, text in enumerate(texts)])
    vocabulary = Vocabulary(len(texts), np.bincount(users), subject, subject)
    undated = np.full(len(texts), np.nan)
    return Corpus(starts, keywords, fields >> 1, fields & 1 > 0, undated, channels, vocabulary)
