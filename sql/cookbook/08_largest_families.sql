-- Which are the largest families of videos tied by shared footage, and which video is the hub?
WITH degrees AS (
    SELECT g.component_id, ends.video_id, count(*) AS degree
    FROM vidmine.video_graph g, unnest(ARRAY[g.video_a, g.video_b]) AS ends (video_id)
    GROUP BY g.component_id, ends.video_id
)
SELECT d.component_id, count(*) AS videos,
       (array_agg(v.title ORDER BY d.degree DESC, v.id))[1] AS hub
FROM degrees d
JOIN vidmine.videos v ON v.id = d.video_id
GROUP BY d.component_id
ORDER BY videos DESC
LIMIT 20;
