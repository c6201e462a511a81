-- Which sequences do most videos use, and where can I watch them?
SELECT r.uses, v.title, r.start_seconds, r.end_seconds, v.path
FROM vidmine.reused_sequences r
JOIN vidmine.videos v ON v.id = r.video_id
WHERE r.uses > 1 AND NOT r.boilerplate
ORDER BY r.uses DESC, r.videos DESC
LIMIT 20;
