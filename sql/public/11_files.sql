CREATE OR REPLACE VIEW vidmine.files AS
SELECT v.id AS video_id, v.location, v.size AS bytes, c.digest, c.width, c.height, c.frame_rate,
       c.codec AS video_codec,
       jsonb_path_query_first(i.tracks, '$[*] ? (@.kind == "audio").codec') #>> '{}' AS audio_codec,
       i.bit_depth, i.hdr, i.tracks, i.chapters, i.tags, c.skimmed
FROM vidmine_data.videos v
JOIN vidmine_data.contents c ON c.id = v.content_id
LEFT JOIN vidmine_data.inventories i ON i.content_id = c.id
WHERE v.status IN ('ready', 'missing');

COMMENT ON VIEW vidmine.files IS
    'The files that were read as videos, and what is inside them. The columns from audio_codec on '
    'are null for a file that 0.1.0 read, until a run has reached it.';
COMMENT ON COLUMN vidmine.files.video_id IS 'The video.';
COMMENT ON COLUMN vidmine.files.location IS
    'The path as the file system has it. Unlike videos.path, it is exact when it is not UTF-8.';
COMMENT ON COLUMN vidmine.files.bytes IS 'The size of the file when it was read.';
COMMENT ON COLUMN vidmine.files.digest IS 'The SHA-256 of its bytes.';
COMMENT ON COLUMN vidmine.files.width IS 'In pixels, as a player shows it.';
COMMENT ON COLUMN vidmine.files.height IS 'In pixels, as a player shows it.';
COMMENT ON COLUMN vidmine.files.frame_rate IS 'The mean frames a second.';
COMMENT ON COLUMN vidmine.files.video_codec IS 'By FFmpeg''s name, such as h264.';
COMMENT ON COLUMN vidmine.files.audio_codec IS 'That of its first sound track, if it has one.';
COMMENT ON COLUMN vidmine.files.bit_depth IS 'The bits of each colour component, such as 8 or 10.';
COMMENT ON COLUMN vidmine.files.hdr IS 'PQ or HLG for a high dynamic range. Otherwise null.';
COMMENT ON COLUMN vidmine.files.tracks IS
    'An array, led by the picture that a player shows. Each has index, codec and kind: video, '
    'audio, subtitle, cover, attachment or data. Where known, also language, title, width, '
    'height, channels, sample_rate, bit_rate, an attachment''s digest, and first_stamp if its '
    'time stamps do not start at zero.';
COMMENT ON COLUMN vidmine.files.chapters IS 'An array of their titles, and the seconds they start at.';
COMMENT ON COLUMN vidmine.files.tags IS
    'The tags inside the file, such as creation_time and location, with names in lower case.';
COMMENT ON COLUMN vidmine.files.skimmed IS 'As in videos.';
