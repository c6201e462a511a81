"""A video's keywords, and the user's dictionary."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, get_args

from vidmine_db import arguments
from vidmine_db.api.session import Session, VideoRef
from vidmine_db.db import queries
from vidmine_db.errors import UsageError
from vidmine_db.waiting import waiting

# Characters of a keyword or tag that can be judged. Its stem must fit in an index.
LONGEST_JUDGED = 500

Judgement = Literal["accept", "reject", "undo"]


@dataclass(frozen=True)
class Keyword:
    """A keyword of a video. Its origin is `title`, `tag`, `neighbour`, `copy` or `person`."""

    keyword: str
    weight: float
    origin: str
    entity: str | None
    source_ids: list[int]
    """The videos that an added keyword came from, nearest first."""
    source_titles: list[str]
    confidence: float | None


@dataclass(frozen=True)
class NoisyTag:
    """A tag, as uploaded, that does not fit its video."""

    tag: str
    score: float
    confidence: float


@dataclass(frozen=True)
class KeywordVerdict:
    """A person's word on whether a keyword or a tag belongs on a video."""

    keyword: str
    accepted: bool


@dataclass(frozen=True)
class DictionaryEntry:
    """A name or phrase that is kept whole or, with `stop`, a word that is dropped."""

    entry: str
    stop: bool


@dataclass(frozen=True)
class LearntWord:
    """A word or name that was learnt from the collection, and is kept whole."""

    word: str
    uses: int


class KeywordsApi(Session):
    """What videos are about."""

    def keywords(self, video: VideoRef) -> list[Keyword]:
        """A video's own keywords and then the added ones, surest and heaviest first."""
        query = """
            WITH sources AS MATERIALIZED (
                SELECT s.keyword,
                       array_agg(v.id ORDER BY s.similarity DESC NULLS LAST, v.id) AS ids,
                       array_agg(v.title ORDER BY s.similarity DESC NULLS LAST, v.id) AS titles
                FROM vidmine.keyword_sources s JOIN vidmine.videos v ON v.id = s.source_id
                WHERE s.video_id = %(id)s GROUP BY s.keyword)
            SELECT keyword, weight, origin, entity, confidence,
                   coalesce(ids, '{}') AS source_ids, coalesce(titles, '{}') AS source_titles
            FROM vidmine.keywords LEFT JOIN sources USING (keyword) WHERE video_id = %(id)s
            ORDER BY origin IN ('neighbour', 'copy'), confidence DESC, weight DESC, keyword"""
        return self._rows(Keyword, query, {"id": self.video_id(video)})

    def noisy_tags(self, video: VideoRef) -> list[NoisyTag]:
        """A video's tags that were judged to be noise, surest first."""
        source = "vidmine.noisy_tags WHERE video_id = %s ORDER BY score DESC, tag"
        return self._select(NoisyTag, source, [self.video_id(video)])

    def keyword_verdicts(self, video: VideoRef) -> list[KeywordVerdict]:
        """What people have said of a video's keywords and tags."""
        source = "vidmine.keyword_verdicts WHERE video_id = %s ORDER BY keyword"
        return self._select(KeywordVerdict, source, [self.video_id(video)])

    @waiting()
    def judge_keyword(
        self, video: VideoRef, keyword: str, judgement: Judgement, *, wait: bool = True
    ) -> None:
        """Say for good whether a keyword or a tag belongs on a video; or `undo` that.

        An accepted tag is no noise, and a rejected one is. Any word can be accepted. The views of
        keywords and noise follow at once, and so does all else unless `wait` is false.
        """
        from vidmine_db.algorithms.keywords.words import stem_of
        from vidmine_db.workers import supervisor

        arguments.choice("judgement", judgement, get_args(Judgement))
        video_id = self.video_id(video)
        keyword = " ".join(arguments.words("keyword", keyword).split())
        if len(keyword) > LONGEST_JUDGED or not (stem := stem_of(keyword)):
            arguments.refuse(
                "keyword", f"a word or tag of up to {LONGEST_JUDGED} characters", keyword
            )
        sql = queries("keywords")
        with self._changing() as conn:
            ((tags, shown, judged),) = conn.execute(sql["judged"], {"id": video_id})
            tags = [tag for tag in tags if stem_of(tag) == stem]
            if judgement == "undo" and stem not in judged:
                raise UsageError(f"Nobody has judged {keyword!r} on video {video_id}.")
            if judgement == "reject" and not (tags or stem in shown or stem in judged):
                raise UsageError(f"Video {video_id} has no keyword or tag {keyword!r}.")
            conn.execute(sql["undo_verdict"], [video_id, stem])
            if judgement != "undo":
                said = [video_id, stem, keyword.lower(), judgement == "accept", tags]
                conn.execute(sql["add_verdict"], said)
        if wait:
            supervisor.catch_up(self)

    def learnt_words(self) -> list[LearntWord]:
        """The words and names that were learnt from titles and tags, commonest first."""
        return self._select(LearntWord, "vidmine.learnt_words ORDER BY uses DESC, word")

    def dictionary(self) -> list[DictionaryEntry]:
        """Your own names, phrases and stop words."""
        return self._rows(DictionaryEntry, "SELECT * FROM vidmine.dictionary ORDER BY stop, entry")

    def add_to_dictionary(self, entries: Iterable[str], *, stop: bool = False) -> int:
        """Keep names or phrases whole or, with `stop`, drop words. Returns how many are new.

        The next run reads all titles and tags again.
        """
        statement = """
            INSERT INTO vidmine_data.dictionary AS d SELECT unnest(%s::text[]), %s
            ON CONFLICT (entry) DO UPDATE SET stop = excluded.stop WHERE d.stop <> excluded.stop"""
        return self._change_dictionary(statement, arguments.entries(entries), stop)

    def remove_from_dictionary(self, entries: Iterable[str]) -> int:
        """Take entries out of the dictionary or the stop list. Returns how many were there."""
        statement = "DELETE FROM vidmine_data.dictionary WHERE entry = ANY(%s::text[])"
        return self._change_dictionary(statement, arguments.entries(entries))

    def _change_dictionary(self, statement: str, *params: object) -> int:
        from vidmine_db.pipeline.keywords.stages import read_texts_again

        with self._changing() as conn:
            if changed := conn.execute(statement, params).rowcount:
                read_texts_again(conn)
        return changed
