-- The advice on duplicates, and protected folders.

-- name: files
-- Those of some videos that are ready and still have these contents, and any reason to keep each.
SELECT v.id, v.content_id, v.location, v.published_at,
       coalesce(
           (SELECT min(CASE WHEN w.location = v.location THEN 'in a protected folder'
                            ELSE 'moved from a protected folder' END)
            FROM vidmine_data.protected_folders f, vidmine_data.all_locations w
            WHERE w.video_id = v.id AND substr(w.location, 1, length(f.location)) = f.location),
           CASE WHEN v.link IS NOT NULL THEN 'a symlink or hard link leads to it' END)
FROM unnest(%b::int[], %b::int[]) WITH ORDINALITY given (id, content_id, place)
JOIN vidmine_data.videos v USING (id, content_id)
WHERE v.status = 'ready' AND v.location IS NOT NULL
ORDER BY given.place;

-- name: contents
-- The facts of some contents, without the bulky ones.
SELECT id, digest, size, seconds, width, height, frame_rate, detail, problem IS NOT NULL
FROM vidmine_data.contents
WHERE id = ANY (%b::int[]);

-- name: traces
-- The bulky facts of one content.
SELECT miniatures, sharpness, loudness,
       ARRAY(SELECT jpeg FROM vidmine_data.pictures WHERE content_id = c.id)
FROM vidmine_data.contents c
WHERE id = %s;

-- name: alignments
-- Each link's offset, whether a verdict made it, and whether it looks like an unaltered copy.
SELECT content_a, content_b,
       CASE WHEN mean_similarity IS NULL THEN 0
            ELSE (start_a::float8 + end_a - start_b - end_b) / 2 END,
       mean_similarity IS NULL,
       abs(speed - 1) <= %(speed)s AND least(shown_a, shown_b) >= %(shown)s
           AND NOT mirrored AND abs(angle) < 1
FROM vidmine_data.judged_links
WHERE content_a = ANY (%(contents)b::int[]);

-- name: duplicates
-- Group by group, each led by its keeper.
SELECT d.group_id, d.video_id, d.path, d.keep, d.covered_by, d.reason, d.bytes, d.earliest,
       v.published_at, d.location, d.modified_ns
FROM vidmine.duplicates d
JOIN vidmine.videos v ON v.id = d.video_id
WHERE %(groups)s::bigint[] IS NULL OR d.group_id = ANY (%(groups)s::bigint[])
ORDER BY d.group_id, d.video_id <> d.group_id, NOT d.keep, d.location;

-- name: protect
-- Always keep the files in a folder.
INSERT INTO vidmine_data.protected_folders (location, path) VALUES (%s, %s) ON CONFLICT DO NOTHING;

-- name: unprotect
-- Treat them like any others again.
DELETE FROM vidmine_data.protected_folders WHERE location = %s;

-- name: contents_in_folder
-- The contents of the files that are or were in a folder, whose location ends in a slash.
SELECT ARRAY(
    SELECT DISTINCT content_id
    FROM vidmine_data.all_locations w JOIN vidmine_data.videos v ON v.id = w.video_id
    WHERE substr(w.location, 1, length(%(folder)s)) = %(folder)s AND content_id IS NOT NULL);
