-- The advice on duplicates: what it rests on, comparing, acting on it, and protected folders.

-- name: files
-- Those of some videos that are ready and still have these contents, and any reason to keep each.
SELECT v.id, v.content_id, v.location, v.published_at, v.modified_ns,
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
SELECT id, digest, size, seconds, width * height, detail, problem IS NOT NULL,
       coalesce(tags ?| %s::text[], false)
FROM vidmine_data.contents
LEFT JOIN vidmine_data.inventories ON content_id = id
WHERE id = ANY (%b::int[]);

-- name: alignments
-- Each link's offset, whether it may be an unaltered copy, and whether it is of both whole files.
SELECT content_a, content_b,
       CASE WHEN mean_similarity IS NULL THEN 0
            ELSE (start_a::float8 + end_a - start_b - end_b) / 2 END,
       abs(speed - 1) <= %(speed)s AND NOT mirrored AND abs(angle) < %(angle)s
           AND (least(shown_a, shown_b) >= %(shown)s
                OR (SELECT max(abs(a - b)) FROM unnest(box_a, box_b) edge (a, b)) < %(edge)s),
       kind = 'whole'
FROM vidmine_data.judged_links
WHERE content_a = ANY (%(contents)b::int[]);

-- name: comparisons
-- Those that some contents have led.
SELECT content_a, content_b, start_seconds, findings, lead
FROM vidmine_data.comparisons
WHERE content_a = ANY (%(contents)b::int[]);

-- name: choices
-- Those in which a person has kept one of some contents.
SELECT kept.id, other.id, keep_both
FROM vidmine_data.choices
JOIN vidmine_data.contents kept ON kept.digest = kept_digest
JOIN vidmine_data.contents other ON other.digest = other_digest
WHERE kept.id = ANY (%(contents)b::int[]);

-- name: choose
-- Replace the choice between two videos' contents, or with a null `both` only remove it.
WITH pair AS (
    SELECT kept.digest AS kept, other.digest AS other
    FROM vidmine.files kept, vidmine.files other
    WHERE kept.video_id = %(kept)s AND other.video_id = %(other)s
), removed AS (
    DELETE FROM vidmine_data.choices USING pair
    WHERE (kept_digest, other_digest) = (other, kept)
       OR ((kept_digest, other_digest) = (kept, other) AND %(both)s::bool IS NULL)
)
INSERT INTO vidmine_data.choices SELECT kept, other, %(both)s FROM pair
WHERE %(both)s::bool IS NOT NULL
ON CONFLICT (kept_digest, other_digest) DO UPDATE SET keep_both = excluded.keep_both;

-- name: are_paired
-- Whether one of two videos is the keeper of the other's group.
SELECT EXISTS (SELECT FROM vidmine_data.advice
               WHERE (video_id, keeper_id) IN ((%(a)s, %(b)s), (%(b)s, %(a)s)));

-- name: uncompared
-- The advice that waits for a comparison. Other queries build on it.
SELECT content_id, keeper_content_id, start_seconds
FROM vidmine_data.advice a
WHERE NOT compared AND NOT EXISTS (
    SELECT FROM vidmine_data.comparisons
    WHERE (content_a, content_b) = (a.keeper_content_id, a.content_id))

-- name: uncompared_keepers
-- Their contents, the largest first so that the workers finish together.
SELECT ARRAY(SELECT id FROM vidmine_data.contents
             WHERE id IN (SELECT keeper_content_id FROM ({uncompared}) u) ORDER BY size DESC, id);

-- name: to_compare
-- The files of a keeper's content, and of those that wait to be compared with it.
SELECT c.id, c.digest, c.width * c.height, c.seconds, wanted.start_seconds,
       v.location, v.size, v.modified_ns
FROM (SELECT content_id, start_seconds FROM ({uncompared}) u WHERE keeper_content_id = %(keeper)s
      UNION SELECT %(keeper)s, 0) wanted
JOIN vidmine_data.contents c ON c.id = wanted.content_id
JOIN vidmine_data.videos v ON v.content_id = c.id AND v.location IS NOT NULL
ORDER BY c.digest, v.location;

-- name: store_comparison
-- Keep what a comparison found, unless one of its contents has gone meanwhile.
INSERT INTO vidmine_data.comparisons (start_seconds, findings, lead, failed, content_a, content_b)
SELECT %s, %s, %s, %s, a.id, b.id FROM vidmine_data.contents a, vidmine_data.contents b
WHERE a.id = %s AND b.id = %s FOR KEY SHARE
ON CONFLICT DO NOTHING;

