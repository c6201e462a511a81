-- Files stay protected when they leave a folder, since that is also how its renaming shows.
CREATE OR REPLACE VIEW vidmine_data.all_locations AS
SELECT id AS video_id, location FROM vidmine_data.videos
UNION ALL
SELECT video_id, location FROM vidmine_data.former_locations;

-- The graphs stage works out the advice, so it has to follow each comparison.
CALL vidmine_data.mark_after('{INSERT,DELETE}', 'comparisons', 'graphs',
    'SELECT content_a FROM changed UNION SELECT content_b FROM changed');

-- What a look at the disk has found since the last run. A role that may only read keeps its own
-- findings in a setting, for one transaction.
CREATE OR REPLACE VIEW vidmine_data.current_notes AS
SELECT video_id, note FROM vidmine_data.file_notes
UNION
SELECT key::int, value
FROM jsonb_each_text(nullif(current_setting('vidmine.file_notes', true), '')::jsonb);

-- Advice is worked out by a stage, which may lag. What has ceased to be safe must not show meanwhile.
CREATE OR REPLACE VIEW vidmine_data.standing_advice AS
SELECT a.video_id, a.keeper_id, v.path, a.keep OR now.offline OR now.accompanied AS keep,
       CASE WHEN now.offline AND now.absent THEN 'offline, or changed since the last run'
            WHEN now.offline THEN 'the kept file is offline, or has changed since the last run'
            WHEN now.accompanied THEN 'has files beside it that the kept file has not'
            ELSE a.reason END AS reason,
       a.start_seconds, a.earliest, v.size, v.location, v.modified_ns, v.published_at,
       a.review OR now.offline AS review, a.compared, now.offline, a.differs_at, a.twin_id
FROM vidmine_data.advice a
-- Were the contents a plain condition of these joins, the planner would expect a single row.
JOIN vidmine_data.videos v ON v.id = a.video_id AND coalesce(v.content_id = a.content_id, false)
JOIN vidmine_data.videos k
    ON k.id = a.keeper_id AND coalesce(k.content_id = a.keeper_content_id, false),
LATERAL (
    SELECT a.keeper_id IN (SELECT video_id FROM vidmine_data.current_notes WHERE note = 'absent'),
           a.video_id IN (SELECT video_id FROM vidmine_data.current_notes WHERE note = 'absent'),
           a.video_id IN (SELECT video_id FROM vidmine_data.current_notes WHERE note <> 'absent')
) now (offline, absent, accompanied)
WHERE v.status = 'ready' AND k.status = 'ready' AND (a.keep OR v.link IS NULL)
  AND (now.offline OR NOT now.absent)
  AND (a.twin_id IS NULL OR EXISTS (
      SELECT FROM vidmine_data.videos t
      WHERE (t.id, t.content_id, t.status) = (a.twin_id, a.content_id, 'ready')
        AND t.id NOT IN (SELECT video_id FROM vidmine_data.current_notes WHERE note = 'absent')))
  AND NOT EXISTS (
      SELECT FROM vidmine_data.verdicts j
      WHERE j.content_a = least(a.content_id, a.keeper_content_id)
        AND j.content_b = greatest(a.content_id, a.keeper_content_id)
        AND NOT j.same AND a.video_id <> a.keeper_id)
  AND NOT EXISTS (
      SELECT FROM vidmine_data.protected_folders f
      WHERE substr(v.location, 1, length(f.location)) = f.location AND NOT a.keep);

-- A move, even into a bin, leaves a video ready. So its group's drops wait for new advice.
CREATE OR REPLACE TRIGGER withdraw_advice AFTER UPDATE ON vidmine_data.videos
REFERENCING NEW TABLE changed OLD TABLE former
EXECUTE FUNCTION vidmine_data.run_statement($$
    DELETE FROM vidmine_data.advice WHERE keeper_id IN (
        SELECT keeper_id FROM former o JOIN changed n USING (id)
        JOIN vidmine_data.advice ON video_id = id WHERE o.location <> n.location) $$);
