CREATE OR REPLACE VIEW vidmine.duplicates AS
SELECT a.keeper_id AS group_id, a.video_id, a.path, a.keep,
       CASE WHEN NOT a.keep THEN a.keeper_id END AS covered_by, a.reason,
       a.size AS bytes, a.earliest, CASE WHEN NOT a.keep THEN a.start_seconds END AS covered_from,
       a.location, a.modified_ns
FROM vidmine_data.standing_advice a
WHERE a.video_id <> a.keeper_id
   OR EXISTS (SELECT FROM vidmine_data.standing_advice other
              WHERE other.keeper_id = a.video_id AND other.video_id <> other.keeper_id
              -- Keeps this a look-up for each keeper, where the planner would hash all advice.
              OFFSET 0);

COMMENT ON VIEW vidmine.duplicates IS
    'Groups of a kept video and those that it makes redundant, as the files were at the last run.';
COMMENT ON COLUMN vidmine.duplicates.group_id IS 'The id of the group''s keeper.';
COMMENT ON COLUMN vidmine.duplicates.video_id IS 'The video.';
COMMENT ON COLUMN vidmine.duplicates.path IS 'Its file.';
COMMENT ON COLUMN vidmine.duplicates.keep IS
    'True for the keeper, for protected files, and for those that a link leads to.';
COMMENT ON COLUMN vidmine.duplicates.covered_by IS
    'The keeper, which has all of this video''s time, picture, detail and sound. Null if this '
    'video is kept.';
COMMENT ON COLUMN vidmine.duplicates.reason IS 'Why it is kept, or what makes it redundant.';
COMMENT ON COLUMN vidmine.duplicates.bytes IS 'The size of the file.';
COMMENT ON COLUMN vidmine.duplicates.earliest IS
    'Whether it is the group''s earliest upload, of those that have a date.';
COMMENT ON COLUMN vidmine.duplicates.covered_from IS
    'The keeper''s time code at which this video starts.';
COMMENT ON COLUMN vidmine.duplicates.location IS 'The path as bytes, for names that are not UTF-8.';
COMMENT ON COLUMN vidmine.duplicates.modified_ns IS
    'The file''s time of change when it was read, in nanoseconds since 1970.';

CREATE OR REPLACE VIEW vidmine.duplicate_groups AS
SELECT keeper_id AS group_id, min(path) FILTER (WHERE video_id = keeper_id) AS path,
       count(*)::int AS videos,
       coalesce(sum(size) FILTER (WHERE NOT keep), 0)::bigint AS bytes_freed,
       min(video_id) FILTER (WHERE earliest) AS earliest_id,
       min(published_at) FILTER (WHERE earliest) AS earliest_at
FROM vidmine_data.standing_advice
GROUP BY keeper_id
HAVING count(*) > 1;

COMMENT ON VIEW vidmine.duplicate_groups IS 'One row a group of duplicates.';
COMMENT ON COLUMN vidmine.duplicate_groups.group_id IS 'The id of the video to keep.';
COMMENT ON COLUMN vidmine.duplicate_groups.path IS 'Its file.';
COMMENT ON COLUMN vidmine.duplicate_groups.videos IS 'How many videos the group has.';
COMMENT ON COLUMN vidmine.duplicate_groups.bytes_freed IS 'The size of those that may be dropped.';
COMMENT ON COLUMN vidmine.duplicate_groups.earliest_id IS
    'The earliest upload. Null if none has a date.';
COMMENT ON COLUMN vidmine.duplicate_groups.earliest_at IS 'When that was.';

CREATE OR REPLACE VIEW vidmine.protected_folders AS
SELECT path FROM vidmine_data.protected_folders;

COMMENT ON VIEW vidmine.protected_folders IS 'Folders whose files are always kept.';
COMMENT ON COLUMN vidmine.protected_folders.path IS 'Absolute.';
