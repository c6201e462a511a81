"""Folding and stemming: case, accents, traditional Chinese and English endings make no difference.

Folding goes character by character so that one table says it all. The database keeps a copy, and
`vidmine.search` folds a query with it exactly as titles were folded, in any locale.
"""

import unicodedata
from functools import cache

import Stemmer
from opencc import OpenCC

HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U0003ffff"
KATAKANA = "\u30a1-\u30ff"
HIRAGANA = "\u3041-\u309f"

_HAN_POINTS = range(0x3400, 0xA000)
_PRIVATE_POINTS = range(0xD800, 0xF900)
# Letters that readers take for accented ones, though Unicode gives them no decomposition.
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "ё": "е", "\u0307": ""}
)
# Marks that writers use or omit at will: accents, Hebrew and Arabic vowels, joiners, soft hyphen.
_OPTIONAL_MARKS = frozenset(
    [*range(0x300, 0x370), *range(0x5B0, 0x5BE), *range(0x64B, 0x653), 0x640, 0x200C, 0x200D, 0xAD]
)
_VARIATION_SELECTORS = range(0xFE00, 0xFE10)
_ENGLISH = Stemmer.Stemmer("english", 0)


def _fold(character: str) -> str:
    point = ord(character)
    if point in _OPTIONAL_MARKS:
        return ""
    category = unicodedata.category(character)
    if category[0] not in "LMN" or category == "Me" or point in _VARIATION_SELECTORS:
        return " "
    folded = character.casefold().translate(_PLAIN)
    # Only Latin and Greek: elsewhere a mark makes another letter, as in й, が and दि.
    if point < 0x400 or 0x1E00 <= point < 0x2000:
        parts = unicodedata.normalize("NFD", folded)
        return "".join(part for part in parts if ord(part) not in _OPTIONAL_MARKS)
    return folded


@cache
def foldings() -> dict[int, str]:
    """Map each code point that folding changes to its result; a separator becomes a space.

    Private-use characters and, but for Han, all beyond the basic plane are separators too. They
    are left out because they are many.
    """
    table = {
        point: _fold(chr(point))
        for point in range(1, 0x10000)
        if point not in _HAN_POINTS and point not in _PRIVATE_POINTS
    }
    simplified = OpenCC("t2s").convert(" ".join(map(chr, _HAN_POINTS))).split(" ")
    table.update(zip(_HAN_POINTS, simplified, strict=True))
    return {point: folded for point, folded in table.items() if folded != chr(point)}


def fold(text: str) -> str:
    """Fold text that is already in the normal form NFKC."""
    return text.translate(foldings())


def stem(word: str) -> str:
    """The stem of a folded English word, as `vidmine_data.stem` gives it. Others stay whole."""
    return str(_ENGLISH.stemWord(word)) if word.isascii() and word.isalpha() else word
