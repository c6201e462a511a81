"""From a video's texts to the `tsvector` by which it is found, whatever the segmenter made of them.

A text is a row of units, each with a position. A unit is a run of letters, a run of digits, or one
character of a script without spaces. Such a character is filed together with the next one, so that
any stretch of Chinese is a phrase of pairs. `vidmine_data.pattern` makes the same of a query.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby

from vidmine_db.algorithms.keywords.letters import HAN, fold, stem
from vidmine_db.algorithms.keywords.stop_words import ACRONYMS, STOP_WORDS

# Han, Thai and Lao, Burmese, Khmer, kana, and Korean, whose particles are joined to their words.
UNSPACED = f"{HAN}\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3041-\u30ff\uac00-\ud7a3"
# Traditional characters that are simplified in some words only, as in 瞭解, 藉口 and 看著.
VARIANTS = str.maketrans("瞭藉著", "了借着")
# Letters of a word, or digits of a number, that tell it from others.
LONGEST_UNIT = 64
# The characters of one video that are filed. More might not fit in a `tsvector`.
MOST_CHARACTERS = 70_000

_SYMBOLS = "\ud800-\uf8ff\U00010000-\U0001ffff\U00040000-\U0010ffff"
_LETTER = f"[^\\x00-\\x60{{-\\x7f{UNSPACED}{_SYMBOLS}]"
_UNITS = re.compile(f"([{UNSPACED}]+)|([0-9]+|{_LETTER}+)")
_SPACED_OUT = re.compile(f"(?<![{UNSPACED}])[{UNSPACED}](?: +[{UNSPACED}](?![{UNSPACED}]))+")
_COMPOUND = re.compile(r"(?<![^\W\d_])[^\W\d_]++(?:[-.'’&][^\W\d_]+)+")
_LANGUAGE = re.compile(r"(?<![a-z])[a-z](?:\+\+|#)(?![a-z+#])")
_LATIN = re.compile("[A-Za-z]+")
_HUMPS = re.compile("[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_PARTS = re.compile(r"[^\W\d_]+(?:[ '’]+[^\W\d_]+)*")
_ADDRESS = re.compile(r"https?://[!-~]+")
_EMOJI = re.compile("[\u2600-\u27bf\U0001f300-\U0001faff]")


def normalise(text: str) -> str:
    """Replace full-width letters, ligatures and the like by the ordinary ones."""
    return unicodedata.normalize("NFKC", text.replace("™", " "))


def units(text: str) -> list[str]:
    """The lexeme at each position of a normalised text."""
    folded = _SPACED_OUT.sub(lambda run: run[0].replace(" ", ""), fold(text).translate(VARIANTS))
    found: list[str] = []
    for run, word in _UNITS.findall(folded):
        found += [run[i : i + 2] for i in range(len(run))] or [stem(word[:LONGEST_UNIT])]
    return found


def _other_forms(text: str) -> list[str]:
    """What else finds a text: the joined form of Spider-Man, the parts of SolarEclipse, and US,
    C++ or an emoji, which folding would lose."""
    forms = _LANGUAGE.findall(text.lower()) + _EMOJI.findall(text)
    joined = " ".join("".join(filter(str.isalpha, it)) for it in _COMPOUND.findall(text))
    if joined:
        forms += filter(str.isascii, units(joined))
    for word in _LATIN.findall(f"{text} {joined}"):
        if len(humps := _HUMPS.findall(word)) > 1:
            forms += [stem(hump.lower()[:LONGEST_UNIT]) for hump in humps if len(hump) > 1]
        forms += [word] if word in ACRONYMS else []
    return forms


def _names(text: str) -> Iterator[str]:
    """Lexemes for the names that are all stop words, such as Her and The Who.

    One stop word is a name if it stands alone. Several are, if they open a part of the text or
    all have capitals.
    """
    for part in _PARTS.findall(text):
        words, first = part.split(), True
        for stopped, group in groupby(words, lambda word: word.lower() in STOP_WORDS):
            run = list(group)
            several = len(run) > 1 and (first or all(word[0].isupper() for word in run))
            if stopped and (several or len(words) == 1) and run[0].isascii():
                ends = range(min(len(run), 2), min(len(run), 8) + 1)
                yield from ("=" + " ".join(run[:end]).lower() for end in ends)
            first = False


@lru_cache(maxsize=100_000)
def _entries(text: str, weight: str) -> tuple[list[str], list[str]]:
    """A text's units, and its lexemes that need no position of their own."""
    others = _other_forms(text)
    return units(text), [*others, *_names(text)] if weight in "AB" else others


def document(texts: Iterable[tuple[str, str]], labels: Iterable[tuple[str, str]] = ()) -> str:
    """Write a `tsvector` of texts, each with its weight from A to D. No phrase spans two texts.

    A label, such as ("channel", "BBC News"), is what the filter `channel:"BBC News"` asks for.
    """
    entries = [f"'{name}={label_key(value)}'" for name, value in labels]
    position, room = 1, MOST_CHARACTERS
    for weight, text in texts:
        text = normalise(_ADDRESS.sub(" ", text) if weight == "D" else text)[:room]
        room -= len(text)
        # Tags repeat, and other texts would only crowd them out of the cache.
        placed, others = (_entries if weight in "BC" else _entries.__wrapped__)(text, weight)
        entries += [f"'{unit}':{place}{weight}" for place, unit in enumerate(placed, position)]
        # The other forms go in the gap that follows the text, with another gap on each side.
        position += len(placed) + 1
        entries += [f"'{form}':{position}{weight}" for form in set(others)]
        position += 2 * bool(others)
    return " ".join(entries)


def _runs(text: str) -> list[str]:
    return [run or word for run, word in _UNITS.findall(fold(normalise(text)).translate(VARIANTS))]


@lru_cache(maxsize=10_000)
def label_key(name: str) -> str:
    """A channel's or a category's name without case, accents, spaces or punctuation."""
    return "".join(_runs(name))[:200]


def stem_key(entry: str) -> str:
    """The same for a synonym or a stop word, and without English endings."""
    return "".join(map(stem, _runs(entry)))
