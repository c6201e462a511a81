-- Which footage has been uploaded most often?
SELECT count(*) AS versions,
       count(DISTINCT v.channel) AS channels,
       min(v.published_at) AS first_seen,
       (array_agg(v.title ORDER BY v.published_at, v.id))[1] AS first_title
FROM vidmine.versions f
JOIN vidmine.videos v ON v.id = f.video_id
GROUP BY f.footage_id
ORDER BY versions DESC, first_seen
LIMIT 20;
