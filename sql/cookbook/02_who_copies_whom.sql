-- Which channels upload footage that another channel had first?
SELECT channel, first_channel AS copies_from, count(*) AS videos,
       round(avg(extract(epoch FROM delay)) / 86400, 1) AS days_later
FROM (SELECT channel, first_channel, max(delay) AS delay
      FROM vidmine.provenance
      WHERE rank > 1 AND channel <> first_channel
      GROUP BY video_id, channel, first_channel) later
GROUP BY channel, first_channel
ORDER BY videos DESC, channel, first_channel
LIMIT 20;
