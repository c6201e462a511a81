"""Learning a collection's own words: Chinese ones that jieba lacks, and names such as New York.

Both are runs of symbols (Han characters, or words between spaces) that recur, that hold together,
and that stand beside many different things.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from vidmine_db.algorithms.arrays import Floats, Ints, run_bounds
from vidmine_db.algorithms.keywords.chinese import Segmenter
from vidmine_db.algorithms.keywords.stop_words import PLACEHOLDERS, STOP_WORDS
from vidmine_db.algorithms.keywords.words import LONGEST_WORD, han_runs, spaced_runs, symbols_of

# Distinct texts that must hold a run. With fewer, chance combinations are learnt.
LEAST_USES = 8
# The longest run, in Han characters and in words.
MOST_CHARACTERS = 6
MOST_WORDS = 4
# A run is a fragment of something longer if one symbol precedes or follows this share of its uses.
FRAGMENT_SHARE = 0.5
# The pointwise mutual information, in nats, that the two parts of a run need at every split.
LEAST_INFORMATION = 3.5
# The share of the rarer part's uses that the run must account for. Lower learns more phrases.
LEAST_HAN_SHARE = 0.15
LEAST_NAME_SHARE = 0.5
# The same where one part is a Chinese name and the other a word, as in 硅谷银行.
LEAST_COMPOUND_SHARE = 0.35
# The share of a name's uses in which it has capitals. Lower learns phrases such as `death toll`.
LEAST_CAPITALISED = 0.8
# Stop words that may stand inside a name, as in Game of Thrones.
LINKING_WORDS = frozenset({"of", "the"})
# jieba's tags for verbs, adverbs, prepositions, conjunctions, particles and pronouns.
_GRAMMAR_TAGS = tuple("vdpcuyr")
_NEVER_FIRST = "的了是有很就也都又还被在和与把让当太"
_NEVER_LAST = "的了是吗呢吧啊被在与把第"


class _Run(NamedTuple):
    """A recurring run of symbols."""

    length: int
    places: Ints
    # For each split into two parts, the share of the rarer part's uses that lie in this run.
    shares: Floats

    @property
    def span(self) -> slice:
        """Where it first stands."""
        return slice(self.places[0], self.places[0] + self.length)


def learn_words(texts: Collection[str]) -> dict[str, int]:
    """Find the words of some distinct texts, folded, each with its number of uses."""
    return _chinese_words(texts) | _names(texts)


def _chinese_words(texts: Collection[str]) -> dict[str, int]:
    symbols = np.frombuffer(han_runs(texts).encode("utf-32-le"), np.uint32)
    runs = list(_cohesive_runs(symbols, MOST_CHARACTERS, LEAST_HAN_SHARE))
    if not runs:
        return {}
    segmenter = Segmenter()
    spelled = {"".join(map(chr, symbols[run.span])): run for run in runs}
    new = {text: run for text, run in spelled.items() if not segmenter.knows(text)}
    return {
        text: len(run.places)
        for text, run in new.items()
        if "0" not in text and not _is_phrase(text, run.shares, new, segmenter)
    }


def _is_phrase(text: str, shares: Floats, learnt: Collection[str], segmenter: Segmenter) -> bool:
    """Whether a run is a word with a verb or a particle, or a name that mostly stands apart."""

    def is_word(part: str) -> bool:
        return len(part) > 1 and (part in learnt or segmenter.knows(part))

    def is_name(part: str) -> bool:
        return part in learnt or segmenter.tag(part).startswith(("nr", "ns"))

    def is_grammar(part: str) -> bool:
        return part in STOP_WORDS or segmenter.tag(part).startswith(_GRAMMAR_TAGS)

    if text[0] in _NEVER_FIRST or text[-1] in _NEVER_LAST:
        return True
    for split, share in enumerate(shares, 1):
        left, right = text[:split], text[split:]
        names = is_name(left) or is_name(right)
        if names and is_word(left) and is_word(right) and share < LEAST_COMPOUND_SHARE:
            return True
        if is_word(left) and is_grammar(right) and (len(right) == 1 or is_name(left)):
            return True
        if len(left) == 1 and is_grammar(left) and right in learnt:
            return True
    return False


def _names(texts: Iterable[str]) -> dict[str, int]:
    written, folded = spaced_runs(texts)
    numbers = {"": 0}
    symbols = np.array([numbers.setdefault(word, len(numbers)) for word in folded], np.int64)
    in_lower_case = np.array([not word[:1].isupper() for word in written])
    found = {}
    for run in _cohesive_runs(symbols, MOST_WORDS, LEAST_NAME_SHARE):
        words, places = folded[run.span], run.places
        unfit = (STOP_WORDS | PLACEHOLDERS).intersection(words) - LINKING_WORDS
        if unfit or LINKING_WORDS & {words[0], words[-1]}:
            continue
        capitalised = ~(in_lower_case[places] | in_lower_case[places + run.length - 1])
        if capitalised.mean() >= LEAST_CAPITALISED and len(name := " ".join(words)) <= LONGEST_WORD:
            found[name] = len(places)
    return found


def _cohesive_runs(symbols: Ints, longest: int, least_share: float) -> Iterator[_Run]:
    """Find the runs that recur, hold together and are no fragments. The symbol 0 is a break."""
    symbols = np.concatenate([symbols, np.zeros(longest + 1, np.int64)])
    total = np.count_nonzero(symbols)
    # uses[n][place] counts the run of n symbols that starts at a place, or is 0 if that is rare.
    uses = {1: np.bincount(symbols)[symbols] * (symbols > 0)}
    places = np.flatnonzero(uses[1])
    runs = symbols[places]
    for length in range(2, longest + 1):
        shorter = uses[length - 1]
        possible = np.minimum(shorter[places], shorter[places + 1]) >= LEAST_USES
        places = places[possible]
        extended = runs[possible] << 32 | symbols[places + length - 1]
        _, runs, counts = np.unique(extended, return_inverse=True, return_counts=True)
        uses[length] = np.zeros(len(symbols), np.int32)
        uses[length][places] = count = counts[runs]
        cohesive = count >= LEAST_USES
        for split in range(1, length):
            left, right = uses[split][places], uses[length - split][places + split]
            cohesive &= count * total > np.exp(LEAST_INFORMATION) * left * right
            cohesive &= count >= least_share * np.minimum(left, right)
        order = np.flatnonzero(cohesive)[np.argsort(runs[cohesive], kind="stable")]
        for start, end in pairwise(run_bounds(runs[order])):
            found = places[order[start:end]]
            if _is_varied(symbols[found - 1]) and _is_varied(symbols[found + length]):
                rarer = [
                    min(uses[split][found[0]], uses[length - split][found[0] + split])
                    for split in range(1, length)
                ]
                yield _Run(length, found, len(found) / np.array(rarer))


def _is_varied(beside: Ints) -> bool:
    commonest = max(Counter(beside[beside > 0].tolist()).values(), default=0)
    return commonest < FRAGMENT_SHARE * len(beside)


def holders(texts: Iterable[str], words: Collection[str]) -> list[bool]:
    """For each text, whether one of some learnt words may stand in it."""
    # Two symbols are enough to tell, and a look-up is far quicker than a search for each word.
    pairs = {tuple(symbols_of(word))[:2] for word in words}
    return [not pairs.isdisjoint(pairwise(symbols_of(text))) for text in texts]
