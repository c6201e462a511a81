-- The synthetic collection.

-- name: demo_videos
-- A user's video may have one of the demo's ids or file names, so neither is enough alone. An id
-- must come with its title or its file, and the file without metadata must lie beside the others.
WITH described AS (
    SELECT v.id, v.path
    FROM unnest(%(id)s::text[], %(title)s::text[], %(path)s::text[]) AS d (id, title, file)
    JOIN vidmine.videos v ON v.external_id = d.id
    WHERE v.title = d.title OR v.path LIKE '%%/' || %(folder)s || '/' || d.file)
SELECT id FROM described
UNION
SELECT id FROM vidmine.videos
WHERE external_id IS NULL
  AND path IN (SELECT regexp_replace(path, '[^/]+$', %(untitled)s) FROM described
               WHERE path LIKE '%%/' || %(folder)s || '/%%');
