-- Which channels upload footage that another channel had first?
WITH uploads AS (
    SELECT v.channel, v.published_at,
           first_value(v.channel) OVER footage AS first_channel,
           first_value(v.published_at) OVER footage AS first_at
    FROM vidmine.versions f
    JOIN vidmine.videos v ON v.id = f.video_id
    WHERE v.published_at IS NOT NULL
    WINDOW footage AS (PARTITION BY f.footage_id ORDER BY v.published_at, v.id)
)
SELECT channel, first_channel AS copies_from, count(*) AS videos,
       round(avg(extract(epoch FROM published_at - first_at)) / 86400, 1) AS days_later
FROM uploads
WHERE channel <> first_channel
GROUP BY channel, first_channel
ORDER BY videos DESC, channel
LIMIT 20;
