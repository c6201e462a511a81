"""Chinese segmentation and parts of speech, by jieba."""

import warnings
from collections.abc import Iterable, Iterator
from functools import cache

with warnings.catch_warnings(action="ignore"):  # Python complains of escapes in jieba's source.
    import jieba

# Weight of a user's word in the segmenter, as a corpus count: enough to beat any other split.
USER_WORD_COUNT = 1_000_000
# The same for a learnt word. It is fixed, so that a text's cut does not change as counts grow.
LEARNT_WORD_COUNT = 2_000


@cache
def _dictionary() -> tuple[dict[str, int], int, dict[str, str]]:
    """Read jieba's dictionary, with its tags, and without its cache in the shared temp folder."""
    with jieba.Tokenizer().get_dict_file() as file:
        fields = file.read().decode().split()
    words, counts = fields[::3], list(map(int, fields[1::3]))
    prefixes = {word[:end]: 0 for word in words for end in range(1, len(word))}
    prefixes.update(zip(words, counts, strict=True))
    shared_tags = {tag: tag for tag in set(fields[2::3])}
    tags = dict(zip(words, map(shared_tags.__getitem__, fields[2::3]), strict=True))
    return prefixes, sum(counts), tags


def is_noun(word: str) -> bool:
    """Whether a word is usually a noun. A new one is taken for one from three characters on."""
    return _dictionary()[2].get(word, "n" if len(word) > 2 else "").startswith("n")


class Segmenter:
    """Cuts runs of simplified Han characters into words."""

    def __init__(self, user_words: Iterable[str] = (), learnt_words: Iterable[str] = ()) -> None:
        counts, total, self._tags = _dictionary()
        self._jieba = jieba.Tokenizer()
        self._jieba.FREQ, self._jieba.total, self._jieba.initialized = counts, total, True
        added = dict.fromkeys(learnt_words, LEARNT_WORD_COUNT)
        added |= dict.fromkeys(user_words, USER_WORD_COUNT)
        if added:
            prefixes = {word[:end]: 0 for word in added for end in range(1, len(word))}
            self._jieba.FREQ = prefixes | counts | added

    def knows(self, run: str) -> bool:
        """Whether the dictionary has a run, and often enough that it is not cut when alone."""
        return list(self._jieba.cut(run, HMM=False)) == [run]

    def cut(self, run: str) -> list[str]:
        """Split a run into words that join up to it again."""
        return list(self._jieba.cut(run))

    def tag(self, word: str) -> str:
        """Give the word's usual part of speech in jieba's notation, or '' for a new word.

        A look-up is ten times as fast as tagging in context, and titles offer little context.
        """
        return self._tags.get(word, "")

    def inner_spans(self, word: str) -> Iterator[tuple[int, int]]:
        """Find the known words inside a longer one, such as 航天 in 航天员."""
        for length in range(2, min(len(word), 5)):
            for start in range(len(word) - length + 1):
                if self._jieba.FREQ.get(word[start : start + length]):
                    yield start, start + length
