-- How much of each channel's running time is openings, idents and adverts?
WITH marked AS (
    SELECT video_id, sum(end_seconds - start_seconds) AS seconds
    FROM vidmine.boilerplate
    GROUP BY video_id
)
SELECT v.channel, count(m.video_id) AS videos,
       round((100 * sum(m.seconds) / sum(v.seconds))::numeric, 1) AS percent
FROM vidmine.videos v
LEFT JOIN marked m ON m.video_id = v.id
GROUP BY v.channel
HAVING count(m.video_id) > 0
ORDER BY percent DESC;
