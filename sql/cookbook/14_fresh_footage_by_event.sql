-- In the largest events, how many videos bring footage of their own?
SELECT e.title, e.first_at::date AS day, e.size AS videos,
       count(DISTINCT coalesce(f.footage_id, m.video_id)) AS distinct_footage
FROM (SELECT id, title, first_at, size FROM vidmine.events ORDER BY size DESC LIMIT 20) e
JOIN vidmine.event_videos m ON m.event_id = e.id
LEFT JOIN vidmine.versions f ON f.video_id = m.video_id
GROUP BY e.id, e.title, e.first_at, e.size
ORDER BY e.size DESC;
