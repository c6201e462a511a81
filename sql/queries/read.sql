-- The first stage: hash and decode files.

-- name: due
-- Files that are new, that lack a signature of a scheme in force, or whose skim will not do any
-- more. Other queries build on it.
SELECT v.id, v.location, v.size, v.modified_ns, v.status, v.content_id, v.lacks,
       EXISTS (SELECT FROM vidmine_data.unseen_files u WHERE u.video_id = v.id) AS unseen,
       v.status = 'pending' AND %(skims)s
           AND EXISTS (SELECT FROM vidmine_data.quick_videos q WHERE q.video_id = v.id) AS may_skim
FROM (SELECT v.*, 'picture' AS lacks FROM vidmine_data.videos v
      WHERE v.status IN ('pending', 'ready')
        AND NOT EXISTS (
            SELECT FROM vidmine_data.signatures s
            WHERE s.content_id = v.content_id AND s.scheme = %(picture)s AND v.status = 'ready')
      UNION ALL
      SELECT v.*, CASE WHEN c.skimmed THEN 'skim' ELSE 'sound' END FROM vidmine_data.videos v
      JOIN vidmine_data.contents c ON c.id = v.content_id AND (c.has_sound OR c.skimmed)
      JOIN vidmine_data.signatures seen ON (seen.content_id, seen.scheme) = (c.id, %(picture)s)
      WHERE v.status = 'ready'
        AND NOT EXISTS (
            SELECT FROM vidmine_data.signatures s
            WHERE s.content_id = c.id AND s.scheme = %(sound)s AND NOT c.skimmed)
        AND NOT EXISTS (
            SELECT FROM vidmine_data.quick_videos q WHERE q.video_id = v.id AND c.skimmed)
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
SELECT id, location, size, modified_ns, may_skim
FROM ({due}) due
WHERE id BETWEEN %(first)s AND %(last)s AND (%(first)s = %(last)s OR size < %(large)s)
ORDER BY id;

-- name: remaining
-- The files that are left to read, whether most frames will be passed over, and how far each is.
SELECT due.id, location, size, may_skim OR lacks = 'sound', coalesce(p.seconds, 0)
FROM ({due}) due
LEFT JOIN vidmine_data.read_positions p ON p.video_id = due.id
WHERE NOT unseen;

-- name: note_position
-- How far a file has been read, unless its video has been removed.
INSERT INTO vidmine_data.read_positions
SELECT id, %(seconds)s FROM vidmine_data.videos WHERE id = %(id)s FOR KEY SHARE
ON CONFLICT (video_id) DO UPDATE SET seconds = excluded.seconds;

-- name: unseen
-- Files that wait for a worker that can open them.
SELECT id, location FROM ({due}) due WHERE unseen AND id > %(after)s ORDER BY id;

-- name: reasons_to_read_again
-- How many files that were read before are due, by cause.
SELECT CASE WHEN lacks <> 'picture' THEN lacks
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
-- With each comes whether the bytes are new.
SELECT scheme, c.id IS NULL
FROM unnest(ARRAY[%(picture)s, %(sound)s]::text[]) AS wanted (scheme)
LEFT JOIN vidmine_data.contents c ON c.digest = %(digest)s
WHERE (scheme = %(picture)s OR c.has_sound IS NOT FALSE)
  AND NOT EXISTS (
      SELECT FROM vidmine_data.signatures s WHERE (s.content_id, s.scheme) = (c.id, wanted.scheme)
        AND (%(may_skim)s OR NOT c.skimmed OR s.scheme = %(sound)s));

-- name: content_id
-- The content with these bytes, kept from being tidied away until the transaction ends.
SELECT id FROM vidmine_data.contents WHERE digest = %s FOR KEY SHARE;

-- name: add_content
-- What one decoding pass learnt, apart from the signature.
WITH added AS (
    INSERT INTO vidmine_data.contents
        (digest, size, seconds, width, height, codec, detail, has_sound, problem,
         frame_rate, miniatures, skimmed)
    VALUES (%(digest)s, %(size)s, %(seconds)s, %(width)s, %(height)s, %(codec)s, %(detail)s,
            %(has_sound)s, %(problem)s, %(frame_rate)s, %(miniatures)b, %(skimmed)s)
    RETURNING id),
pictured AS (
    INSERT INTO vidmine_data.pictures
    SELECT id, place - 1, seconds, jpeg
    FROM added, unnest(%(times)b::real[], %(jpegs)b::bytea[]) WITH ORDINALITY p (seconds, jpeg, place))
SELECT id FROM added;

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
WITH seen AS (DELETE FROM vidmine_data.unseen_files WHERE video_id = %(id)s),
     passed AS (DELETE FROM vidmine_data.read_positions WHERE video_id = %(id)s),
     whole AS (
         DELETE FROM vidmine_data.quick_videos
         WHERE video_id = %(id)s
           AND NOT EXISTS (SELECT FROM vidmine_data.contents WHERE id = %(content_id)s AND skimmed))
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
