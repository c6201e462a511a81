-- The graphs stage, and verdicts.

-- name: neighbours
-- The contents that a link or a verdict ties to these.
SELECT ARRAY(
    SELECT content_b FROM vidmine_data.picture_links WHERE content_a = ANY (%(contents)b::int[])
    UNION SELECT content_a FROM vidmine_data.picture_links WHERE content_b = ANY (%(contents)b::int[])
    UNION SELECT content_b FROM vidmine_data.verdicts WHERE content_a = ANY (%(contents)b::int[])
    UNION SELECT content_a FROM vidmine_data.verdicts WHERE content_b = ANY (%(contents)b::int[]));

-- name: without_content
-- Those of some videos that have no content, and so belong to no component.
SELECT ARRAY(SELECT id FROM vidmine_data.videos WHERE id = ANY (%b::int[]) AND content_id IS NULL);

-- name: videos
-- In an order that owes nothing to arrival, and kept from being removed until the commit.
SELECT v.id, v.content_id, v.channel, v.published_at
FROM vidmine_data.videos v
JOIN vidmine_data.contents c ON c.id = v.content_id
WHERE v.content_id = ANY (%(contents)b::int[])
ORDER BY c.digest, v.path COLLATE "C", v.id
FOR KEY SHARE OF v;

-- name: seconds
-- The length of each content.
SELECT id, seconds FROM vidmine_data.contents WHERE id = ANY (%(contents)b::int[]);

-- name: links
-- Their links, with verdicts applied.
SELECT content_a, content_b, start_a, end_a, start_b, end_b, mean_similarity, shown_a, shown_b,
       speed, mirrored, angle, box_a, box_b
FROM vidmine_data.judged_links
WHERE content_a = ANY (%(contents)b::int[]);

-- name: miniatures
-- What shows where a content cuts from one shot to another.
SELECT miniatures FROM vidmine_data.contents WHERE id = %s;

-- name: stills
-- Its stored pictures, which show the border of an inset.
SELECT seconds, jpeg FROM vidmine_data.pictures WHERE content_id = %s;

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
