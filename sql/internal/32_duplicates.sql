-- Files stay protected when they leave a folder, since that is also how its renaming shows.
CREATE OR REPLACE VIEW vidmine_data.all_locations AS
SELECT id AS video_id, location FROM vidmine_data.videos
UNION ALL
SELECT video_id, location FROM vidmine_data.former_locations;

-- Advice is worked out by a stage, which may lag. What has ceased to be safe must not show meanwhile.
CREATE OR REPLACE VIEW vidmine_data.standing_advice AS
SELECT a.video_id, a.keeper_id, v.path, a.keep, a.reason, a.start_seconds, a.earliest,
       v.size, v.location, v.modified_ns, v.published_at
FROM vidmine_data.advice a
JOIN vidmine_data.videos v ON v.id = a.video_id AND v.content_id = a.content_id
JOIN vidmine_data.videos k ON k.id = a.keeper_id AND k.content_id = a.keeper_content_id
WHERE v.status = 'ready' AND k.status = 'ready' AND (a.keep OR v.link IS NULL)
  AND NOT EXISTS (
      SELECT FROM vidmine_data.verdicts j
      WHERE j.content_a = least(a.content_id, a.keeper_content_id)
        AND j.content_b = greatest(a.content_id, a.keeper_content_id)
        AND NOT j.same AND a.video_id <> a.keeper_id)
  AND NOT EXISTS (
      SELECT FROM vidmine_data.protected_folders f
      WHERE substr(v.location, 1, length(f.location)) = f.location AND NOT a.keep);
