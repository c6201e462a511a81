-- The queries of the stages `words`, `noise`, `neighbours` and `propagation`.
-- Those that return many numbers pack each column into one `bytea`.

-- name: dictionary
-- The user's names, phrases and stop words.
SELECT entry, stop FROM vidmine_data.dictionary ORDER BY entry;

-- name: mark_all_texts
-- Have every video's text read again.
INSERT INTO vidmine_data.due_marks (stage, item) SELECT 'words', id FROM vidmine_data.videos;

-- name: kinds
-- The kinds of text and of edge, and what each weighs.
SELECT id, of, weight FROM vidmine_data.kinds ORDER BY id;

-- name: texts
-- The texts of some videos.
SELECT video_id, kind, array_replace(texts, NULL, '')
FROM vidmine_data.texts WHERE video_id = ANY(%s::int[]) ORDER BY video_id, kind;

-- name: videos
-- What is stored beside some videos' words. A video without a channel is one of its own.
SELECT id, vidmine_data.time_window(published_at, id),
       coalesce(date_part('epoch', published_at) / 86400, 'NaN'),
       coalesce(hashtextextended(channel, 0), id),
       hashtextextended((title, tags, published_at, external_id, path)::text, 0)
FROM vidmine_data.videos WHERE id = ANY(%s::int[]) ORDER BY id;

-- name: create_new_words
-- The spellings met in one job, with their uses and the number of videos that have their stem.
CREATE TEMP TABLE new_words (
    stem text, folded text, spelling text, kind text, number int, uses int, videos int
) ON COMMIT DROP;

-- name: count_words
-- Add them to the vocabulary, and give each spelling's id. Rows that exist are updated, and not
-- upserted, which would use up an id for each. The new ones are those that were not updated: to
-- look in a table while filling it can mean scanning it for every row.
WITH stems AS (
    SELECT DISTINCT ON (stem) stem, spelling, kind, videos FROM new_words ORDER BY stem, uses DESC
), old_keywords AS (
    UPDATE vidmine_data.vocabulary k SET videos = k.videos + s.videos, kind = s.kind
    FROM stems s WHERE s.stem = k.stem
    RETURNING k.id, k.stem
), new_keywords AS (
    INSERT INTO vidmine_data.vocabulary (stem, keyword, kind, videos)
    SELECT * FROM stems WHERE stem NOT IN (SELECT stem FROM old_keywords)
    RETURNING id, stem
), words AS (
    SELECT w.*, k.id AS keyword_id
    FROM new_words w JOIN (TABLE old_keywords UNION ALL TABLE new_keywords) k USING (stem)
), old_spellings AS (
    UPDATE vidmine_data.spellings s SET uses = s.uses + w.uses
    FROM words w WHERE (w.keyword_id, w.spelling) = (s.keyword_id, s.spelling)
    RETURNING s.id, s.keyword_id, s.spelling
), new_spellings AS (
    INSERT INTO vidmine_data.spellings (keyword_id, spelling, folded, uses)
    SELECT keyword_id, spelling, folded, uses FROM words w
    WHERE (keyword_id, spelling) NOT IN (SELECT keyword_id, spelling FROM old_spellings)
    RETURNING id, keyword_id, spelling
)
SELECT string_agg(int4send(s.id), '' ORDER BY w.number)
FROM words w
JOIN (TABLE old_spellings UNION ALL TABLE new_spellings) s USING (keyword_id, spelling);

-- name: name_new_words
-- Their keywords may now have another commonest spelling.
SELECT vidmine_data.name_keywords(ARRAY(
    SELECT id FROM vidmine_data.vocabulary WHERE stem IN (SELECT stem FROM new_words)));

-- name: forget_words
-- Drop the former words of some videos. A trigger takes them out of the vocabulary.
DELETE FROM vidmine_data.video_words WHERE video_id BETWEEN %s AND %s AND video_id = ANY(%s::int[]);

-- name: count_videos
-- So many videos have come to each of these windows.
SELECT vidmine_data.resize_windows(%s::int[], %s::int[]);

