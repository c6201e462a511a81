-- How many views did re-uploads take from the first upload?
-- `extra` has each column under its name in your export, so add yours to the list.
WITH uploads AS (
    SELECT f.footage_id, v.title, v.channel,
           substring(replace(given, ',', '') FROM '^\d+$')::bigint AS views,
           row_number() OVER (PARTITION BY f.footage_id ORDER BY v.published_at, v.id) AS nth
    FROM vidmine.versions f
    JOIN vidmine.videos v ON v.id = f.video_id,
         coalesce(v.extra->>'views', v.extra->>'Views', v.extra->>'view_count',
                  v.extra->>'播放量', v.extra->'statistics'->>'viewCount') AS given
    WHERE v.published_at IS NOT NULL
)
SELECT min(title) FILTER (WHERE nth = 1) AS first_title,
       min(channel) FILTER (WHERE nth = 1) AS first_channel,
       sum(views) FILTER (WHERE nth = 1) AS its_views,
       count(*) FILTER (WHERE nth > 1) AS reuploads,
       sum(views) FILTER (WHERE nth > 1) AS their_views
FROM uploads
GROUP BY footage_id
HAVING count(views) FILTER (WHERE nth > 1) > 0
ORDER BY their_views DESC, first_title
LIMIT 20;
