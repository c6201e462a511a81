-- What is in the files that nobody described? Their copies' keywords tell.
SELECT v.path, array_agg(k.keyword ORDER BY k.weight DESC) AS keywords
FROM vidmine.videos v
JOIN vidmine.keywords k ON k.video_id = v.id AND k.origin = 'copy'
WHERE v.tags = '{}' AND v.id IN (SELECT video_id FROM vidmine.versions)
GROUP BY v.id, v.path
ORDER BY v.path
LIMIT 20;
