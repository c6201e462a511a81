-- Join incoming rows to video files, by path or by the id in a file's name.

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
-- Note the files that get a new key from a row. A short number never replaces another kind of id.
INSERT INTO pg_temp.bindings
SELECT r.location, r.key, r.external_id, false
FROM (
    SELECT DISTINCT ON (location) location, key, external_id
    FROM pg_temp.incoming
    WHERE location IS NOT NULL AND key IS NOT NULL
    ORDER BY location, external_id ~ '^[0-9]{1,7}$', position DESC
) r
LEFT JOIN vidmine_data.videos v USING (location)
WHERE v.external_id IS NULL OR (
    v.key <> r.key AND (r.external_id ~ '^[0-9]{1,7}$') <= (v.external_id ~ '^[0-9]{1,7}$'));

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
INSERT INTO pg_temp.incoming (
    position, site, title, tags, channel, category, description, extra, published_at, location
)
SELECT DISTINCT ON (b.location)
       0, v.site, v.title, nullif(array_to_string(v.tags, E'\x1f'), ''), v.channel, v.category,
       v.description, v.extra, v.published_at, b.location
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
SELECT r.position, r.source, r.line, key, r.external_id, r.site, r.title, r.tags, r.channel,
       r.category, r.description, r.extra, r.published_at, o.location, r.placeholder
FROM sent r
JOIN owners o USING (key);