-- name: windows
-- Every window, its size, and whether it is due for a step.
SELECT number, coalesce(videos, 0), due.number IS NOT NULL
FROM vidmine_data.time_windows
FULL JOIN (SELECT DISTINCT time_window FROM vidmine_data.due_windows WHERE step = %s) due (number)
    USING (number)
ORDER BY number;

-- name: mark_all_windows
-- Every window is due for a step.
INSERT INTO vidmine_data.due_windows (time_window, step)
SELECT number, %s FROM vidmine_data.time_windows;

-- name: videos_in
-- The videos of some windows.
SELECT string_agg(int4send(video_id), '')
FROM vidmine_data.video_words WHERE time_window = ANY(%s::int[]);

-- name: any_undated
-- Whether some video has no date.
SELECT EXISTS (SELECT FROM vidmine_data.time_windows WHERE number >= vidmine_data.time_window(NULL, 0));

-- name: any_tags
-- Whether some windows hold a video with a word in a tag.
SELECT EXISTS (SELECT FROM vidmine_data.video_words
               WHERE time_window = ANY(%s::int[]) AND 2 IN (SELECT unnest(fields) >> 24));

-- name: vocabulary
-- The keywords of some spellings in order of stem.
SELECT string_agg(int4send(id), ''), string_agg(int4send(keyword_id), ''),
       string_agg(int4send(videos), ''), string_agg(boolsend(kind <> 'code'), ''),
       string_agg(boolsend(kind NOT IN ('code', 'modifier')), '')
FROM (SELECT s.id, s.keyword_id, k.videos, k.kind
      FROM vidmine_data.spellings s JOIN vidmine_data.vocabulary k ON k.id = s.keyword_id
      WHERE s.id = ANY(%s::int[]) ORDER BY k.stem COLLATE "C") used;

-- name: keywords
-- The same for some keywords, with their stems.
SELECT id, videos, kind <> 'code', kind NOT IN ('code', 'modifier'), stem
FROM vidmine_data.vocabulary WHERE id = ANY(%s::int[]);

-- name: collection_size
-- The number of videos that have been read for words.
SELECT coalesce(sum(videos), 0) FROM vidmine_data.time_windows;

-- name: subjects
-- Those of some keywords that are no numbers or file names, and the largest id of all.
SELECT string_agg(int4send(id), ''),
       (SELECT int4send(coalesce(max(id), 0)) FROM vidmine_data.vocabulary)
FROM vidmine_data.vocabulary WHERE id = ANY(%s::int[]) AND kind <> 'code';

-- name: copies_of
-- The videos that hold footage of some videos.
SELECT string_agg(int4send(video_id), ''), string_agg(int4send(source_id), ''),
       string_agg(float4send(share), '')
FROM vidmine_data.copy_edges WHERE video_id = ANY(%s::int[]);

-- name: noise_of
-- The noisy tags of some videos: all, or only those that a person rejected.
SELECT string_agg(int4send(video_id), ''), string_agg(int4send(place), '')
FROM vidmine_data.noise WHERE video_id = ANY(%s::int[]) AND (%s OR by_person);

-- name: rejected
-- The words that a person rejected on some videos.
SELECT string_agg(int4send(video_id), ''), string_agg(int4send(k.id), '')
FROM vidmine_data.keyword_verdicts JOIN vidmine_data.vocabulary k USING (stem)
WHERE NOT accepted AND video_id = ANY(%s::int[]);

-- name: descriptions
-- What some videos say of themselves at length.
SELECT id, description FROM vidmine_data.videos
WHERE id = ANY(%s::int[]) AND description IS NOT NULL;

-- name: contexts
-- All that can vouch for some videos' tags. A channel's name is also split, as in Adele VEVO.
SELECT id, concat_ws(E'\n', title, description, channel,
                     regexp_replace(channel, '([a-z])([A-Z])', '\1 \2', 'g'))
FROM vidmine_data.videos WHERE id = ANY(%s::int[]);

