-- Which re-uploads do not name the first uploader in their description?
WITH uploads AS (
    SELECT v.*, first_value(v.channel) OVER footage AS first_channel
    FROM vidmine.versions f
    JOIN vidmine.videos v ON v.id = f.video_id
    WHERE v.published_at IS NOT NULL
    WINDOW footage AS (PARTITION BY f.footage_id ORDER BY v.published_at, v.id)
)
SELECT title, channel, first_channel, left(description, 80) AS description, added_at
FROM uploads
WHERE channel <> first_channel AND strpos(lower(description), lower(first_channel)) = 0
ORDER BY added_at DESC, id
LIMIT 20;
