-- Which categories do the videos without one seem to belong to?
SELECT p.category, count(*) AS videos, round(avg(p.confidence)::numeric, 2) AS confidence
FROM vidmine.predictions p
JOIN vidmine.videos v ON v.id = p.video_id
WHERE v.category IS NULL
GROUP BY p.category
ORDER BY videos DESC;
