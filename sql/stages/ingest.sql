-- How files and rows of metadata become videos. A row speaks of the video at its path or, without
-- one, of the videos that have its key. All that is said of a video is merged before anything is
-- written, so inputs that disagree do not take turns, and equal values are never written.

-- name: create_work_tables
-- Hold one call's input. They are dropped at its end.
CREATE TEMP TABLE incoming (
    position bigint, source int, line int, key text COLLATE "C", external_id text, title text,
    tags text, channel text, category text, published_at timestamptz, location bytea
);
CREATE TEMP TABLE new_files (
    position bigint, location bytea, path text, title text, size bigint, modified_ns bigint
);
CREATE TEMP TABLE changed_files (
    video_id int, old_location bytea, old_title text, location bytea, path text, title text,
    size bigint, modified_ns bigint, status text, problem text
);
CREATE TEMP TABLE ids_in_names (location bytea, external_id text, is_distinct boolean);
CREATE TEMP TABLE bindings (location bytea, key text COLLATE "C", external_id text, by_name boolean);
CREATE TEMP TABLE numbered (key text COLLATE "C" PRIMARY KEY, entry text);
CREATE INDEX ON pg_temp.numbered USING hash (entry);
CREATE TEMP TABLE updated (video_id int);
CREATE TEMP TABLE new_problems (path text, line int, cause text, refused boolean);

-- name: drop_work_tables
DROP TABLE pg_temp.incoming, pg_temp.new_files, pg_temp.changed_files, pg_temp.ids_in_names,
           pg_temp.bindings, pg_temp.numbered, pg_temp.updated, pg_temp.new_problems;

-- name: copy_incoming
COPY pg_temp.incoming FROM STDIN (FORMAT binary)

-- name: drop_tables
-- Take back the rows of files that were refused part of the way through.
DELETE FROM pg_temp.incoming WHERE source = ANY (%s::int[]);

-- name: known_files
-- A changed file keeps its old content until it is read, and that digest is not its own.
SELECT v.id, v.location, v.size, v.modified_ns, v.status,
       CASE WHEN v.status IN ('ready', 'missing') AND v.modified_ns IS NOT NULL AND c.size = v.size
            THEN c.digest END,
       v.problem, v.link
FROM vidmine_data.videos v
LEFT JOIN vidmine_data.contents c ON c.id = v.content_id
WHERE v.location IS NOT NULL
ORDER BY v.id;

-- name: change_files
-- Record files that moved, changed, went or came back. A title made from a name follows the name.
-- A file that goes before its change was read loses its time, and so is read when it returns.
UPDATE vidmine_data.videos v
SET location = f.location, path = f.path, size = f.size, status = f.status, problem = f.problem,
    title = CASE WHEN v.title = f.old_title AND f.location <> f.old_location
                 THEN f.title ELSE v.title END,
    modified_ns = CASE WHEN f.status = 'missing' AND v.status <> 'ready' AND v.content_id IS NOT NULL
                       THEN NULL ELSE f.modified_ns END
FROM pg_temp.changed_files f
WHERE v.id = f.video_id;

INSERT INTO vidmine_data.former_locations (location, video_id)
SELECT old_location, video_id FROM pg_temp.changed_files WHERE location <> old_location;

INSERT INTO pg_temp.updated
SELECT video_id FROM pg_temp.changed_files WHERE location = old_location AND status <> 'missing';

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

-- name: tell_namesakes_apart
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
    SELECT *, count(*) OVER (PARTITION BY title COLLATE "C") AS namesakes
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
    WHERE r.namesakes <= 20 AND v.key IS NOT NULL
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

-- name: has_renamed_or_new_files
SELECT EXISTS (SELECT FROM pg_temp.new_files) OR EXISTS (SELECT FROM pg_temp.changed_files);

-- name: follow_moved_files
-- A row whose path leads nowhere speaks of the file that moved from there, or else of the file
-- that its id already has. Only the remaining such paths become missing videos.
UPDATE pg_temp.incoming r
SET location = moved.location
FROM (
    SELECT DISTINCT ON (f.location) f.location AS old_location, v.location
    FROM pg_temp.new_files f
    JOIN vidmine_data.former_locations former USING (location)
    JOIN vidmine_data.videos v ON v.id = former.video_id
    WHERE f.size IS NULL
    ORDER BY f.location, former.id DESC
) moved
WHERE r.location = moved.old_location;

