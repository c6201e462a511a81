-- Settle the key of each incoming row. `pipeline/ingest/namesakes.py` describes the keys.

-- name: analyse
-- A small sample is enough to plan by.
SET LOCAL default_statistics_target = 10;
ANALYZE pg_temp.incoming (source, key, external_id, location, placeholder);
SET LOCAL default_statistics_target TO DEFAULT;

-- name: has_keys
-- Whether any video's key has this prefix.
SELECT (SELECT key FROM vidmine_data.videos WHERE key > prefix ORDER BY key LIMIT 1) ^@ prefix
FROM (VALUES (%s)) AS given (prefix);

-- name: continue_lists
-- A table belongs to the list in which most of its ids have its titles, or else are known at all.
WITH homes AS (
    SELECT DISTINCT ON (r.source)
           r.source, CASE WHEN v.key ^@ 'row:' THEN 'row:' || split_part(v.key, ':', 2) || ':'
                          ELSE 'id:' END AS prefix
    FROM pg_temp.incoming r
    JOIN vidmine_data.videos v USING (external_id)
    WHERE r.location IS NULL
    GROUP BY 1, 2
    ORDER BY r.source, count(*) FILTER (WHERE r.title = v.title) DESC, count(*) DESC, prefix
)
UPDATE pg_temp.incoming r
SET key = homes.prefix || r.external_id
FROM homes
WHERE r.source = homes.source AND homes.prefix <> 'id:' AND r.external_id IS NOT NULL;

-- name: start_list
UPDATE pg_temp.incoming SET key = %s || external_id WHERE source = %s AND external_id IS NOT NULL;

-- name: contested
-- The rows and videos of each id about whose key, title or site they do not all agree.
WITH claims AS NOT MATERIALIZED (
    SELECT external_id, source, position, key, site, title, published_at, location
    FROM pg_temp.incoming
    UNION ALL
    SELECT external_id, NULL, id, key, site, title, published_at, location
    FROM vidmine_data.videos
), contested AS MATERIALIZED (
    SELECT external_id
    FROM pg_temp.incoming
    GROUP BY external_id
    HAVING min(hashtext(title)) <> max(hashtext(title)) OR min(hashtext(site)) <> max(hashtext(site))
        OR min(hashtext(key)) <> max(hashtext(key))
    UNION
    SELECT external_id
    FROM pg_temp.incoming r
    JOIN vidmine_data.videos v USING (external_id)
    WHERE r.title <> v.title OR r.site <> v.site OR r.key <> v.key
)
SELECT claims.* FROM claims JOIN contested USING (external_id)
ORDER BY external_id COLLATE "C", position;

-- name: count_known
-- For some tables: how many of their ids are stored or come in an earlier table, and their rows.
SELECT source,
       count(DISTINCT external_id) FILTER (WHERE source > earliest OR EXISTS (
           SELECT FROM vidmine_data.videos v WHERE v.external_id = r.external_id)),
       count(*)
FROM (
    SELECT source, external_id, min(source) OVER (PARTITION BY external_id COLLATE "C") AS earliest
    FROM pg_temp.incoming
) r
WHERE source = ANY (%s::int[])
GROUP BY source;

-- name: change_keys
UPDATE pg_temp.incoming r
SET key = changed.key
FROM unnest(%b::bigint[], %b::text[]) AS changed (position, key)
WHERE r.position = changed.position;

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

-- name: match_by_title
-- Where a row or a video lacks an id, and columns have come or gone since the last import, pair
-- them if they have one title, contradict each other in nothing, and fit no other. Videos without
-- ids that several rows fit are given out in order. A video that is known by its address goes to
-- the row whose id is in that. A title that more than 20 new rows have identifies none of them.
WITH unmatched AS (
    SELECT *, count(*) OVER (PARTITION BY title COLLATE "C") AS with_title
    FROM (
        SELECT DISTINCT ON (key) source, position, key, external_id, title, channel, published_at
        FROM pg_temp.incoming r
        WHERE location IS NULL AND EXISTS (SELECT FROM vidmine_data.videos)
          AND NOT EXISTS (SELECT FROM vidmine_data.videos v WHERE v.key = r.key)
        ORDER BY key, position
    ) r
), fitting AS (
    SELECT r.key AS row_key, r.external_id, v.id AS video_id, v.key AS video_key,
           v.external_id IS NULL AS anonymous,
           count(*) OVER (PARTITION BY r.key) AS videos, count(*) OVER (PARTITION BY v.key) AS rows,
           row_number() OVER (PARTITION BY r.key ORDER BY v.id) AS nth_video,
           row_number() OVER (PARTITION BY v.key ORDER BY r.position) AS nth_row
    FROM unmatched r
    JOIN vidmine_data.videos v USING (title)
    WHERE r.with_title <= 20 AND v.key IS NOT NULL
      AND (r.channel = v.channel) IS NOT FALSE AND (r.published_at = v.published_at) IS NOT FALSE
      AND CASE num_nulls(r.external_id, v.external_id)
              WHEN 2 THEN true
              WHEN 1 THEN r.channel = v.channel OR r.published_at = v.published_at
                          OR num_nulls(v.channel, v.published_at) = 2
                             AND (v.external_id IS NULL OR num_nulls(r.channel, r.published_at) = 2)
              WHEN 0 THEN v.external_id ^@ 'http' AND strpos(v.external_id, r.external_id) > 1
          END
      AND NOT EXISTS (
          SELECT FROM pg_temp.incoming o
          WHERE o.key = v.key AND (o.source = r.source OR r.external_id IS NOT NULL)
      )
), pairs AS (
    SELECT *
    FROM (
        SELECT *, count(*) OVER (PARTITION BY row_key) * count(*) OVER (PARTITION BY video_key) AS ways
        FROM fitting
        WHERE nth_row = nth_video AND videos <= rows AND (anonymous OR rows = 1)
    ) paired
    WHERE ways = 1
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
