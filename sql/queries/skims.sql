-- `run --quick`: which files may be skimmed, and which have turned out to be worth reading.

-- name: allow
-- Let a skim do for the large files that have not been read in full.
INSERT INTO vidmine_data.quick_videos
SELECT v.id
FROM vidmine_data.videos v
LEFT JOIN vidmine_data.contents c ON c.id = v.content_id
WHERE v.size >= %s AND (v.status = 'pending' OR (v.status = 'ready' AND c.skimmed))
ON CONFLICT DO NOTHING;

-- name: complete
-- Make every skimmed file due to be read in full.
DELETE FROM vidmine_data.quick_videos;

-- name: videos
-- Those that are only skimmed.
SELECT ARRAY(SELECT id FROM vidmine.videos WHERE skimmed ORDER BY id);

-- name: path
-- One file of a content.
SELECT path FROM vidmine_data.videos WHERE content_id = %s ORDER BY id LIMIT 1;

-- name: skimmed_contents
-- Their ids.
SELECT ARRAY(SELECT id FROM vidmine_data.contents WHERE skimmed);

-- name: time_codes
-- Those of some contents' keyframes.
SELECT content_id, seconds FROM vidmine_data.signatures
WHERE scheme = %s AND content_id = ANY (%b::int[]);

-- name: keyframes
-- How many the collection has.
SELECT sum(length(glocal) / greatest(width, 1)) FROM vidmine_data.signatures WHERE scheme = %s;

-- name: store_hint
-- Unless either content has been removed.
INSERT INTO vidmine_data.hints (content_a, content_b, start_a, end_a, start_b, end_b)
SELECT a.id, b.id, %(start_a)s, %(end_a)s, %(start_b)s, %(end_b)s
FROM vidmine_data.contents a, vidmine_data.contents b
WHERE (a.id, b.id) = (%(content_a)s, %(content_b)s)
FOR KEY SHARE;

-- name: follow_hints
-- Of some skimmed contents, make due those that seem to share more than a series' titles, and
-- those that a person has called a copy. Titles are a stretch at an end of three videos or more.
WITH worth_reading AS (
    SELECT c.id FROM vidmine_data.contents c
    WHERE c.id = ANY (%b::int[]) AND c.skimmed AND (
        EXISTS (SELECT FROM vidmine_data.verdicts
                WHERE same AND content_a <> content_b AND (content_a = c.id OR content_b = c.id))
        OR EXISTS (
            SELECT FROM vidmine_data.shared_stretches s
            WHERE s.content_id = c.id AND NOT (s.at_end AND EXISTS (
                -- A third video, found from either of the two, that is no copy of the second.
                SELECT FROM (VALUES (s.content_id, s.start_seconds, s.end_seconds),
                                    (s.other_id, s.other_start, s.other_end)) side (id, start, stop),
                LATERAL (SELECT * FROM vidmine_data.shared_stretches WHERE content_id = side.id
                         OFFSET 0) third
                WHERE third.other_at_end AND third.other_id NOT IN (s.content_id, s.other_id)
                  -- A hint reaches only as far as its I-frames do.
                  AND third.start_seconds < side.stop + 30 AND third.end_seconds > side.start - 30
                  AND NOT EXISTS (
                      SELECT FROM vidmine_data.shared_stretches kin
                      WHERE (kin.content_id, kin.other_id) = (third.other_id, s.other_id)
                        AND NOT (kin.at_end OR kin.other_at_end) OFFSET 0)
                OFFSET 0))
            OFFSET 0)))
DELETE FROM vidmine_data.quick_videos q
USING vidmine_data.videos v JOIN worth_reading c ON c.id = v.content_id
WHERE q.video_id = v.id;

-- name: set_aside
-- Free a skimmed content's digest for the one that takes its place.
UPDATE vidmine_data.contents SET digest = int4send(id) WHERE digest = %s AND skimmed RETURNING id;

-- name: hand_down
-- Give its videos and its sound to that one. Its skim then leaves the lists as any removed
-- content's signature does, so nothing that was made of it can pass for the full reading's.
WITH sound AS (
    INSERT INTO vidmine_data.signatures (content_id, scheme, width, seconds, glocal, trace)
    SELECT %(new)s, scheme, width, seconds, glocal, trace FROM vidmine_data.signatures
    WHERE content_id = %(old)s AND scheme = %(sound)s)
UPDATE vidmine_data.videos SET content_id = %(new)s WHERE content_id = %(old)s;
