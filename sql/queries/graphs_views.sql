-- The queries behind the calls on graphs. They read public views only.

-- name: sequences_edges
-- Each graph's edges, in one shape.
SELECT component_id, video_a, video_b, sequence_a AS source, sequence_b AS target,
       seconds, boilerplate
FROM vidmine.sequence_graph

-- name: videos_edges
-- Likewise.
SELECT component_id, video_a, video_b, video_a AS source, video_b AS target,
       seconds, false AS boilerplate
FROM vidmine.video_graph

-- name: containment_edges
-- Likewise.
SELECT component_id, video_id AS video_a, container_id AS video_b,
       video_id AS source, container_id AS target,
       end_seconds - start_seconds AS seconds, false AS boilerplate
FROM vidmine.containment

-- name: edges_between
-- Those between some videos, or all.
SELECT source, target, seconds, boilerplate
FROM ({edges}) edges
WHERE %(videos)s::bigint[] IS NULL
   OR (video_a = ANY (%(videos)s::bigint[]) AND video_b + 0 = ANY (%(videos)s::bigint[]))
ORDER BY source, target;

-- name: edges_around
-- Those of the components that some videos are in.
WITH edges AS NOT MATERIALIZED ({edges})
SELECT source, target, seconds, boilerplate
FROM edges
WHERE component_id = ANY (ARRAY(
    SELECT component_id FROM edges WHERE video_a = ANY (%(videos)s::bigint[])
    UNION SELECT component_id FROM edges WHERE video_b = ANY (%(videos)s::bigint[])))
ORDER BY source, target;

-- name: sequence_vertices
-- Sequences by id.
SELECT s.id, s.video_id, v.title, v.path, s.start_seconds AS start, s.end_seconds AS end,
       s.component_id, s.boilerplate
FROM vidmine.sequences s
JOIN vidmine.videos v ON v.id = s.video_id
WHERE s.id = ANY (%s::bigint[]);

-- name: video_vertices
-- Videos by id.
SELECT id, id AS video_id, title, path, 0::real AS start, coalesce(seconds, 0) AS end,
       id AS component_id, false AS boilerplate
FROM vidmine.videos
WHERE id = ANY (%s::bigint[]);

-- name: compilations
-- The parts of all compilations, or of those that one video is or is in.
SELECT p.compilation_id, c.title AS compilation, p.position, p.start_seconds, p.end_seconds,
       p.video_id, v.title, p.part_start, p.part_end
FROM vidmine.compilation_parts p
JOIN vidmine.videos c ON c.id = p.compilation_id
JOIN vidmine.videos v ON v.id = p.video_id
WHERE %(video)s::int IS NULL
   OR p.compilation_id = ANY (%(video)s::int || ARRAY(
       SELECT compilation_id FROM vidmine.compilation_parts WHERE video_id = %(video)s))
ORDER BY p.compilation_id, p.position, p.video_id;

-- name: reused_sequences
-- The most reused footage, or boilerplate.
SELECT r.passage_id, r.uses, r.videos, r.seconds, r.boilerplate, r.video_id, v.title,
       r.start_seconds, r.end_seconds
FROM vidmine.reused_sequences r
JOIN vidmine.videos v ON v.id = r.video_id
WHERE r.boilerplate = %s
ORDER BY r.uses DESC, r.videos DESC, r.seconds DESC, r.passage_id
LIMIT %s;

-- name: most_reused_passages
-- The passages that provenance lists for the whole collection, each with its place in the list.
SELECT passage_id,
       row_number() OVER (ORDER BY uses DESC, videos DESC, seconds DESC, passage_id) AS place
FROM vidmine.reused_sequences
WHERE NOT boilerplate

-- name: passages_of_video
-- And those that it lists for one video.
SELECT passage_id, row_number() OVER (ORDER BY start_seconds, end_seconds, passage_id) AS place
FROM vidmine.provenance
WHERE video_id = %(video)s

-- name: provenance
-- Every upload of some passages.
SELECT p.*
FROM ({passages} ORDER BY place LIMIT %(limit)s) chosen
JOIN vidmine.provenance p USING (passage_id)
ORDER BY chosen.place, p.rank, p.video_id <> p.first_video_id, p.video_id;
