-- The front page, and what could not be imported or read.

-- name: sizes
-- The figures at the top of the overview.
SELECT count(*) AS videos, count(path) AS files, coalesce(sum(seconds::float8), 0) AS seconds,
       count(*) FILTER (WHERE status = 'pending') AS pending,
       count(*) FILTER (WHERE status = 'missing') AS missing,
       (SELECT count(*) FROM vidmine.video_graph) AS pairs,
       (SELECT coalesce(sum(added), 0) FROM vidmine.keyword_counts) AS added,
       (SELECT count(*) FROM vidmine.events WHERE size > 1) AS events,
       EXISTS (SELECT FROM vidmine.videos WHERE external_id = 'synthetic-01') AS synthetic
FROM vidmine.videos;

-- name: failures
-- A page of what could not be read or done.
SELECT *, sum(count) OVER () AS total FROM vidmine.failures
ORDER BY kind, path, line, reason
LIMIT %(limit)s OFFSET %(offset)s;

-- name: skimmed
-- A page of the videos that are only skimmed.
SELECT * FROM vidmine.videos WHERE skimmed ORDER BY path, id LIMIT %(limit)s OFFSET %(offset)s;
