CREATE OR REPLACE VIEW vidmine.duplicates AS
SELECT a.keeper_id AS group_id, a.video_id, a.path, a.keep,
       CASE WHEN NOT a.keep THEN coalesce(a.twin_id, a.keeper_id) END AS covered_by, a.reason,
       a.size AS bytes, a.earliest, CASE WHEN NOT a.keep THEN a.start_seconds END AS covered_from,
       a.location, a.modified_ns,
       CASE WHEN a.review THEN 'review' WHEN a.keep THEN 'keep' ELSE 'drop' END AS advice,
       a.compared, a.offline, a.differs_at, a.start_seconds AS starts_at
FROM vidmine_data.standing_advice a
WHERE a.keeper_id IN (SELECT keeper_id FROM vidmine_data.standing_advice WHERE video_id <> keeper_id);

COMMENT ON VIEW vidmine.duplicates IS
    'Groups of a kept video, those that it makes redundant, and the near misses. It tells of the '
    'files as they were when `vidmine run`, `vidmine duplicates` or the explorer last looked.';
COMMENT ON COLUMN vidmine.duplicates.group_id IS 'The id of the group''s keeper.';
COMMENT ON COLUMN vidmine.duplicates.video_id IS 'The video.';
COMMENT ON COLUMN vidmine.duplicates.path IS 'Its file.';
COMMENT ON COLUMN vidmine.duplicates.keep IS
    'False only where the advice is drop.';
COMMENT ON COLUMN vidmine.duplicates.covered_by IS
    'The kept video that is shown to hold all that this one holds: the keeper, or an identical '
    'file that is to review. Null unless it may be dropped.';
COMMENT ON COLUMN vidmine.duplicates.reason IS 'Why it has this advice.';
COMMENT ON COLUMN vidmine.duplicates.bytes IS 'The size of the file.';
COMMENT ON COLUMN vidmine.duplicates.earliest IS
    'Whether it is the group''s earliest upload, of those that have a date.';
COMMENT ON COLUMN vidmine.duplicates.covered_from IS
    'The time code of covered_by at which this video starts. Null unless it may be dropped.';
COMMENT ON COLUMN vidmine.duplicates.location IS 'The path as bytes, for names that are not UTF-8.';
COMMENT ON COLUMN vidmine.duplicates.modified_ns IS
    'The file''s time of change when it was read, in nanoseconds since 1970.';
COMMENT ON COLUMN vidmine.duplicates.advice IS
    'keep, drop or review. A file to review is like its keeper, but not shown to be redundant.';
COMMENT ON COLUMN vidmine.duplicates.compared IS
    'False until `vidmine duplicates` has compared the file with its keeper.';
COMMENT ON COLUMN vidmine.duplicates.offline IS 'Whether the keeper was found gone or changed.';
COMMENT ON COLUMN vidmine.duplicates.differs_at IS
    'For a review, the time code in this video at which it differs most from the keeper.';
COMMENT ON COLUMN vidmine.duplicates.starts_at IS
    'As covered_from, but for any advice. Negative if it starts before the keeper.';

CREATE OR REPLACE VIEW vidmine.duplicate_groups AS
SELECT keeper_id AS group_id, min(path) FILTER (WHERE video_id = keeper_id) AS path,
       count(*)::int AS videos,
       coalesce(sum(size) FILTER (WHERE NOT keep), 0)::bigint AS bytes_freed,
       min(video_id) FILTER (WHERE earliest) AS earliest_id,
       min(published_at) FILTER (WHERE earliest) AS earliest_at,
       count(*) FILTER (WHERE review AND video_id <> keeper_id)::int AS to_review,
       bool_or(offline) AS offline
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
COMMENT ON COLUMN vidmine.duplicate_groups.to_review IS 'How many of its videos are to review.';
COMMENT ON COLUMN vidmine.duplicate_groups.offline IS
    'Whether the keeper was found gone or changed. Then nothing may be dropped.';

CREATE OR REPLACE VIEW vidmine.protected_folders AS
SELECT path FROM vidmine_data.protected_folders;

COMMENT ON VIEW vidmine.protected_folders IS 'Folders whose files are always kept.';
COMMENT ON COLUMN vidmine.protected_folders.path IS 'Absolute.';
