-- The state of a collection, from the public views, so that an analyst may ask too.

-- name: totals
SELECT count(*) AS videos,
       count(path) AS files,
       coalesce(sum(seconds::float8), 0) / 3600 AS hours,
       count(*) FILTER (WHERE status = 'pending') AS pending,
       count(*) FILTER (WHERE status = 'failed') AS failed,
       count(*) FILTER (WHERE status = 'missing') AS missing,
       (SELECT count(*) FROM vidmine.links) AS links,
       (SELECT coalesce(sum(added), 0) FROM vidmine.keyword_counts) AS keywords_added
FROM vidmine.videos;

-- name: stages
SELECT stage, waiting, running, failed, done_last_hour, seconds_per_job
FROM vidmine.stages
ORDER BY position;

-- name: workers
SELECT worker, stage, part, since FROM vidmine.workers ORDER BY worker;

-- name: failures
SELECT kind, video_id, path, line, reason
FROM vidmine.failures
WHERE %(kinds)s::text[] IS NULL OR kind = ANY (%(kinds)s)
ORDER BY kind, path, line, reason;
