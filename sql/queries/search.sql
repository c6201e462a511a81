-- The queries of the stages `search` and `glosses`, and those that change synonyms.

-- name: own_stop_words
-- The user's stop list.
SELECT entry FROM vidmine_data.dictionary WHERE stop;

-- name: share_stop_words
-- Make the table say what the tokeniser does.
WITH gone AS (DELETE FROM vidmine_data.stop_words WHERE word <> ALL(%(words)s::text[]))
INSERT INTO vidmine_data.stop_words SELECT unnest(%(words)s::text[]) ON CONFLICT DO NOTHING;

-- name: note_sentences
-- Store the sentences of some videos' descriptions. Where one has just become a footer, the few
-- videos that were filed with it are due again.
WITH present AS (
    SELECT DISTINCT s.digest, v.id AS video_id
    FROM vidmine_data.videos v, vidmine_data.sentences(v.description, v.channel) s
    WHERE v.id = ANY(%(ids)s::int[]) AND v.description IS NOT NULL AND v.channel IS NOT NULL
), gone AS (
    DELETE FROM vidmine_data.description_sentences
    WHERE (digest, video_id) IN (
        SELECT digest, video_id FROM vidmine_data.description_sentences
        WHERE video_id = ANY(%(ids)s::int[]) EXCEPT TABLE present)
), added AS (
    INSERT INTO vidmine_data.description_sentences TABLE present
    ON CONFLICT DO NOTHING RETURNING digest
)
INSERT INTO vidmine_data.due_marks (stage, item)
SELECT DISTINCT 'search', unnest(earlier.ids)
FROM (SELECT digest, count(*) AS videos FROM added GROUP BY digest) new,
     LATERAL (SELECT ARRAY(SELECT video_id FROM vidmine_data.description_sentences
                           WHERE digest = new.digest LIMIT %(footer)s) OFFSET 0) earlier (ids)
WHERE cardinality(earlier.ids) < %(footer)s AND cardinality(earlier.ids) + new.videos >= %(footer)s;

-- name: create_new_texts
-- Where a job puts what it has made, to be compared with what is stored.
CREATE TEMP TABLE new_texts (video_id int, lexemes tsvector) ON COMMIT DROP;
CREATE TEMP TABLE new_lines (LIKE vidmine_data.search_lines) ON COMMIT DROP;

-- name: bytes_so_far
-- Some videos in order, with the running size of their long texts.
SELECT id, sum(coalesce(octet_length(description), 0) + (
           SELECT coalesce(sum(octet_length(line) + 100), 0)
           FROM vidmine_data.subtitles WHERE video_id = id)) OVER (ORDER BY id)
FROM vidmine_data.videos WHERE id = ANY(%s::int[]) ORDER BY id;

-- name: lines
-- The subtitles of some videos.
SELECT video_id, source, position, line FROM vidmine_data.subtitles
WHERE video_id = ANY(%s::int[]) ORDER BY video_id, source, position;

-- name: texts
-- Their other texts. A description comes without its channel's footer.
SELECT id, title, tags, channel, category, CASE WHEN description IS NOT NULL THEN (
    SELECT string_agg(s.sentence, ' ') FROM vidmine_data.sentences(description, channel) s
    WHERE NOT EXISTS (SELECT FROM vidmine_data.description_sentences
                      WHERE digest = s.digest OFFSET %(footer)s - 1)) END
FROM vidmine_data.videos WHERE id = ANY(%(ids)s::int[]) ORDER BY id;

-- name: forget_lines
-- Drop the lines that some videos no longer have.
DELETE FROM vidmine_data.search_lines
WHERE (video_id, source, position) IN (
    SELECT video_id, source, position FROM vidmine_data.search_lines WHERE video_id = ANY(%s::int[])
    EXCEPT SELECT video_id, source, position FROM new_lines);

-- name: new_lines
-- The lines of the videos that still exist. EXISTS would scan all videos.
SELECT * FROM new_lines WHERE (SELECT true FROM vidmine_data.videos WHERE id = video_id);

-- name: new_texts
-- The same for texts, each with its video's date and whole words.
SELECT n.video_id, v.published_at, n.lexemes, ARRAY(
    SELECT DISTINCT (SELECT keyword_id FROM vidmine_data.spellings WHERE id = u.id)
    FROM vidmine_data.video_words w, unnest(w.spelling_ids, w.fields) AS u (id, field)
    WHERE w.video_id = n.video_id AND u.field & 1 = 0 ORDER BY 1) AS keyword_ids
FROM new_texts n,
     LATERAL (SELECT published_at FROM vidmine_data.videos WHERE id = n.video_id OFFSET 0) v;

-- name: stems
-- Those of some keywords that could have a translation.
SELECT stem, id FROM vidmine_data.vocabulary WHERE id = ANY(%s::int[]) AND kind <> 'code';

-- name: forget_glosses
-- Drop the former glosses of some keywords.
DELETE FROM vidmine_data.glosses WHERE keyword_id = ANY(%s::int[]);

-- name: add_synonyms
-- Put some entries in one group, together with the groups that any of them is in already.
WITH joined AS (
    SELECT * FROM vidmine_data.synonyms WHERE group_id IN (
        SELECT group_id FROM vidmine_data.synonyms WHERE key = ANY(%(keys)s::text[]))
)
INSERT INTO vidmine_data.synonyms AS old (key, entry, group_id)
SELECT DISTINCT ON (key) key, entry,
       coalesce((SELECT min(group_id) FROM joined),
                (SELECT max(group_id) + 1 FROM vidmine_data.synonyms), 1)
FROM (SELECT key, entry FROM joined
      UNION SELECT * FROM unnest(%(keys)s::text[], %(entries)s::text[])) entries
ON CONFLICT (key) DO UPDATE SET group_id = excluded.group_id
WHERE old.group_id <> excluded.group_id;

-- name: remove_synonyms
-- Take some entries out of their groups. An entry that is left alone goes too.
WITH alone AS (
    DELETE FROM vidmine_data.synonyms WHERE key IN (
        SELECT min(key) FROM vidmine_data.synonyms WHERE key <> ALL(%(keys)s::text[])
        GROUP BY group_id HAVING count(*) = 1)
)
DELETE FROM vidmine_data.synonyms WHERE key = ANY(%(keys)s::text[]);
