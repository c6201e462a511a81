-- Shared sequences, and who showed each first.

-- name: most_reused
-- A page of the passages, each as the video that shows least else has it.
SELECT p.*, r.uses, r.videos, v.seconds, f.title AS first_title
FROM (SELECT * FROM vidmine.reused_sequences WHERE NOT boilerplate
      ORDER BY uses DESC, videos DESC, seconds DESC, passage_id
      LIMIT %(limit)s OFFSET %(offset)s) r
JOIN vidmine.provenance p USING (passage_id, video_id)
JOIN vidmine.videos v ON v.id = p.video_id
LEFT JOIN vidmine.videos f ON f.id = p.first_video_id
ORDER BY r.uses DESC, r.videos DESC, r.seconds DESC, passage_id;

-- name: of_video
-- A page of one video's passages, in the same shape and in order of time.
SELECT p.*, r.uses, r.videos, v.seconds, f.title AS first_title
FROM vidmine.provenance p
JOIN vidmine.reused_sequences r USING (passage_id)
JOIN vidmine.videos v ON v.id = p.video_id
LEFT JOIN vidmine.videos f ON f.id = p.first_video_id
WHERE p.video_id = %(id)s::bigint
ORDER BY floor(p.start_seconds), p.end_seconds DESC, passage_id
LIMIT %(limit)s OFFSET %(offset)s;

-- name: nearest
-- The passage of a video that is nearest to two time codes: its counts, and where to watch it.
SELECT p.*, counts.*
FROM (SELECT passage_id FROM vidmine.occurrences
      WHERE video_id = %(id)s::bigint AND NOT boilerplate
        AND start_seconds <= coalesce(%(end)s::real, 'infinity')
        AND end_seconds >= coalesce(%(start)s::real, 0)
      ORDER BY passage_id <> %(passage)s::bigint,
               abs(start_seconds - coalesce(%(start)s::real, 0))
               + abs(end_seconds - coalesce(%(end)s::real, 1e6)), passage_id
      LIMIT 1) chosen
JOIN vidmine.reused_sequences r USING (passage_id)
JOIN vidmine.provenance p USING (passage_id)
CROSS JOIN LATERAL (
    SELECT count(*) AS videos, count(DISTINCT channel) AS channels,
           count(*) FILTER (WHERE rank IS NULL) AS undated, count(*) FILTER (WHERE rank = 1) AS firsts
    FROM vidmine.provenance WHERE passage_id = chosen.passage_id) counts
WHERE p.video_id = coalesce(p.first_video_id, r.video_id);

-- name: uploads
-- A page of the videos that show a passage, by date.
SELECT p.*, v.seconds
FROM vidmine.provenance p
JOIN vidmine.videos v ON v.id = p.video_id
WHERE p.passage_id = %(passage)s
ORDER BY p.rank, p.video_id <> p.first_video_id, p.video_id
LIMIT %(limit)s OFFSET %(offset)s;

-- name: parts
-- The parts of a compilation, each with its likeliest source: the earliest upload, and otherwise
-- the one that is no compilation itself and holds the most footage around the part.
SELECT DISTINCT ON (p.position)
       p.*, v.title, v.channel, v.published_at, v.seconds,
       array_agg(p.video_id) OVER (PARTITION BY p.position) AS shown_by
FROM vidmine.compilation_parts p
JOIN vidmine.videos v ON v.id = p.video_id
WHERE p.compilation_id = %(id)s::bigint
ORDER BY p.position, v.published_at,
         EXISTS (SELECT FROM vidmine.compilation_parts WHERE compilation_id = v.id),
         v.seconds DESC, v.id;
