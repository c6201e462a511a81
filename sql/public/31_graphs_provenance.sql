CREATE OR REPLACE VIEW vidmine.provenance AS
SELECT p.passage_id, p.rank, p.video_id, v.title, v.channel, v.published_at,
       v.published_at - f.published_at AS delay, p.start_seconds, p.end_seconds, p.edits,
       p.speed, p.mirrored, p.angle,
       f.id AS first_video_id, f.channel AS first_channel, f.published_at AS first_published_at,
       coalesce(f.published_at > (SELECT min(published_at) FROM vidmine.videos WHERE skimmed), false)
           AS provisional
FROM vidmine_data.provenance p
JOIN vidmine_data.videos v ON v.id = p.video_id
LEFT JOIN vidmine_data.videos f ON f.id = p.first_id;

COMMENT ON VIEW vidmine.provenance IS
    'Who was first: a row for each passage of reused_sequences and each video that shows it. '
    'Boilerplate is left out. First means first in this collection, among the videos with a date.';
COMMENT ON COLUMN vidmine.provenance.passage_id IS 'The passage.';
COMMENT ON COLUMN vidmine.provenance.rank IS
    '1 for the earliest known upload. Equal dates share a rank. Null if the video has no date.';
COMMENT ON COLUMN vidmine.provenance.video_id IS 'The video.';
COMMENT ON COLUMN vidmine.provenance.title IS 'Its title.';
COMMENT ON COLUMN vidmine.provenance.channel IS 'Who uploaded it.';
COMMENT ON COLUMN vidmine.provenance.published_at IS 'When it was uploaded.';
COMMENT ON COLUMN vidmine.provenance.delay IS
    'How long after the earliest known upload. Null if the video has no date.';
COMMENT ON COLUMN vidmine.provenance.start_seconds IS 'Where the passage starts in this video.';
COMMENT ON COLUMN vidmine.provenance.end_seconds IS 'Where it ends.';
COMMENT ON COLUMN vidmine.provenance.edits IS
    'How it differs from the first, in words, such as mirrored, cropped. If no video has a date, '
    'this and the next three columns compare it with the video in reused_sequences.';
COMMENT ON COLUMN vidmine.provenance.speed IS 'How fast it plays; negative if backwards.';
COMMENT ON COLUMN vidmine.provenance.mirrored IS 'Whether it is flipped left to right.';
COMMENT ON COLUMN vidmine.provenance.angle IS 'Clockwise degrees, after any mirror.';
COMMENT ON COLUMN vidmine.provenance.first_video_id IS
    'The earliest known upload; of several, the one that shows least else. Null if none has a date.';
COMMENT ON COLUMN vidmine.provenance.first_channel IS 'Who uploaded that.';
COMMENT ON COLUMN vidmine.provenance.first_published_at IS 'When.';
COMMENT ON COLUMN vidmine.provenance.provisional IS
    'Whether a video that is only skimmed is older than the first, and so may yet take its place.';
