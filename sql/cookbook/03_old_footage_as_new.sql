-- Which videos pass off old footage under a title that has no keyword of the first one?
SELECT new.title, new.published_at, old.title AS old_title, old.published_at AS old_published_at
FROM vidmine.containment c
JOIN vidmine.videos new ON new.id = c.video_id
JOIN vidmine.videos old ON old.id = c.container_id
WHERE new.published_at > old.published_at + interval '180 days'
  AND NOT EXISTS (
      SELECT keyword FROM vidmine.keywords WHERE video_id = new.id AND origin = 'title'
      INTERSECT
      SELECT keyword FROM vidmine.keywords WHERE video_id = old.id AND origin = 'title')
ORDER BY new.published_at DESC
LIMIT 20;