UPDATE pg_temp.incoming r
SET location = NULL
FROM pg_temp.new_files f
WHERE f.location = r.location AND f.size IS NULL
  AND EXISTS (SELECT FROM vidmine_data.videos v WHERE v.key = r.key AND v.size IS NOT NULL);

-- name: bind_by_path
-- Note the files that get a new key from a row. A row number never replaces a real id.
INSERT INTO pg_temp.bindings
SELECT r.location, r.key, r.external_id, false
FROM (
    SELECT DISTINCT ON (location) location, key, external_id
    FROM pg_temp.incoming
    WHERE location IS NOT NULL AND key IS NOT NULL
    ORDER BY location, starts_with(key, 'id:') DESC, position DESC
) r
LEFT JOIN vidmine_data.videos v USING (location)
WHERE v.key IS NULL OR (v.key <> r.key AND starts_with(r.key, 'id:') >= starts_with(v.key, 'id:'));

ANALYZE pg_temp.bindings;

-- name: files_without_key
SELECT location FROM vidmine_data.videos WHERE location IS NOT NULL AND key IS NULL;

-- name: bind_by_name
-- Give other files the key of the longest id in their name. An id that could be there by chance
-- counts only if one file has it in its name and its video has no file yet.
WITH owners AS (
    SELECT external_id, key, bool_or(has_file) AS has_file
    FROM (
        SELECT external_id, key, size IS NOT NULL FROM vidmine_data.videos
        UNION ALL
        SELECT external_id, key, location IS NOT NULL AND (f.size IS NOT NULL OR f.path IS NULL)
        FROM pg_temp.incoming
        LEFT JOIN pg_temp.new_files f USING (location)
    ) o (external_id, key, has_file)
    WHERE external_id IN (SELECT external_id FROM pg_temp.ids_in_names)
    GROUP BY external_id, key
), hits AS (
    SELECT n.*, o.key, o.has_file, count(*) OVER (PARTITION BY n.external_id) AS uses
    FROM pg_temp.ids_in_names n
    JOIN owners o USING (external_id)
    WHERE NOT EXISTS (SELECT FROM pg_temp.bindings b WHERE b.location = n.location)
), ranked AS (
    SELECT *, count(*) OVER (PARTITION BY location ORDER BY length(external_id) DESC) AS as_long
    FROM hits
    WHERE is_distinct OR (uses = 1 AND NOT has_file)
)
INSERT INTO pg_temp.bindings SELECT location, key, external_id, true FROM ranked WHERE as_long = 1;

ANALYZE pg_temp.bindings;

-- name: drop_dead_paths
-- A path that leads nowhere is not kept for an id that has just met its file by name.
WITH dead AS (
    DELETE FROM pg_temp.bindings b
    USING pg_temp.new_files f
    WHERE f.location = b.location AND f.size IS NULL
      AND b.key IN (SELECT key FROM pg_temp.bindings WHERE by_name)
      AND NOT EXISTS (
          SELECT FROM pg_temp.incoming r WHERE r.location = b.location AND r.key IS DISTINCT FROM b.key
      )
    RETURNING b.location
)
UPDATE pg_temp.incoming r SET location = NULL FROM dead WHERE r.location = dead.location;

DELETE FROM pg_temp.new_files f
WHERE size IS NULL AND NOT EXISTS (SELECT FROM pg_temp.incoming r WHERE r.location = f.location);

-- name: apply_bindings
-- A video that was waiting for a file takes a new one and keeps its id. If the file is a video
-- already, that one has the links, so it stays and inherits the metadata.
INSERT INTO pg_temp.incoming (position, title, tags, channel, category, published_at, location)
SELECT DISTINCT ON (b.location)
       0, v.title, nullif(array_to_string(v.tags, E'\x1f'), ''), v.channel, v.category,
       v.published_at, b.location
FROM pg_temp.bindings b
JOIN vidmine_data.videos v USING (key)
WHERE b.by_name OR v.location IS NULL
ORDER BY b.location, v.id;

