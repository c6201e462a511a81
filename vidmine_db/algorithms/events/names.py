"""Name an event or a topic by a phrase that its titles share, as somebody wrote it."""

import re
from collections import Counter
from collections.abc import Sequence

from vidmine_db.algorithms.keywords.phrases import Title, phrases_of
from vidmine_db.algorithms.keywords.vocabulary import is_chinese
from vidmine_db.algorithms.keywords.words import symbols_of

# A phrase must hold one of so many first keywords.
LEADING_KEYWORDS = 4
# A phrase scores its words' weights times this power of the share of titles that hold it. Lower
# gives longer names, which fewer of the titles bear out.
SHARE_EXPONENT = 0.35
LEAST_SHARE = 0.1
# What a word weighs if it is none of the group's keywords, where the first of those weighs 1, and
# each later one this share of the one before.
OTHER_WEIGHT, NEXT_WEIGHT = 0.15, 0.9
# What a learnt name of several words weighs more, or `Season 4 Trailer` would outweigh its show.
NAME_WEIGHT = 1.3
# A topic gets a second phrase if that is in this share of its titles, and they lack the first.
SECOND_SHARE = 0.15


def name_of(titles: Sequence[Title], keywords: Sequence[int], *, topic: bool) -> str:
    """A name for a group with these `keywords`, best first; or '' if its titles share none.

    One word can name a topic. It says too little of an event.
    """
    uses = Counter(word for title in titles for word in set(title.keywords))
    ranks = {word: NEXT_WEIGHT**rank for rank, word in enumerate(keywords)}
    weights = {word: n**0.5 * ranks.get(word, OTHER_WEIGHT) for word, n in uses.items() if n > 1}
    for word in {word for it in titles for word, text in zip(*it[1:], strict=True) if " " in text}:
        if word in weights:
            weights[word] *= NAME_WEIGHT
    leading = set(keywords[:LEADING_KEYWORDS])
    phrases = [dict(phrases_of(title, weights)) for title in titles]

    def best(among: list[dict[tuple[int, ...], str]], least: float) -> tuple[int, ...]:
        counts = Counter(phrase for found in among for phrase, text in found.items() if _fits(text))
        scores = {
            phrase: count**SHARE_EXPONENT * sum(map(weights.__getitem__, phrase))
            for phrase, count in counts.items()
            if count >= max(2, least * len(titles)) and not leading.isdisjoint(phrase)
        }
        return max(scores, key=scores.__getitem__, default=())

    def written(phrase: tuple[int, ...]) -> str:
        return Counter(found[phrase] for found in phrases if phrase in found).most_common(1)[0][0]

    first = best(phrases, LEAST_SHARE)
    if len(first) < (1 if topic else 2):
        return ""
    name = written(first)
    others = [found for found in phrases if not any((word,) in found for word in first)]
    second = written(found) if topic and (found := best(others, SECOND_SHARE)) else name
    one, two = ("".join(symbols_of(text)) for text in (name, second))
    if one in two or two in one:
        return max(name, second, key=len)
    return f"{name}{'、' if is_chinese(name) else ', '}{second}"


def _fits(text: str) -> bool:
    """A name is no lone letter, and has no preposition of some language at an end, such as `en`."""
    return len(text) > 1 and not re.search(r"^[a-z]{1,2} | [a-z]{1,2}$", text)
