-- The graphs stage, verdicts and protected folders.

-- name: neighbours
-- The contents that a link or a verdict ties to these.
SELECT ARRAY(
    SELECT content_b FROM vidmine_data.links WHERE content_a = ANY (%(contents)b::int[])
    UNION SELECT content_a FROM vidmine_data.links WHERE content_b = ANY (%(contents)b::int[])
    UNION SELECT content_b FROM vidmine_data.verdicts WHERE content_a = ANY (%(contents)b::int[])
    UNION SELECT content_a FROM vidmine_data.verdicts WHERE content_b = ANY (%(contents)b::int[]));

-- name: without_content
-- Those of some videos that have no content, and so belong to no component.
SELECT ARRAY(SELECT id FROM vidmine_data.videos WHERE id = ANY (%b::int[]) AND content_id IS NULL);

-- name: videos
-- In an order that owes nothing to arrival, and kept from being removed until the commit.
SELECT v.id, v.content_id, v.location, v.published_at,
       coalesce(
           (SELECT min(CASE WHEN w.location = v.location THEN 'in a protected folder'
                            ELSE 'moved from a protected folder' END)
            FROM vidmine_data.protected_folders f, vidmine_data.whereabouts w
            WHERE w.video_id = v.id AND substr(w.location, 1, length(f.location)) = f.location),
           CASE WHEN v.link IS NOT NULL THEN 'a symlink or hard link leads to it' END),
       v.status = 'ready' AND v.location IS NOT NULL
FROM vidmine_data.videos v
JOIN vidmine_data.contents c ON c.id = v.content_id
WHERE v.content_id = ANY (%(contents)b::int[])
ORDER BY c.digest, v.path COLLATE "C", v.id
FOR KEY SHARE OF v;

-- name: contents
-- Their facts, without the bulky ones.
SELECT id, digest, size, seconds, width, height, frame_rate, detail, problem IS NOT NULL
FROM vidmine_data.contents
WHERE id = ANY (%(contents)b::int[]);

-- name: traces
-- The bulky facts of one content.
SELECT miniatures, sharpness, loudness,
       ARRAY(SELECT jpeg FROM vidmine_data.pictures WHERE content_id = c.id)
FROM vidmine_data.contents c
WHERE id = %s;

-- name: links
-- Their links, with verdicts applied, and whether each looks like a copy without alterations.
SELECT content_a, content_b, start_a, end_a, start_b, end_b, mean_similarity, shown_a, shown_b,
       abs(speed - 1) <= %(speed)s AND least(shown_a, shown_b) >= %(shown)s
           AND NOT mirrored AND turns = 0
FROM vidmine_data.judged_links
WHERE content_a = ANY (%(contents)b::int[]);

-- name: different
-- The pairs among them that a person has told apart.
SELECT content_a, content_b FROM vidmine_data.verdicts
WHERE content_a = ANY (%(contents)b::int[]) AND NOT same;

-- name: judged_contents
-- The contents of two videos, kept from being forgotten until the commit.
SELECT v.id, c.id
FROM vidmine_data.videos v
LEFT JOIN LATERAL (
    SELECT id FROM vidmine_data.contents WHERE id = v.content_id FOR KEY SHARE) c ON true
WHERE v.id IN (%s, %s) AND v.status IN ('ready', 'missing');

-- name: set_verdict
-- Record a verdict by digest and by id. Content a has the lower id.
WITH lasting AS (
    INSERT INTO vidmine_data.lasting_verdicts
    SELECT least(a.digest, b.digest), greatest(a.digest, b.digest), %(same)s
    FROM vidmine_data.contents a, vidmine_data.contents b
    WHERE a.id = %(a)s AND b.id = %(b)s
    ON CONFLICT (digest_a, digest_b) DO UPDATE SET same = excluded.same)
INSERT INTO vidmine_data.verdicts AS v (content_a, content_b, same) VALUES (%(a)s, %(b)s, %(same)s)
ON CONFLICT (content_a, content_b) DO UPDATE SET same = excluded.same
WHERE v.same <> excluded.same;

-- name: undo_verdict
-- Leave the pair to the miner again.
WITH lasting AS (
    DELETE FROM vidmine_data.lasting_verdicts
    USING vidmine_data.contents a, vidmine_data.contents b
    WHERE a.id = %(a)s AND b.id = %(b)s
      AND (digest_a, digest_b) = (least(a.digest, b.digest), greatest(a.digest, b.digest)))
DELETE FROM vidmine_data.verdicts WHERE content_a = %(a)s AND content_b = %(b)s;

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
    FROM vidmine_data.whereabouts w JOIN vidmine_data.videos v ON v.id = w.video_id
    WHERE substr(w.location, 1, length(%(folder)s)) = %(folder)s AND content_id IS NOT NULL);