WITH pairs AS (
    SELECT DISTINCT ON (b.key) v.id, v.location AS old_location, f.*
    FROM pg_temp.bindings b
    JOIN pg_temp.new_files f USING (location)
    JOIN vidmine_data.videos v USING (key)
    WHERE v.size IS NULL
      AND NOT EXISTS (SELECT FROM pg_temp.bindings other WHERE other.location = v.location)
      AND (b.by_name
           OR NOT EXISTS (SELECT FROM pg_temp.incoming r WHERE r.location = v.location))
    ORDER BY b.key, f.position, v.id
), joined AS (
    UPDATE vidmine_data.videos v
    SET location = p.location, path = p.path, size = p.size, modified_ns = p.modified_ns,
        status = CASE WHEN p.size IS NULL THEN 'missing' ELSE 'pending' END
    FROM pairs p
    WHERE v.id = p.id
), counted AS (
    INSERT INTO pg_temp.updated SELECT id FROM pairs
), remembered AS (
    INSERT INTO vidmine_data.former_locations (location, video_id)
    SELECT old_location, id FROM pairs WHERE old_location IS NOT NULL
), redirected AS (
    UPDATE pg_temp.incoming r SET location = p.location FROM pairs p WHERE r.location = p.old_location
)
DELETE FROM pg_temp.new_files f USING pairs p WHERE f.location = p.location;

DELETE FROM vidmine_data.videos v
WHERE v.size IS NULL AND v.key IN (SELECT key FROM pg_temp.bindings)
  AND NOT EXISTS (SELECT FROM pg_temp.bindings b WHERE b.location = v.location)
  AND NOT EXISTS (SELECT FROM pg_temp.incoming r WHERE r.location = v.location);

WITH bound AS (
    UPDATE vidmine_data.videos v
    SET key = b.key, external_id = b.external_id
    FROM pg_temp.bindings b
    WHERE v.location = b.location AND v.key IS DISTINCT FROM b.key
    RETURNING v.id
)
INSERT INTO pg_temp.updated SELECT id FROM bound;

-- name: send_rows_to_files
-- A row without a path speaks of every file that has its key.
WITH owners AS (
    SELECT key, location FROM vidmine_data.videos WHERE key IS NOT NULL AND location IS NOT NULL
    UNION
    SELECT key, location FROM pg_temp.bindings
), sent AS (
    DELETE FROM pg_temp.incoming
    WHERE location IS NULL AND key IN (SELECT key FROM owners)
    RETURNING *
)
INSERT INTO pg_temp.incoming
SELECT r.position, r.source, r.line, key, r.external_id, r.title, r.tags, r.channel, r.category,
       r.published_at, o.location
FROM sent r
JOIN owners o USING (key);

-- name: merge_repeats
-- Leave one row a video, with the last value that any gave for each field.
WITH repeated AS (
    SELECT coalesce(location, convert_to(key, 'UTF8')) AS subject
    FROM pg_temp.incoming
    GROUP BY 1
    HAVING count(*) > 1
), repeats AS (
    DELETE FROM pg_temp.incoming r
    USING repeated
    WHERE coalesce(r.location, convert_to(r.key, 'UTF8')) = repeated.subject
    RETURNING r.*, repeated.subject
)
INSERT INTO pg_temp.incoming
SELECT min(position), (array_agg(source))[1], (array_agg(line))[1], min(key), min(external_id),
       (array_agg(title) FILTER (WHERE title IS NOT NULL))[1],
       (array_agg(tags) FILTER (WHERE tags IS NOT NULL))[1],
       (array_agg(channel) FILTER (WHERE channel IS NOT NULL))[1],
       (array_agg(category) FILTER (WHERE category IS NOT NULL))[1],
       (array_agg(published_at) FILTER (WHERE published_at IS NOT NULL))[1],
       location
FROM (SELECT * FROM repeats ORDER BY subject, location, position DESC) latest_first
GROUP BY subject, location;

