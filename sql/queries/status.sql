-- The state of a collection, from the public views, so that an analyst may ask too.

-- name: totals
SELECT count(*) AS videos,
       count(path) AS files,
       coalesce(sum(seconds::float8), 0) / 3600 AS hours,
       count(*) FILTER (WHERE status = 'pending') AS pending,
       count(*) FILTER (WHERE status = 'failed') AS failed,
       count(*) FILTER (WHERE status = 'missing') AS missing,
       (SELECT count(*) FROM vidmine.links) AS links,
       (SELECT count(*) FROM vidmine.sound_links) AS sound_links,
       (SELECT coalesce(sum(added), 0) FROM vidmine.keyword_counts) AS keywords_added,
       count(*) FILTER (WHERE skimmed) AS skimmed
FROM vidmine.videos;
