-- Whose footage do other channels take most, and how soon?
SELECT first_channel AS channel,
       count(DISTINCT first_video_id) AS videos_taken,
       count(DISTINCT channel) AS taken_by_channels,
       round(extract(epoch FROM min(delay)) / 86400, 1) AS soonest_days
FROM vidmine.provenance
WHERE rank > 1 AND channel <> first_channel
GROUP BY first_channel
ORDER BY taken_by_channels DESC, videos_taken DESC, first_channel
LIMIT 20;
