-- The three graphs.

-- name: components
-- A page of a graph's components, those with most edges first. graphs_views.sql has the edges.
SELECT component_id FROM ({edges}) edges
GROUP BY component_id
ORDER BY count(*) DESC, component_id
LIMIT %(limit)s OFFSET %(offset)s;

-- name: component_of
-- The components that a video has a vertex in.
SELECT DISTINCT component_id FROM ({edges}) edges
WHERE video_a = %(id)s::bigint OR video_b = %(id)s::bigint;

-- name: component_edges
-- The edges of some components.
SELECT source, target, video_a, video_b FROM ({edges}) edges
WHERE component_id = ANY (%(ids)s::bigint[]);
