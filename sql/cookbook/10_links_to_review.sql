-- Which links are weakest and have no verdict yet, so that a person should look at them?
SELECT l.video_a, l.start_a, l.video_b, l.start_b, l.mean_similarity
FROM vidmine.links l
WHERE l.kind <> 'identical'
  AND NOT EXISTS (
      SELECT FROM vidmine.verdicts v
      WHERE least(v.video_a, v.video_b) = least(l.video_a, l.video_b)
        AND greatest(v.video_a, v.video_b) = greatest(l.video_a, l.video_b))
ORDER BY l.mean_similarity
LIMIT 20;
