-- A video's page, its file and its pictures.

-- name: video
-- One video, with what is known of its subject.
SELECT v.*, p.category AS predicted
FROM vidmine.videos v
LEFT JOIN vidmine.predictions p ON p.video_id = v.id
WHERE v.id = %(id)s::bigint;

-- name: videos
-- By id, in the order given.
SELECT * FROM vidmine.videos WHERE id = ANY (%(ids)s::bigint[])
ORDER BY array_position(%(ids)s::bigint[], id);

-- name: file
-- Where a video's file was, and the second at which its time stamps start.
SELECT location, bytes,
       (SELECT min(coalesce((track ->> 'first_stamp')::real, 0))
        FROM jsonb_array_elements(tracks) track
        WHERE track ->> 'kind' IN ('video', 'audio')) AS first_stamp
FROM vidmine.files WHERE video_id = %(id)s::bigint;

-- name: picture
-- The stored picture that is nearest to a time code.
SELECT jpeg FROM vidmine.pictures
WHERE video_id = %(id)s::bigint
ORDER BY abs(seconds - %(at)s), position
LIMIT 1;

-- name: picture_times
-- Which moments of some videos have a stored picture.
SELECT video_id, seconds FROM vidmine.pictures
WHERE video_id = ANY (%(ids)s::bigint[])
ORDER BY video_id, position;

-- name: sharers
-- A page of the videos that share footage with one, in order of time.
SELECT v.*, s.links, s.total,
       CASE g.video_a WHEN v.id THEN g.layered_b ELSE g.layered_a END AS layered,
       CASE g.video_a WHEN v.id THEN g.layered_a ELSE g.layered_b END AS other_layered
FROM (SELECT other_id, jsonb_agg(to_jsonb(l) ORDER BY start_seconds) AS links,
             count(*) OVER () AS total,
             round(sum(end_seconds - start_seconds)) AS shared,
             floor(min(start_seconds) / 2) AS first
      FROM vidmine.link_sides l
      WHERE video_id = %(id)s::bigint
      GROUP BY other_id
      ORDER BY first, shared DESC, other_id
      LIMIT %(limit)s OFFSET %(offset)s) s
JOIN vidmine.videos v ON v.id = s.other_id
LEFT JOIN vidmine.video_graph g
    ON (g.video_a, g.video_b) = (least(v.id, %(id)s::bigint), greatest(v.id, %(id)s::bigint))
ORDER BY s.first, s.shared DESC, v.id;

-- name: extra
-- A video's other columns as text, so that a long number stays whole.
SELECT key AS name, value FROM vidmine.videos, jsonb_each_text(extra)
WHERE id = %(id)s::bigint
ORDER BY lower(key);

-- name: subtitle_sources
SELECT source, min(language) AS language, count(*) AS lines FROM vidmine.subtitles
WHERE video_id = %(id)s::bigint
GROUP BY source
ORDER BY source;

-- name: subtitles
SELECT start_seconds, line FROM vidmine.subtitles
WHERE video_id = %(id)s::bigint AND source = %(source)s
ORDER BY position
LIMIT %(limit)s;
