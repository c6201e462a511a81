"""A word of the neighbours' titles is shown only as a whole name."""

import pytest

from vidmine_db.algorithms.keywords.phrases import Title, name_with
from vidmine_db.algorithms.keywords.words import Tokeniser

SNOWDEN = [
    "Leaker Edward Snowden speaks from Russia",
    "Why leaker Edward Snowden stays in Russia",
    "A day with leaker Edward Snowden",
]
NOBEL = [f"Prize for Jennifer A. Doudna {verb}" for verb in ("cheered", "announced", "praised")]


def named(word, title, sources):
    tokeniser, numbers = Tokeniser(), {}

    def split(text):
        words = [it for it in tokeniser.words(text) if not it.inner]
        keywords = [numbers.setdefault(it.stem, len(numbers)) for it in words]
        return Title(text, keywords, [it.spelling for it in words])

    return name_with(split(word).keywords[0], split(title), list(map(split, sources)))


@pytest.mark.parametrize(
    ("word", "title", "sources", "name"),
    [
        ("edward", "Snowden speaks", SNOWDEN, "Edward Snowden"),
        ("russia", "Snowden speaks", SNOWDEN, "Russia"),
        ("leaker", "Snowden speaks", SNOWDEN, None),
        ("leaker", "Snowden speaks", [text.title() for text in SNOWDEN], None),
        ("jennifer", "The prize", NOBEL, None),
        ("餐厅", "银川爆炸", ["银川餐厅爆炸原因", "银川餐厅爆炸现场"], "银川餐厅"),
        ("造成", "银川爆炸", ["银川爆炸造成伤亡", "银川爆炸造成停电"], None),
        ("免费", "银川爆炸", ["银川爆炸 免费", "免费 银川爆炸"], None),
    ],
)
def test_only_whole_names_are_given(word, title, sources, name):
    assert named(word, title, sources) == name
