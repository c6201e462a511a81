"""From a text to its words."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import cache, cached_property, lru_cache
from itertools import chain, combinations
from typing import NamedTuple

import numpy as np

from vidmine_db.algorithms.arrays import Flags, Ints
from vidmine_db.algorithms.keywords.chinese import Segmenter
from vidmine_db.algorithms.keywords.letters import HAN, HIRAGANA, KATAKANA, fold, foldings
from vidmine_db.algorithms.keywords.letters import stem as _stem
from vidmine_db.algorithms.keywords.stop_words import ACRONYMS, PLACEHOLDERS, STOP_WORDS

# Characters. A longer run is an address or a hash, and would not fit an index entry for ever.
LONGEST_WORD = 64
# Analysed words kept for reuse. It bounds the memory of a worker that runs for months.
REMEMBERED_WORDS = 300_000


class WordKind(StrEnum):
    """What a word is, which decides where it counts."""

    WORD = "word"
    PERSON = "person"
    PLACE = "place"
    ORGANISATION = "organisation"
    # An adjective, an adverb or a lone character: it counts, and is never shown as an addition.
    MODIFIER = "modifier"
    # A number, a letter or a camera's file name: it can be searched, and makes no neighbours.
    CODE = "code"


class Word(NamedTuple):
    """One occurrence of a word. All spellings with the same stem are one keyword."""

    stem: str
    folded: str
    spelling: str
    kind: WordKind
    # Found inside a longer word, so that a search for it succeeds; not shown as a keyword.
    inner: bool = False


# jieba's tags. Pronouns, prepositions, conjunctions, particles and interjections are dropped.
_NAMES = {"nr": WordKind.PERSON, "ns": WordKind.PLACE, "nt": WordKind.ORGANISATION}
_FUNCTION_TAGS = tuple("rpcuyek")
_MODIFIER_TAGS = tuple("abdzfmqto")

_CONTRACTIONS = re.compile(r"(?i)\b[a-z]+n['’]t\b|(?<=\w)['’](?:s|re|ve|ll|d|m)\b")
_DOTTED = re.compile(r"(?<![A-Za-z.])[A-Za-z](?:\.[A-Za-z])+(?![A-Za-z])")
_CODE = re.compile(r"\d+|[a-z]|[a-z]*(?:0\d{2,}|\d{5,})[a-z\d]*|(?=(?:.*\d){3})[a-f\d]{8,}")
_NUMBERED = re.compile(r"\d{1,3}[号號]")
_TWO_WORDS = re.compile(f"[^\\W{HAN}] [^\\W{HAN}]")
_IS_HAN = re.compile(f"[{HAN}]").match
# The names that screen recorders and messengers give a file: all their words are placeholders.
_MACHINE_NAME = re.compile(
    r"(?i)(?:whatsapp video|screen ?(?:recording|recorder|record|cast|capture)(?: from)?|signal"
    r"|recording|capture|movie|output|export|录屏|屏幕录制|视频)[\W_]*\d[\d\W_]*(?:at[\d\W_]+)?(?:[ap]m)?"
)


@cache
def _runs() -> re.Pattern[str]:
    """Match a run of one script. `\\w` will not do: it splits दिल्ली at each vowel sign."""
    separators = re.escape("".join(chr(p) for p, folded in foldings().items() if folded == " "))
    other = f"[^\\x00 {separators}{HAN}{KATAKANA}{HIRAGANA}\ud800-\uf8ff\U00010000-\U0010ffff]"
    return re.compile(
        f"([{HAN}]+)|((?<![A-Za-z])[A-Za-z](?:\\+\\+|#)(?![A-Za-z+#])"
        f"|{other}+|[\u30a1-\u30fa\u30fc-\u30ff]+|[{HIRAGANA}]+)"
    )


def _normalise(text: str) -> str:
    text = unicodedata.normalize("NFKC", text.replace("™", " "))
    if "'" in text or "’" in text:
        text = _CONTRACTIONS.sub(" ", text)
    if "." in text:
        text = _DOTTED.sub(lambda match: match[0].replace(".", ""), text)
    return text


@lru_cache(maxsize=REMEMBERED_WORDS)
def _fold_run(run: str) -> str:
    if run in ACRONYMS:
        return run
    return run.lower() if run.isascii() else fold(run)


def _key(text: str) -> str:
    """Fold a phrase. Only words that would otherwise run together keep a space between them."""
    key = ""
    for han, other in _runs().findall(_normalise(text)):
        key += " " if other and key and not _IS_HAN(key[-1]) else ""
        key += _fold_run(han or other)
    return key


def stem_of(text: str) -> str:
    """What all spellings of a word or a phrase have in common."""
    return _stem(_key(text))


def han_runs(texts: Iterable[str]) -> str:
    """The folded Han characters of some texts, with a null for each break.

    A number starts a run, as 0. So 岁女孩 is a fragment of 8岁女孩, but 流浪地球2 leaves a name.
    """
    text = re.sub(r"\d+", " 0", "\n".join(_normalise(text) for text in texts if not text.isascii()))
    return fold("\0".join(re.findall(f"[0{HAN}]+", text)))


def spaced_runs(texts: Iterable[str]) -> tuple[list[str], list[str]]:
    """The other words of some texts, as written and folded. '' stands for any break but a space."""
    written = []
    for text in map(_normalise, filter(_TWO_WORDS.search, texts)):
        end = -1
        for run in _runs().finditer(text):
            if end < 0 or text[end : run.start()] != " ":
                written.append("")
            written.append(run[2] or "")
            end = run.end()
    folded = {word: _fold_run(word) for word in set(written)}
    return written, [folded[word] for word in written]


def symbols_of(text: str) -> Iterator[str]:
    """A text's Han characters one by one, and its other words, folded."""
    for han, other in _runs().findall(_normalise(text)):
        yield from fold(han) if han else [_fold_run(other)]


