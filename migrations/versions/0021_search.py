"""Search gets an index of the texts as they were written, glosses and synonyms."""

from vidmine_db.db.migrate import run_script

revision = "0021"
down_revision = "0020"

TABLES = """
CREATE TABLE vidmine_data.stop_words (word text CONSTRAINT stop_words_pkey PRIMARY KEY);

CREATE TABLE vidmine_data.search_texts (
    video_id integer PRIMARY KEY REFERENCES vidmine_data.videos ON DELETE CASCADE,
    published_at timestamptz,
    keyword_ids integer[] NOT NULL,
    lexemes tsvector NOT NULL
);
ALTER TABLE vidmine_data.search_texts
    ALTER keyword_ids SET STATISTICS 0, ALTER lexemes SET STATISTICS 0;

CREATE TABLE vidmine_data.search_lines (
    video_id integer REFERENCES vidmine_data.videos ON DELETE CASCADE,
    source text,
    position integer,
    lexemes tsvector NOT NULL,
    PRIMARY KEY (video_id, source, position)
);
ALTER TABLE vidmine_data.search_lines ALTER lexemes SET STATISTICS 0;
CREATE INDEX ON vidmine_data.search_lines USING gin (lexemes);

CREATE TABLE vidmine_data.description_sentences (
    digest bigint,
    video_id integer REFERENCES vidmine_data.videos ON DELETE CASCADE,
    PRIMARY KEY (digest, video_id)
);
CREATE INDEX ON vidmine_data.description_sentences (video_id);

CREATE TABLE vidmine_data.glosses (
    word text,
    keyword_id integer REFERENCES vidmine_data.vocabulary ON DELETE CASCADE,
    weight real NOT NULL,
    PRIMARY KEY (word, keyword_id)
);
CREATE INDEX ON vidmine_data.glosses (keyword_id);

CREATE TABLE vidmine_data.synonyms (
    key text PRIMARY KEY,
    entry text NOT NULL,
    group_id integer NOT NULL
);
CREATE INDEX ON vidmine_data.synonyms (group_id);

ALTER TABLE vidmine_data.spellings DROP root;
DROP FUNCTION IF EXISTS vidmine_data.root, vidmine_data.query_keywords;
"""

# Until the next run reads the texts, their stored words stand in for them. A Chinese word is filed
# as its pairs of characters, and the gap after each word keeps phrases from spanning two.
FIRST_INDEX = r"""
INSERT INTO vidmine_data.search_texts
SELECT w.video_id, v.published_at,
       coalesce(array_agg(DISTINCT k.id) FILTER (WHERE u.field & 1 = 0), '{}'),
       string_agg(format('%L:%s%s', l.lexeme, 16 * u.place + l.place,
                         CASE u.field >> 24 WHEN 1 THEN 'A' ELSE 'B' END), ' ')::tsvector
FROM vidmine_data.video_words w
JOIN vidmine_data.videos v ON v.id = w.video_id
CROSS JOIN unnest(w.spelling_ids, w.fields) WITH ORDINALITY AS u (id, field, place)
JOIN vidmine_data.spellings s ON s.id = u.id
JOIN vidmine_data.vocabulary k ON k.id = s.keyword_id
CROSS JOIN LATERAL (
    SELECT substr(k.stem, i, 2), i FROM generate_series(1, length(k.stem)) i
    WHERE ascii(k.stem) >= 12352
    UNION ALL SELECT ltrim(k.stem, '#'), 1 WHERE ascii(k.stem) < 12352
) l (lexeme, place)
GROUP BY w.video_id, v.published_at;
CREATE INDEX ON vidmine_data.search_texts USING gin (lexemes);
"""

# All words are read again, because an older PyStemmer may have stemmed them by other rules.
DUE = """
INSERT INTO vidmine_data.due_marks (stage, item)
SELECT 'words', id FROM vidmine_data.videos
UNION ALL SELECT 'glosses', id FROM vidmine_data.vocabulary;
"""


def upgrade() -> None:
    for script in (TABLES, FIRST_INDEX, DUE):
        run_script(script)
