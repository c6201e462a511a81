"""The whole text side in memory, for experiments that need no database."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vidmine_db.text.corpus import Corpus, Matrix, Vocabulary
from vidmine_db.text.methods import Method
from vidmine_db.text.neighbours import nearest
from vidmine_db.text.propagation import propagate
from vidmine_db.text.words import Kind, Tokeniser


class Text(NamedTuple):
    """What an uploader wrote, and when: in days since the epoch, or NaN."""

    title: str
    tags: Sequence[str] = ()
    day: float = np.nan
    channel: str | None = None


def read(texts: Sequence[Text], tokeniser: Tokeniser) -> tuple[Corpus, list[str]]:
    """Tokenise texts that are in order of time, undated last. Also give each column's spelling."""
    columns: dict[str, int] = {}
    first, entries, starts = [], [], [0]
    for text in texts:
        for field, written in enumerate([text.title, *text.tags]):
            for word in tokeniser.words(written):
                if columns.setdefault(word.stem, len(columns)) == len(first):
                    first.append(word)
                entries.append((columns[word.stem], field, word.inner))
        starts.append(len(entries))
    keywords, fields, inner = np.array(entries, np.int32).reshape(-1, 3).T.copy()
    used = Matrix((np.ones(len(keywords)), keywords, starts), (len(texts), len(first)), copy=True)
    used.sum_duplicates()
    vocabulary = Vocabulary(
        len(texts),
        np.bincount(used.indices, minlength=len(first)),
        np.array([word.kind != Kind.CODE for word in first], bool),
        np.array([word.kind not in (Kind.CODE, Kind.MODIFIER) for word in first], bool),
    )
    names = [text.channel or f"\0{row}" for row, text in enumerate(texts)]
    numbers = {name: number for number, name in enumerate(names)}
    channels = np.array([numbers[name] for name in names], np.int64)
    days = np.array([text.day for text in texts], float)
    corpus = Corpus(np.array(starts), keywords, fields, inner > 0, days, channels, vocabulary)
    return corpus, [word.spelling for word in first]


def enrich(corpus: Corpus, method: Method) -> tuple[Matrix, Matrix, Matrix]:
    """Give the original vectors, the graph of cosines and the propagated vectors."""
    rows = np.arange(len(corpus))
    original = corpus.subjects(corpus.vectors(sublinear=method.sublinear))
    graph = nearest(
        original, corpus.days, rows, method.neighbours, method.least_cosine, method.reach
    )
    spread, stay = method.transition(graph)
    sizes = method.sizes(original)
    return original, graph, propagate(original, spread, stay, sizes, method.iterations, rows)