class Tokeniser:
    """Splits text of any language into words. English is stemmed and Chinese is segmented.

    `dictionary` holds names and phrases to keep whole, and `stop_words` further words to drop.
    Both outrank `learnt`, the collection's own words. Without `modifiers`, Chinese adjectives and
    adverbs are dropped too, as the paper does.
    """

    def __init__(
        self,
        dictionary: Iterable[str] = (),
        stop_words: Iterable[str] = (),
        modifiers: bool = True,
        learnt: Iterable[str] = (),
    ) -> None:
        self._modifiers = modifiers
        self._known: dict[str, tuple[Word, ...]] = {}
        self._entries = {_key(entry) for entry in dictionary} - {""}
        self._stopped = {stem_of(word) for word in stop_words}
        self._learnt = {word for word in learnt if not self._is_overruled(word)}
        phrases = self._entries | {word for word in self._learnt if not _IS_HAN(word)}
        self._beginnings = {key[:end] for key in phrases for end in range(1, len(key))}

    def _is_overruled(self, learnt: str) -> bool:
        """Whether a learnt word would swallow one of the user's."""
        symbols, joint = (list(learnt), "") if _IS_HAN(learnt) else (learnt.split(), " ")
        spans = combinations(range(len(symbols) + 1), 2)
        parts = {joint.join(symbols[start:end]) for start, end in spans}
        return any(part in self._entries or _stem(part) in self._stopped for part in parts)

    @cached_property
    def _segmenter(self) -> Segmenter:
        # A stop word must be cut out whole before it can be dropped.
        entries = sorted(self._entries | {word for word in self._stopped if len(word) > 1})
        runs = (run for entry in entries for run, _ in _runs().findall(entry) if run)
        return Segmenter(runs, filter(_IS_HAN, self._learnt))

    def words(self, text: str) -> list[Word]:
        """Give the words of a text."""
        if len(self._known) > REMEMBERED_WORDS:
            self._known.clear()
        text = _normalise(text)
        pieces = list(self._pieces(text))
        for piece in pieces:
            if piece not in self._known:
                self._known[piece] = self._analyse(piece)
        analysed = [self._known[piece] for piece in pieces]
        if _MACHINE_NAME.fullmatch(text):
            return [
                word._replace(stem="#" + word.stem.lstrip("#"), kind=WordKind.CODE)
                for word in chain.from_iterable(analysed)
            ]
        for start, end, phrase in self._phrases(pieces):
            for place in range(start, end):
                analysed[place] = tuple(word._replace(inner=True) for word in analysed[place])
            analysed[start] = (phrase, *analysed[start])
        if _NUMBERED.search(text):
            analysed.append(tuple(self._numbered_names(pieces)))
        return list(chain.from_iterable(analysed))

    def _pieces(self, text: str) -> Iterator[str]:
        for han, other in _runs().findall(text):
            if other:
                yield other
                continue
            start = 0
            for word in self._segmenter.cut(fold(han)):
                yield han[start : start + len(word)]
                start += len(word)

    def _analyse(self, piece: str) -> tuple[Word, ...]:
        folded = _fold_run(piece)
        if not folded or len(folded) > LONGEST_WORD:
            return ()
        if folded in STOP_WORDS and folded not in self._entries:
            return ()
        stem = _stem(folded)
        if stem in self._stopped:
            return ()
        if _IS_HAN(piece):
            return self._analyse_han(piece, folded)
        # Any number of accents may follow a letter, so the spelling can be longer than the word.
        spelling = piece.lower() if piece not in ACRONYMS and len(piece) <= LONGEST_WORD else folded
        if folded not in self._entries and (folded in PLACEHOLDERS or _CODE.fullmatch(folded)):
            return (Word(f"#{stem}", folded, spelling, WordKind.CODE),)
        return (
            Word(stem, folded, spelling, WordKind.WORD if len(folded) > 1 else WordKind.MODIFIER),
        )

    def _analyse_han(self, piece: str, folded: str) -> tuple[Word, ...]:
        kind = self._han_kind(folded)
        if kind is None:
            return ()
        found = [Word(folded, folded, piece, kind)]
        for start, end in self._segmenter.inner_spans(folded):
            inner = folded[start:end]
            inner_kind = self._han_kind(inner)
            if inner_kind and inner not in STOP_WORDS and inner not in self._stopped:
                found.append(Word(inner, inner, piece[start:end], inner_kind, inner=True))
        return tuple(found)

    def _han_kind(self, folded: str) -> WordKind | None:
        tag = self._segmenter.tag(folded)
        if folded in self._entries or folded in self._learnt:
            return _NAMES.get(tag[:2], WordKind.WORD)
        if tag.startswith(_FUNCTION_TAGS):
            return None
        if tag.startswith(_MODIFIER_TAGS):
            return WordKind.MODIFIER if self._modifiers else None
        return _NAMES.get(tag[:2], WordKind.WORD) if len(folded) > 1 else WordKind.MODIFIER

    def _phrases(self, pieces: list[str]) -> list[tuple[int, int, Word]]:
        """Find the names that span several pieces: where each starts and ends, and its word."""
        entries, learnt = [], []
        for start, first in enumerate(pieces):
            spelling, key, end = first, _fold_run(first), start + 1
            while key in self._beginnings and end < len(pieces):
                joint = "" if _IS_HAN(pieces[end]) or _IS_HAN(key[-1]) else " "
                spelling += joint + pieces[end]
                key += joint + _fold_run(pieces[end])
                end += 1
                if key in self._stopped or len(spelling) > LONGEST_WORD:
                    continue
                found = (start, end, Word(key, key, spelling.lower(), WordKind.WORD))
                if key in self._entries:
                    entries.append(found)
                elif key in self._learnt:
                    learnt.append(found)
        # A learnt name gives way to the user's, and to a longer one.
        taken = {place for start, end, _ in entries for place in range(start, end)}
        for start, end, name in sorted(learnt, key=lambda found: found[0] - found[1]):
            if taken.isdisjoint(range(start, end)):
                taken.update(range(start, end))
                entries.append((start, end, name))
        return entries

    def _numbered_names(self, pieces: list[str]) -> Iterator[Word]:
        """Find names such as 神舟7号."""
        for name, number, rest in zip(pieces, pieces[1:], pieces[2:], strict=False):
            if len(name) > 1 and _IS_HAN(name) and _NUMBERED.fullmatch(number + rest[0]):
                key = _key(spelling := name + number + rest[0])
                if key not in self._stopped and len(spelling) <= LONGEST_WORD:
                    yield Word(key, key, spelling, WordKind.WORD)