-- name: forget_attempts
-- Try again the comparisons that failed.
DELETE FROM vidmine_data.comparisons WHERE failed;

-- name: finish
-- End the request for comparisons, unless new advice may yet ask for more.
DELETE FROM vidmine_data.due_marks
WHERE stage = 'compare' AND NOT EXISTS ({uncompared})
  AND NOT EXISTS (SELECT FROM vidmine_data.due_marks WHERE stage = 'graphs');

-- name: may_write
-- An analyst may not even see the private schema, and a standby takes no writes from anyone.
SELECT has_table_privilege(
           (SELECT oid FROM pg_class
            WHERE relname = 'file_notes' AND relnamespace = 'vidmine_data'::regnamespace), 'INSERT')
       AND NOT current_setting('transaction_read_only')::bool;

-- name: stamps
-- The files of some groups, or of all, as they were read. Each group is led by its keeper.
SELECT group_id, video_id, location, bytes, modified_ns, covered_by
FROM vidmine.duplicates
WHERE %(groups)s::bigint[] IS NULL OR group_id = ANY (%(groups)s::bigint[])
ORDER BY group_id, video_id <> group_id, NOT keep, location;

-- name: forget_notes
-- Before a new look at the files of some groups, or of all.
DELETE FROM vidmine_data.file_notes
WHERE %(groups)s::bigint[] IS NULL
   OR video_id IN (SELECT video_id FROM vidmine_data.advice
                   WHERE keeper_id = ANY (%(groups)s::bigint[]));

-- name: store_notes
-- What a look at the files has found, for every reader.
INSERT INTO vidmine_data.file_notes
SELECT id, value FROM jsonb_each_text(%s::jsonb) note JOIN vidmine_data.videos ON id = note.key::int
ON CONFLICT DO NOTHING;

-- name: hold_notes
-- The same for this transaction alone.
SELECT set_config('vidmine.file_notes', (%s::jsonb || coalesce(
           nullif(current_setting('vidmine.file_notes', true), ''), '{}')::jsonb)::text, true);

-- name: rescanned
-- A scan has looked at every file, so the notes give way to new advice.
WITH noted AS (DELETE FROM vidmine_data.file_notes RETURNING video_id)
INSERT INTO vidmine_data.due_marks (stage, item)
SELECT 'graphs', content_id FROM noted JOIN vidmine_data.advice USING (video_id);

-- name: missing
-- The videos whose files were there once, and are gone.
SELECT ARRAY(SELECT id FROM vidmine_data.videos
             WHERE status = 'missing' AND size IS NOT NULL ORDER BY id);

-- name: duplicates
-- Group by group, those that free most first, and each led by its keeper.
SELECT d.group_id, d.video_id, d.path, d.keep, d.covered_by, d.reason, d.bytes, d.earliest,
       v.published_at, d.advice, d.differs_at, d.offline, d.location
FROM vidmine.duplicates d
JOIN vidmine.videos v ON v.id = d.video_id
WHERE %(groups)s::bigint[] IS NULL OR d.group_id = ANY (%(groups)s::bigint[])
WINDOW its_group AS (PARTITION BY d.group_id)
ORDER BY sum(d.bytes * (NOT d.keep)::int) OVER its_group DESC,
         min(d.path) FILTER (WHERE d.video_id = d.group_id) OVER its_group COLLATE "C", d.group_id,
         d.video_id <> d.group_id, d.advice <> 'keep', d.keep, d.location;

-- name: digest
-- Of a video's file, as it was read.
SELECT (SELECT digest FROM vidmine.files WHERE video_id = %s);

-- name: outermost_locations
-- The first and the last in the order of bytes. What they start with, all do.
SELECT ARRAY((SELECT location FROM vidmine.files ORDER BY 1 LIMIT 1) UNION ALL
             (SELECT location FROM vidmine.files ORDER BY 1 DESC NULLS LAST LIMIT 1));

-- name: mark_changed
-- Have the next run read a file again.
UPDATE vidmine_data.videos SET status = 'pending' WHERE id = %s;

-- name: mark_missing
-- A file was set aside.
UPDATE vidmine_data.videos SET status = 'missing' WHERE id = %s;

-- name: mark_back
-- A file that was set aside is in its place again.
WITH back AS (
    SELECT id FROM vidmine_data.videos
    WHERE location = %s AND size = %s AND modified_ns = %s AND content_id IS NOT NULL
), noted AS (DELETE FROM vidmine_data.file_notes WHERE video_id IN (TABLE back))
UPDATE vidmine_data.videos SET status = 'ready' WHERE id IN (TABLE back) AND status = 'missing';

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
