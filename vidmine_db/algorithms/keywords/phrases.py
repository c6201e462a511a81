"""Phrases that several titles share, as somebody wrote them."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from vidmine_db.algorithms.keywords.chinese import is_noun
from vidmine_db.algorithms.keywords.letters import HAN, fold
from vidmine_db.algorithms.keywords.mentions import mentions
from vidmine_db.algorithms.keywords.stop_words import STOP_WORDS
from vidmine_db.algorithms.keywords.vocabulary import is_chinese

MOST_WORDS = 6
# A word is part of a longer name if this share of the titles have it there.
NAME_SHARE = 0.5
# The share of a word's uses within sentences that must have a capital, for it to be a name.
LEAST_CAPITALISED = 0.8

# What may stand between two words of a phrase: a few stop words, or a mark within a name.
_WITHIN = re.compile(r"[-.·&'’]|(?:['’]s)?[\w ]{0,8}| & |\. ").fullmatch

# A small word that ends a name, as in `Jared Pobre in Mexico`.
_UNLINKING = re.compile(r"(?i) (?:in|on|at|to|for|from|with|by|is|as) ")

Written: TypeAlias = dict[tuple[int, ...], str]
"""Phrases, as their keywords, and the commonest text of each."""


class Title(NamedTuple):
    """A title, and the keyword and spelling of each of its whole words in order."""

    text: str
    keywords: Sequence[int]
    spellings: Sequence[str]


def phrases_of(title: Title, shared: Container[int]) -> Iterator[tuple[tuple[int, ...], str]]:
    """Each run of different shared words within a clause: its keywords, and its text."""
    text = unicodedata.normalize("NFKC", title.text)
    lower = text.lower()
    text = text if len(text) == len(lower) else lower
    # The words that lead up to this one, and where each starts.
    run: tuple[int, ...] = ()
    starts: list[int] = []
    end = 0
    for keyword, spelling in zip(title.keywords, title.spellings, strict=True):
        start = lower.find(spelling.lower(), end)
        if start < 0 or keyword not in shared or keyword in run or not _WITHIN(lower[end:start]):
            run, starts = (), []
        if start >= 0:
            end = start + len(spelling)
            if keyword in shared:
                run, starts = (*run, keyword)[-MOST_WORDS:], [*starts, start][-MOST_WORDS:]
                yield from ((run[at:], text[first:end]) for at, first in enumerate(starts))


def name_with(word: int, title: Title, sources: Sequence[Title]) -> str | None:
    """The whole name in which `sources` use a word that `title` lacks, if it is in one.

    A word alone, such as `wife` or `files`, is seldom what a video is about.
    """
    least, texts = NAME_SHARE * len(sources), defaultdict(list)
    uses = Counter(keyword for source in sources for keyword in set(source.keywords))
    shared = {keyword for keyword, count in uses.items() if count >= least}
    for source in sources:
        for phrase, text in dict(phrases_of(source, shared)).items():
            texts[phrase].append(text)
    written = {
        phrase: Counter(found).most_common(1)[0][0]
        for phrase, found in texts.items()
        if len(found) >= least
    }
    if (word,) not in written:
        return None
    if is_chinese(written[word,]):
        name = _compound(word, set(title.keywords), written, [it.text for it in sources])
    else:
        name = _proper_name(word, written, [it.text for it in sources])
    return name if name and not mentions(title.text, name) else None


def _proper_name(word: int, written: Written, titles: list[str]) -> str | None:
    """The longest phrase around a word whose words all have capitals within sentences."""
    sentences = " | ".join(filter(_is_sentence, titles))
    proper = {it[0] for it in written if not it[1:] and _is_capitalised(written[it], sentences)}
    phrases = [phrase for phrase in written if word in phrase and proper.issuperset(phrase)]
    names = [written[it] for it in phrases if not _UNLINKING.search(written[it])]
    if not names:
        return None
    name = max(names, key=len)
    # It is only a part if it mostly stands beside another capital, as Gox does in Mt. Gox.
    longer = re.findall(rf"\b[A-Z]\w*\.? {re.escape(name)}|{re.escape(name)}\.? [A-Z]", sentences)
    return name if len(longer) <= NAME_SHARE * sentences.count(name) else None


def _compound(word: int, own: set[int], written: Written, titles: list[str]) -> str | None:
    """Chinese has no capitals. There a name is an `own` word and the nouns that follow it."""
    nouns = {it[0] for it in written if not it[1:] and is_noun(fold(written[it]))} - own
    phrases = [it for it in written if it[0] in own and word in it and nouns.issuperset(it[1:])]
    if not phrases:
        return None
    phrase = max(phrases, key=len)
    name = written[phrase]
    after = Counter(re.findall(f"{re.escape(name)}([{HAN}])", " ".join(titles)))
    goes_on = [letter for letter, count in after.items() if count >= NAME_SHARE * len(titles)]
    # It may go on with another own word. With anything else it is half of a name.
    ends = any(it[:-1] == phrase and it[-1] in own for it in written)
    return name if (ends or not goes_on) and " " not in name else None


def _is_sentence(text: str) -> bool:
    """Whether a title keeps its capitals for names."""
    return any(word.islower() and word[3:] and word not in STOP_WORDS for word in text.split())


def _is_capitalised(word: str, sentences: str) -> bool:
    uses = re.findall(rf"(?i)(?<=\w[ -]){re.escape(word)}\b", sentences)
    return bool(uses) and sum(use[0].isupper() for use in uses) >= LEAST_CAPITALISED * len(uses)
