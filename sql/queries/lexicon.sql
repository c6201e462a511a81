-- The queries of the stage `lexicon`, whose marks name the time windows in which texts changed.

-- name: size
-- The number of videos, and whether to learn from all: they are few, or a quarter more or fewer.
SELECT total, total <= 10000 OR abs(total - former) > former / 4
FROM (SELECT count(*)::int FROM vidmine_data.videos) v (total),
     coalesce((SELECT videos FROM vidmine_data.lexicon), 0) former;

-- name: videos
-- The videos to learn from: all, or the unread ones and those in or just before some windows.
SELECT string_agg(int4send(id), '') FROM (
    SELECT id FROM vidmine_data.videos WHERE %(whole)s
    UNION SELECT item FROM vidmine_data.due_marks WHERE stage = 'words' AND NOT %(whole)s
    UNION SELECT video_id FROM vidmine_data.video_words, unnest(%(windows)s::int[]) number
    WHERE time_window BETWEEN number - 1 AND number AND NOT %(whole)s) chosen;

-- name: split
-- Those of them that have been split into words, and are not due to be split again.
SELECT string_agg(int4send(video_id), '') FROM (
    SELECT video_id FROM vidmine_data.video_words
    WHERE %(whole)s OR ARRAY[time_window, time_window + 1] && %(windows)s::int[]
    EXCEPT SELECT item FROM vidmine_data.due_marks WHERE stage = 'words') chosen;

-- name: texts
-- The distinct titles of some videos, and each tag once for each channel that uses it.
WITH chosen AS (SELECT * FROM vidmine_data.videos WHERE id = ANY(%s::int[]))
SELECT DISTINCT title FROM chosen WHERE title <> ''
UNION ALL
SELECT tag FROM (SELECT DISTINCT unnest(tags), coalesce(channel, id::text) FROM chosen) t (tag);

-- name: whole_texts
-- All the text of each of some videos.
SELECT video_id, string_agg(array_to_string(texts, E'\n'), E'\n')
FROM vidmine_data.texts WHERE video_id = ANY(%s::int[]) GROUP BY video_id;

-- name: add
-- Add words that were learnt from a part of the collection, and give the new ones.
WITH added AS (
    INSERT INTO vidmine_data.learnt_words (word, uses, applied_to_all)
    SELECT *, false FROM unnest(%(words)s::text[], %(uses)s::int[])
    ON CONFLICT DO NOTHING RETURNING word)
SELECT ARRAY(TABLE added);

-- name: replace
-- Replace all words, and give those by which some video may have to be split again.
WITH found (word, uses) AS (
    SELECT * FROM unnest(%(words)s::text[], %(uses)s::int[])
), dropped AS (
    DELETE FROM vidmine_data.learnt_words WHERE word NOT IN (SELECT word FROM found) RETURNING word
), stored AS (
    INSERT INTO vidmine_data.learnt_words (word, uses, applied_to_all) SELECT *, true FROM found
    ON CONFLICT (word) DO UPDATE SET uses = excluded.uses, applied_to_all = true
), sized AS (
    INSERT INTO vidmine_data.lexicon (only_row, videos) VALUES (true, %(total)s)
    ON CONFLICT (only_row) DO UPDATE SET videos = excluded.videos
)
SELECT ARRAY(TABLE dropped UNION SELECT word FROM found
             EXCEPT SELECT word FROM vidmine_data.learnt_words
                    WHERE applied_to_all AND word IN (SELECT word FROM found));

-- name: words
-- The learnt words.
SELECT ARRAY(SELECT word FROM vidmine_data.learnt_words ORDER BY word);
