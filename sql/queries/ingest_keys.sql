-- Settle the key of each incoming row whose id is absent, or only counts the rows of its file.

-- name: number_rows
-- Make row numbers local to their tables.
UPDATE pg_temp.incoming r
SET key = t.numbering || r.external_id
FROM unnest(%s::int[], %s::text[]) AS t (source, numbering)
WHERE r.source = t.source AND length(r.external_id) <= %s AND r.external_id ~ '^[0-9]+$';

-- name: new_numberings
-- The tables whose row numbers no video has yet.
SELECT source
FROM unnest(%s::int[], %s::text[]) AS t (source, numbering)
WHERE (SELECT key FROM vidmine_data.videos WHERE key > t.numbering ORDER BY key LIMIT 1)
      ^@ t.numbering IS NOT TRUE
ORDER BY source;

-- name: list_numbered
-- Index the numbered videos, so that each of many tables costs only as much as its own rows.
CREATE INDEX ON pg_temp.incoming (source);
INSERT INTO pg_temp.numbered
SELECT key, external_id || ' ' || title FROM vidmine_data.videos WHERE starts_with(key, 'row:')
ON CONFLICT DO NOTHING;

-- name: list_numbered_rows
INSERT INTO pg_temp.numbered
SELECT key, external_id || ' ' || title FROM pg_temp.incoming
WHERE source = %(source)s AND starts_with(key, 'row:')
ON CONFLICT DO NOTHING;

-- name: continue_numbering
-- A new table that gives most of the numbers it shares with another the same titles is a copy or
-- a later edition of that one, and speaks of the same videos. OFFSET and the scalar subquery keep
-- the planner, which has no statistics here, on the indexes.
WITH own AS (
    SELECT external_id, title FROM pg_temp.incoming WHERE source = %(source)s
), closest AS (
    SELECT left(same.key, length(%(own)s)) AS numbering, count(*) AS agreeing
    FROM own, LATERAL (
        SELECT key FROM pg_temp.numbered WHERE entry = own.external_id || ' ' || own.title OFFSET 0
    ) same
    GROUP BY 1
    ORDER BY agreeing DESC, numbering
    LIMIT 1
), continued AS MATERIALIZED (
    SELECT numbering
    FROM closest
    WHERE 2 * agreeing > (
        SELECT count((SELECT key FROM pg_temp.numbered WHERE key = numbering || own.external_id))
        FROM own
    )
)
UPDATE pg_temp.incoming r
SET key = continued.numbering || r.external_id
FROM continued
WHERE r.source = %(source)s AND starts_with(r.key, %(own)s);

-- name: tell_same_titles_apart
-- Without an id, a channel or a time, a title alone does not make two different rows one video.
UPDATE pg_temp.incoming r
SET key = r.key || ':' || n.variant
FROM (
    SELECT position, dense_rank() OVER (
        PARTITION BY source, key ORDER BY tags COLLATE "C", category COLLATE "C"
    ) AS variant
    FROM pg_temp.incoming
    WHERE starts_with(key, 'text:') AND (channel IS NULL OR published_at IS NULL)
) n
WHERE r.position = n.position AND n.variant > 1;

-- name: follow_aliases
UPDATE pg_temp.incoming r
SET key = v.key, external_id = v.external_id
FROM vidmine_data.key_aliases a
JOIN vidmine_data.videos v ON v.id = a.video_id
WHERE r.key = a.key;

-- name: has_videos_without_id
SELECT EXISTS (SELECT FROM vidmine_data.videos WHERE key > 'text:' AND key < 'text;');

-- name: match_by_title
-- Where a row or a video lacks an id, and columns have come or gone since the last import, pair
-- them if they have one title, contradict each other in nothing, and fit no other. A title that
-- more than 20 new rows have identifies none of them.
WITH unmatched AS (
    SELECT *, count(*) OVER (PARTITION BY title COLLATE "C") AS with_title
    FROM (
        SELECT DISTINCT ON (key) source, key, external_id, title, channel, published_at
        FROM pg_temp.incoming r
        WHERE location IS NULL AND EXISTS (SELECT FROM vidmine_data.videos)
          AND NOT EXISTS (SELECT FROM vidmine_data.videos v WHERE v.key = r.key)
        ORDER BY key, position
    ) r
), fitting AS (
    SELECT r.key AS row_key, r.external_id, v.id AS video_id, v.key AS video_key,
           count(*) OVER (PARTITION BY r.key) AS videos, count(*) OVER (PARTITION BY v.key) AS rows
    FROM unmatched r
    JOIN vidmine_data.videos v USING (title)
    WHERE r.with_title <= 20 AND v.key IS NOT NULL
      AND (r.channel = v.channel) IS NOT FALSE AND (r.published_at = v.published_at) IS NOT FALSE
      AND CASE num_nulls(r.external_id, v.external_id)
              WHEN 2 THEN true
              WHEN 1 THEN r.channel = v.channel OR r.published_at = v.published_at
                          OR num_nulls(r.channel, v.channel, r.published_at, v.published_at) = 4
          END
      AND NOT EXISTS (
          SELECT FROM pg_temp.incoming o
          WHERE o.key = v.key AND (o.source = r.source OR r.external_id IS NOT NULL)
      )
), pairs AS (
    SELECT * FROM fitting WHERE videos = 1 AND rows = 1
), identified AS (
    UPDATE vidmine_data.videos v
    SET key = p.row_key, external_id = p.external_id
    FROM pairs p
    WHERE v.key = p.video_key AND p.external_id IS NOT NULL
    RETURNING v.id
), counted AS (
    INSERT INTO pg_temp.updated SELECT id FROM identified
), remembered AS (
    INSERT INTO vidmine_data.key_aliases (key, video_id)
    SELECT CASE WHEN external_id IS NULL THEN row_key ELSE video_key END, video_id FROM pairs
    ON CONFLICT DO NOTHING
)
UPDATE pg_temp.incoming r
SET key = p.video_key
FROM pairs p
WHERE r.key = p.row_key AND p.external_id IS NULL;
