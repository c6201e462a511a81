-- Which channels add tags that do not fit their videos?
SELECT v.channel, count(DISTINCT v.id) AS videos,
       mode() WITHIN GROUP (ORDER BY n.tag) AS favourite
FROM vidmine.noisy_tags n
JOIN vidmine.videos v ON v.id = n.video_id
GROUP BY v.channel
ORDER BY videos DESC, v.channel
LIMIT 20;
