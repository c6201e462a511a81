CREATE OR REPLACE VIEW vidmine.files AS
SELECT id AS video_id, location, size AS bytes
FROM vidmine_data.videos
WHERE content_id IS NOT NULL AND status IN ('ready', 'missing');

COMMENT ON VIEW vidmine.files IS 'The files that were read as videos, for programs that open them.';
COMMENT ON COLUMN vidmine.files.video_id IS 'The video.';
COMMENT ON COLUMN vidmine.files.location IS
    'The path as the file system has it. Unlike videos.path, it is exact when it is not UTF-8.';
COMMENT ON COLUMN vidmine.files.bytes IS 'The size of the file when it was read.';
