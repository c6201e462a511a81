-- Shared sound.

-- name: alone
-- A page of the videos that share sound with one where they are not known to share pictures.
SELECT v.*, s.links
FROM (SELECT other_id, jsonb_agg(to_jsonb(l) ORDER BY start_seconds) AS links,
             sum(end_seconds - start_seconds) AS shared
      FROM vidmine.sound_link_sides l
      WHERE video_id = %(id)s::bigint AND pictures IS DISTINCT FROM 'same'
      GROUP BY other_id
      ORDER BY shared DESC, other_id
      LIMIT %(limit)s OFFSET %(offset)s) s
JOIN vidmine.videos v ON v.id = s.other_id
ORDER BY s.shared DESC, v.id;

-- name: dubbed
-- Some videos that show a video's pictures with other sound.
SELECT id, title FROM vidmine.videos
WHERE id IN (SELECT video_b FROM vidmine.link_sounds WHERE video_a = %(id)s::bigint AND sound = 'other'
             UNION
             SELECT video_a FROM vidmine.link_sounds WHERE video_b = %(id)s::bigint AND sound = 'other')
ORDER BY id LIMIT %(limit)s;

-- name: between
-- The sound that two videos share, seen from a.
SELECT * FROM vidmine.sound_link_sides
WHERE (video_id, other_id) = (%(a)s::bigint, %(b)s::bigint)
ORDER BY start_seconds, other_start;

-- name: with_links
-- What is heard with each link of pictures between two videos.
SELECT link_id, sound FROM vidmine.link_sounds
WHERE (video_a, video_b) IN ((%(a)s::bigint, %(b)s::bigint), (%(b)s::bigint, %(a)s::bigint));

-- name: all_alone
-- A page of such links of sound as have no link of pictures beside them.
SELECT l.*, a.title AS title_a, b.title AS title_b, a.seconds AS seconds_a, b.seconds AS seconds_b
FROM (SELECT * FROM vidmine.sound_links
      WHERE pictures IS DISTINCT FROM 'same'
      ORDER BY video_a, video_b, id LIMIT %(limit)s OFFSET %(offset)s) l
JOIN vidmine.videos a ON a.id = l.video_a
JOIN vidmine.videos b ON b.id = l.video_b
ORDER BY l.video_a, l.video_b, l.id;
