-- Whom should each compilation credit? Takes the earliest upload of each part, unless it is later.
SELECT DISTINCT ON (p.compilation_id, p.position)
       c.title AS compilation, p.start_seconds, p.end_seconds, v.title AS part, v.channel
FROM vidmine.compilation_parts p
JOIN vidmine.videos c ON c.id = p.compilation_id
JOIN vidmine.videos v ON v.id = p.video_id
WHERE (v.published_at > c.published_at) IS NOT TRUE
ORDER BY p.compilation_id, p.position, v.published_at, v.id;