-- name: update_videos
-- Write the values that differ. One that a row does not give stays as it is.
WITH wanted AS (
    SELECT v.id, coalesce(r.title, v.title) AS title,
           coalesce(string_to_array(r.tags, E'\x1f'), v.tags) AS tags,
           coalesce(r.channel, v.channel) AS channel, coalesce(r.category, v.category) AS category,
           coalesce(r.published_at, v.published_at) AS published_at
    FROM pg_temp.incoming r
    JOIN vidmine_data.videos v ON {same_video}
    WHERE r.title <> v.title OR string_to_array(r.tags, E'\x1f') <> v.tags
       OR (r.channel IS NOT NULL AND r.channel IS DISTINCT FROM v.channel)
       OR (r.category IS NOT NULL AND r.category IS DISTINCT FROM v.category)
       OR (r.published_at IS NOT NULL AND r.published_at IS DISTINCT FROM v.published_at)
), written AS (
    UPDATE vidmine_data.videos v
    SET title = w.title, tags = w.tags, channel = w.channel, category = w.category,
        published_at = w.published_at
    FROM wanted w
    WHERE v.id = w.id
    RETURNING v.id
)
INSERT INTO pg_temp.updated SELECT id FROM written;

-- name: rows_without_video
-- Rows that only add to a video, when there is none to add to.
SELECT source, line
FROM pg_temp.incoming r
WHERE title IS NULL AND location IS NULL
  AND NOT EXISTS (SELECT FROM vidmine_data.videos v WHERE v.key = r.key)
ORDER BY position;

-- name: insert_videos
-- New files in the order in which they were met, then the new rows that have no file.
INSERT INTO vidmine_data.videos (
    key, external_id, title, tags, channel, category, published_at,
    location, path, size, modified_ns, status
)
SELECT key, external_id, title, coalesce(string_to_array(tags, E'\x1f'), '{}'), channel, category,
       published_at, location, path, size, modified_ns, status
FROM (
    SELECT 0 AS part, f.position, b.key, b.external_id, coalesce(r.title, f.title) AS title, r.tags,
           r.channel, r.category, r.published_at, location, f.path, f.size, f.modified_ns,
           CASE WHEN f.size IS NULL THEN 'missing' ELSE 'pending' END AS status
    FROM pg_temp.new_files f
    LEFT JOIN pg_temp.bindings b USING (location)
    LEFT JOIN pg_temp.incoming r USING (location)
    UNION ALL
    SELECT 1, position, key, external_id, title, tags, channel, category, published_at,
           NULL, NULL, NULL, NULL, 'ready'
    FROM pg_temp.incoming r
    WHERE location IS NULL AND title IS NOT NULL
      AND NOT EXISTS (SELECT FROM vidmine_data.videos v WHERE v.key = r.key)
    ORDER BY part, position
) new_videos;

-- name: store_links
-- Record which files another path leads to.
UPDATE vidmine_data.videos v SET link = f.link
FROM unnest(%b::bytea[], %b::bytea[]) AS f (location, link)
WHERE v.location = f.location AND v.link IS DISTINCT FROM f.link;

-- name: count_new_missing
SELECT count(*) FROM pg_temp.new_files WHERE size IS NULL;

-- name: count_updated
SELECT count(DISTINCT video_id) FROM pg_temp.updated;

-- name: problem_paths
SELECT DISTINCT path FROM vidmine_data.problems;

-- name: clear_problems
-- Forget what is no longer wrong with the files and folders that were read.
DELETE FROM vidmine_data.problems p
WHERE (p.path = ANY (%s::text[]) OR p.path ^@ ANY (%s::text[])) AND p.path <> ALL (%s::text[])
  AND NOT EXISTS (
      SELECT FROM pg_temp.new_problems n
      WHERE (n.path, coalesce(n.line, 0), n.cause) = (p.path, coalesce(p.line, 0), p.cause)
  );

-- name: insert_problems
INSERT INTO vidmine_data.problems (path, line, cause, refused)
SELECT DISTINCT path, line, cause, refused
FROM pg_temp.new_problems n
WHERE NOT EXISTS (
    SELECT FROM vidmine_data.problems p
    WHERE (n.path, coalesce(n.line, 0), n.cause) = (p.path, coalesce(p.line, 0), p.cause)
)
ORDER BY path, line, cause;
