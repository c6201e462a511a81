-- How files and rows of metadata become videos. A row speaks of the video at its path or, without
-- one, of the videos that have its key. All that is said of a video is merged before anything is
-- written, so inputs that disagree do not take turns, and equal values are never written.

-- name: create_work_tables
-- Hold one call's input. They are dropped at its end.
CREATE TEMP TABLE incoming (
    position bigint, source int, line int, key text COLLATE "C", external_id text, site text,
    title text, tags text, channel text, category text, description text, extra jsonb,
    published_at timestamptz, location bytea, placeholder boolean NOT NULL DEFAULT false
) WITH (toast_tuple_target = 8160);  -- Compressing rows that are read once would only cost time.
CREATE TEMP TABLE new_files (
    position bigint, location bytea, path text, title text, size bigint, modified_ns bigint
);
CREATE TEMP TABLE changed_files (
    video_id int, old_location bytea, old_title text, location bytea, path text, title text,
    size bigint, modified_ns bigint, status text, problem text
);
CREATE TEMP TABLE ids_in_names (location bytea, external_id text, is_distinct boolean);
CREATE TEMP TABLE bindings (location bytea, key text COLLATE "C", external_id text, by_name boolean);
CREATE TEMP TABLE updated (video_id int);
CREATE TEMP TABLE new_problems (path text, line int, cause text, refused boolean, count int);

-- name: drop_work_tables
DROP TABLE pg_temp.incoming, pg_temp.new_files, pg_temp.changed_files, pg_temp.ids_in_names,
           pg_temp.bindings, pg_temp.updated, pg_temp.new_problems;

-- name: drop_sources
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
    link = CASE WHEN f.location = f.old_location THEN v.link END,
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

-- name: drop_placeholders
-- A row with a title such as "Private video" says nothing of a video that is known by another.
DELETE FROM pg_temp.incoming r
USING vidmine_data.videos v
WHERE r.placeholder AND v.location = r.location AND v.title <> r.title;

DELETE FROM pg_temp.incoming r
USING vidmine_data.videos v
WHERE r.placeholder AND r.location IS NULL AND v.key = r.key AND v.title <> r.title;

DELETE FROM pg_temp.incoming r
WHERE placeholder AND EXISTS (
    SELECT FROM pg_temp.incoming o
    WHERE coalesce(o.location, convert_to(o.key, 'UTF8'))
          = coalesce(r.location, convert_to(r.key, 'UTF8'))
      AND o.title IS NOT NULL AND NOT o.placeholder);

-- name: merge_repeats
-- Leave one row a video, with the last value that any gave for each field and each other column.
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
       min(site),
       (array_agg(title) FILTER (WHERE title IS NOT NULL))[1],
       (array_agg(tags) FILTER (WHERE tags IS NOT NULL))[1],
       (array_agg(channel) FILTER (WHERE channel IS NOT NULL))[1],
       (array_agg(category) FILTER (WHERE category IS NOT NULL))[1],
       (array_agg(description) FILTER (WHERE description IS NOT NULL))[1],
       vidmine_data.merged(extra),
       (array_agg(published_at) FILTER (WHERE published_at IS NOT NULL))[1],
       location, bool_or(placeholder)
FROM (SELECT * FROM repeats ORDER BY subject, location, position DESC) latest_first
GROUP BY subject, location;

-- name: update_videos
-- Write the values that differ. One that a row does not give stays as it is.
WITH written AS (
    UPDATE vidmine_data.videos v
    SET title = coalesce(r.title, v.title), tags = coalesce(string_to_array(r.tags, E'\x1f'), v.tags),
        channel = coalesce(r.channel, v.channel), category = coalesce(r.category, v.category),
        published_at = coalesce(r.published_at, v.published_at), site = coalesce(v.site, r.site),
        description = coalesce(r.description, v.description),
        extra = coalesce(v.extra || r.extra, v.extra)
    FROM pg_temp.incoming r
    WHERE {same_video} AND (
        r.title <> v.title OR string_to_array(r.tags, E'\x1f') <> v.tags
        OR (r.channel IS NOT NULL AND r.channel IS DISTINCT FROM v.channel)
        OR (r.category IS NOT NULL AND r.category IS DISTINCT FROM v.category)
        OR (r.description IS NOT NULL AND r.description IS DISTINCT FROM v.description)
        OR (r.site IS NOT NULL AND v.site IS NULL) OR v.extra || r.extra <> v.extra
        OR (r.published_at IS NOT NULL AND r.published_at IS DISTINCT FROM v.published_at))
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
    key, external_id, site, title, tags, channel, category, description, extra, published_at,
    location, path, size, modified_ns, status
)
SELECT key, external_id, site, title, coalesce(string_to_array(tags, E'\x1f'), '{}'), channel,
       category, description, coalesce(extra, '{}'), published_at,
       location, path, size, modified_ns, status
FROM (
    SELECT 0 AS part, f.position, b.key, b.external_id, r.site,
           CASE WHEN r.placeholder OR r.title IS NULL THEN f.title ELSE r.title END AS title,
           r.tags, r.channel, r.category, r.description, r.extra, r.published_at,
           location, f.path, f.size, f.modified_ns,
           CASE WHEN f.size IS NULL THEN 'missing' ELSE 'pending' END AS status
    FROM pg_temp.new_files f
    LEFT JOIN pg_temp.bindings b USING (location)
    LEFT JOIN pg_temp.incoming r USING (location)
    UNION ALL
    SELECT 1, position, key, external_id, site, title, tags, channel, category, description, extra,
           published_at, NULL, NULL, NULL, NULL, 'ready'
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
INSERT INTO vidmine_data.problems (path, line, cause, refused, count)
SELECT DISTINCT path, line, cause, refused, count
FROM pg_temp.new_problems n
WHERE NOT EXISTS (
    SELECT FROM vidmine_data.problems p
    WHERE (n.path, coalesce(n.line, 0), n.cause) = (p.path, coalesce(p.line, 0), p.cause)
)
ORDER BY path, line, cause;
