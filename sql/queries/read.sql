-- The first stage: hash and decode files.

-- name: due
-- Files that are new, or that lack a signature of a scheme in force. Other queries build on it.
SELECT v.id, v.location, v.size, v.modified_ns, v.status, v.content_id, v.lacks,
       EXISTS (SELECT FROM vidmine_data.unseen_files u WHERE u.video_id = v.id) AS unseen
FROM (SELECT v.*, 'picture' AS lacks FROM vidmine_data.videos v
      WHERE v.status IN ('pending', 'ready')
        AND NOT EXISTS (
            SELECT FROM vidmine_data.signatures s
            WHERE s.content_id = v.content_id AND s.scheme = %(picture)s AND v.status = 'ready')
      UNION ALL
      SELECT v.*, 'sound' FROM vidmine_data.videos v
      JOIN vidmine_data.contents c ON c.id = v.content_id AND c.has_sound
      JOIN vidmine_data.signatures seen ON (seen.content_id, seen.scheme) = (c.id, %(picture)s)
      WHERE v.status = 'ready'
        AND NOT EXISTS (
            SELECT FROM vidmine_data.signatures s WHERE s.content_id = c.id AND s.scheme = %(sound)s)
) v
WHERE v.location IS NOT NULL

-- name: parts
-- A large file is a part of its own. Small ones go in runs of ids, to share a job's overhead.
SELECT CASE WHEN size >= %(large)s THEN id::text
            ELSE id / %(run)s * %(run)s || '-' || id / %(run)s * %(run)s + %(run)s - 1 END
FROM ({due}) due
WHERE NOT unseen
GROUP BY 1
ORDER BY sum(size) DESC, 1;

-- name: files_of_part
-- The files that are still due among those of a part.
SELECT id, location, size, modified_ns
FROM ({due}) due
WHERE id BETWEEN %(first)s AND %(last)s AND (%(first)s = %(last)s OR size < %(large)s)
ORDER BY id;

-- name: remaining
-- How many files, and bytes, are left to read.
SELECT count(*), coalesce(sum(size), 0)::bigint FROM ({due}) due WHERE NOT unseen;

-- name: unseen
-- Files that wait for a worker that can open them.
SELECT id, location FROM ({due}) due WHERE unseen AND id > %(after)s ORDER BY id;

-- name: reasons_to_read_again
-- How many files that were read before are due, by cause.
SELECT CASE WHEN lacks = 'sound' THEN 'sound'
            WHEN EXISTS (SELECT FROM vidmine_data.signatures s
                         WHERE s.content_id = due.content_id AND s.scheme = ANY (%(known)s)
                           AND s.scheme <> %(sound)s) THEN 'setting'
            ELSE 'release' END,
       count(*)
FROM ({due}) due
WHERE status = 'ready' AND NOT unseen
GROUP BY 1 ORDER BY 1;

-- name: unsigned
-- The schemes in force for which these bytes have yet to be decoded. Silence needs no signature.
SELECT scheme
FROM unnest(ARRAY[%(picture)s, %(sound)s]::text[]) AS wanted (scheme)
LEFT JOIN vidmine_data.contents c ON c.digest = %(digest)s
WHERE (scheme = %(picture)s OR c.has_sound IS NOT FALSE)
  AND NOT EXISTS (
      SELECT FROM vidmine_data.signatures s WHERE (s.content_id, s.scheme) = (c.id, wanted.scheme));

-- name: content_id
-- The content with these bytes, kept from being tidied away until the transaction ends.
SELECT id FROM vidmine_data.contents WHERE digest = %s FOR KEY SHARE;

-- name: add_content
-- What one decoding pass learnt, apart from the signature.
INSERT INTO vidmine_data.contents
    (digest, size, seconds, width, height, codec, detail, has_sound, problem,
     frame_rate, miniatures)
VALUES (%(digest)s, %(size)s, %(seconds)s, %(width)s, %(height)s, %(codec)s, %(detail)s,
        %(has_sound)s, %(problem)s, %(frame_rate)s, %(miniatures)b)
RETURNING id;

-- name: store_signature
-- Keep what decoding made of a content.
INSERT INTO vidmine_data.signatures (content_id, scheme, width, seconds, glocal, trace)
VALUES (%s, %s, %s, %s::real[], %b, %b)
ON CONFLICT DO NOTHING;

-- name: forget_former_signatures
-- Free the room of a content's signatures that only an earlier release could read.
DELETE FROM vidmine_data.signatures WHERE content_id = %s AND scheme <> ALL (%s);

-- name: conclude
-- Mark a video as read, unless a later scan has found its file changed or moved.
WITH seen AS (DELETE FROM vidmine_data.unseen_files WHERE video_id = %(id)s)
UPDATE vidmine_data.videos
SET content_id = %(content_id)s, status = %(status)s, problem = %(problem)s
WHERE id = %(id)s AND status IN ('pending', 'ready')
  AND (location, size, modified_ns) IS NOT DISTINCT FROM (%(location)s, %(size)s, %(modified_ns)s)
  AND (content_id, status, problem)
      IS DISTINCT FROM (%(content_id)s::int, %(status)s::text, %(problem)s::text);

-- name: hand_over
-- Leave a file to a worker that can open it.
WITH explained AS (
    UPDATE vidmine_data.videos SET problem = %(reason)s WHERE id = %(id)s AND status = 'pending'
)
INSERT INTO vidmine_data.unseen_files (video_id, reason)
SELECT id, %(reason)s FROM vidmine_data.videos WHERE id = %(id)s
ON CONFLICT (video_id) DO UPDATE SET reason = excluded.reason;

-- name: retry_failed
-- Give the files that failed another go.
UPDATE vidmine_data.videos SET status = 'pending', problem = NULL
WHERE status = 'failed' AND location IS NOT NULL;

-- name: any_unused_content
-- Not while files wait to be read: one may be that content under a new name, with its links.
SELECT EXISTS (
    SELECT FROM vidmine_data.contents c
    WHERE NOT EXISTS (SELECT FROM vidmine_data.videos v WHERE v.content_id = c.id)
) AND NOT EXISTS (
    SELECT FROM vidmine_data.videos v
    WHERE v.status = 'pending'
      AND NOT EXISTS (SELECT FROM vidmine_data.unseen_files u WHERE u.video_id = v.id)
);

-- name: forget_unused_contents
-- Forget the given contents, or all, if no video has them. What was derived goes by cascade.
DELETE FROM vidmine_data.contents c
WHERE (%(ids)s::int[] IS NULL OR c.id = ANY (%(ids)s))
  AND NOT EXISTS (SELECT FROM vidmine_data.videos v WHERE v.content_id = c.id);

-- name: remove
-- Forget videos by id or by folder.
DELETE FROM vidmine_data.videos
WHERE id = ANY (%s::int[])
   OR id IN (SELECT v.id FROM unnest(%s::bytea[]) folder, vidmine_data.videos v
             WHERE substr(v.location, 1, length(folder)) = folder)
RETURNING content_id;