-- name: spelled
-- How some keywords are written.
SELECT id, keyword FROM vidmine_data.vocabulary WHERE id = ANY(%s::int[]);

-- name: spellings
-- The keyword and the text of each of some spellings, in the order asked for.
SELECT coalesce(s.keyword_id, 0), coalesce(s.spelling, '')
FROM unnest(%s::int[]) WITH ORDINALITY AS asked (id, place)
LEFT JOIN vidmine_data.spellings s USING (id) ORDER BY place;

-- name: titles
-- The start of some videos' titles.
SELECT id, left(title, 300) FROM vidmine_data.videos WHERE id = ANY(%s::int[]);

-- name: tags_at
-- Some videos' tags at some places, in the order given. The place 0 has none.
SELECT (SELECT tags[place] FROM vidmine_data.videos WHERE id = video_id)
FROM unnest(%s::int[], %s::int[]) WITH ORDINALITY AS t (video_id, place, number) ORDER BY number;

-- name: forget_additions
-- Drop the former additions of some videos.
DELETE FROM vidmine_data.additions WHERE video_id = ANY(%s::int[]);

-- name: existing
-- Those of some videos that still exist, and will until the transaction ends.
SELECT id FROM vidmine_data.videos WHERE id = ANY(%s::int[]) FOR KEY SHARE SKIP LOCKED;

-- name: forget_noise
-- Drop the former verdicts on some videos' tags.
DELETE FROM vidmine_data.noisy_tags WHERE video_id = ANY(%s::int[]);

-- name: store_noise
-- Store noisy tags as they were uploaded.
INSERT INTO vidmine_data.noisy_tags (video_id, place, tag, score)
SELECT v.id, n.place, v.tags[n.place], n.score
FROM unnest(%s::int[], %s::int[], %s::real[]) n (video_id, place, score)
JOIN vidmine_data.videos v ON v.id = n.video_id
WHERE v.tags[n.place] IS NOT NULL
ON CONFLICT DO NOTHING;

-- name: create_new_rows
-- Where a job puts its edges or vectors, to be compared with the stored ones.
CREATE TEMP TABLE new_rows (LIKE vidmine_data.{table}) ON COMMIT DROP;

-- name: new_rows
-- Those of the videos that still exist. EXISTS would scan all videos.
SELECT * FROM new_rows WHERE (SELECT true FROM vidmine_data.videos WHERE id = video_id);

-- name: mark_windows_of_new_neighbours
-- The neighbours of a new or changed video may want it as theirs. Most are in windows that are
-- due anyway; this finds those across the line between dated and undated videos.
INSERT INTO vidmine_data.due_windows (time_window, step)
SELECT DISTINCT time_window, 'neighbours' FROM vidmine_data.video_words
WHERE video_id = ANY(ARRAY(
          SELECT DISTINCT unnest(n.neighbour_ids)
          FROM new_rows n LEFT JOIN vidmine_data.neighbours old USING (video_id, kind)
          WHERE old.digest IS DISTINCT FROM n.digest))
  AND time_window NOT IN (SELECT time_window FROM vidmine_data.due_windows)
  -- In a first build every window is due, and this spares the search.
  AND EXISTS (SELECT number FROM vidmine_data.time_windows
              EXCEPT SELECT time_window FROM vidmine_data.due_windows);

-- name: judged
-- A video's tags, the stems of its keywords, and the stems that a person has judged.
SELECT tags, ARRAY(SELECT stem FROM vidmine_data.mined_keywords WHERE video_id = %(id)s),
       ARRAY(SELECT stem FROM vidmine_data.keyword_verdicts WHERE video_id = %(id)s)
FROM vidmine_data.videos WHERE id = %(id)s FOR NO KEY UPDATE;

-- name: undo_verdict
-- Leave a keyword to the miner.
DELETE FROM vidmine_data.keyword_verdicts WHERE video_id = %s AND stem = %s;

-- name: add_verdict
-- Store a person's word on it.
INSERT INTO vidmine_data.keyword_verdicts (video_id, stem, keyword, accepted, tags)
VALUES (%s, %s, %s, %s, %s);