def split_texts(
    videos: Iterable[Iterable[tuple[int, Iterable[str]]]], tokeniser: Tokeniser
) -> tuple[list[Word], Ints, Ints, Ints]:
    """Split each video's texts, which come as pairs of a kind and the texts of that kind.

    The results are the distinct words, where each video's occurrences start, and for each
    occurrence the index of its word and its field, which `unpack_fields` explains.
    """
    numbers: dict[tuple[str, str], int] = {}
    words: list[Word] = []
    # Tags repeat, so each distinct text is split once.
    known: dict[str, list[int]] = {}
    starts, occurrences, fields, lengths = [0], [], [], []
    for texts in videos:
        numbered = (enumerate(some, kind << 23 | 1) for kind, some in texts)
        for field, text in chain.from_iterable(numbered):
            if text not in known:
                known[text] = []
                for word in tokeniser.words(text):
                    number = numbers.setdefault((word.stem, word.spelling), len(words))
                    if number == len(words):
                        words.append(word)
                    known[text].append(2 * number + word.inner)
            occurrences += known[text]
            fields.append(field)
            lengths.append(len(known[text]))
        starts.append(len(occurrences))
    packed = np.array(occurrences, np.int32)
    repeated = np.repeat(np.array(fields, np.int32), lengths)
    return words, np.array(starts), packed >> 1, repeated << 1 | packed & 1


def unpack_fields(fields: Ints) -> tuple[Ints, Ints, Flags]:
    """The kind of each word's text, that text's place from 1, and whether the word is inner."""
    return (fields >> 24).astype(np.int8), fields >> 1 & 0x7FFFFF, fields & 1 > 0
