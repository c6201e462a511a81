-- Which sequences do most videos use, who had them first, and where can I watch them?
SELECT r.uses, p.first_channel, p.first_published_at,
       v.title, r.start_seconds, r.end_seconds, v.path
FROM vidmine.reused_sequences r
JOIN vidmine.provenance p USING (passage_id, video_id)
JOIN vidmine.videos v ON v.id = r.video_id
WHERE r.uses > 1
ORDER BY r.uses DESC, r.videos DESC
LIMIT 20;
