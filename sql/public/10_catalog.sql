CREATE OR REPLACE VIEW vidmine.videos AS
SELECT v.id, v.external_id, v.title, v.tags, v.channel, v.published_at, v.category, v.path,
       c.seconds, c.width, c.height, v.status, coalesce(v.problem, c.problem) AS problem,
       v.size AS bytes, c.codec, c.detail, c.has_sound, v.description, v.extra, v.added_at, v.site,
       c.skimmed
FROM vidmine_data.videos v
LEFT JOIN vidmine_data.contents c ON c.id = v.content_id;

COMMENT ON VIEW vidmine.videos IS 'One row an upload: its metadata, its file, or both.';
COMMENT ON COLUMN vidmine.videos.id IS 'The number by which other views name this video.';
COMMENT ON COLUMN vidmine.videos.external_id IS 'The id that its metadata gave it.';
COMMENT ON COLUMN vidmine.videos.title IS 'As uploaded, or else from the name of the file.';
COMMENT ON COLUMN vidmine.videos.tags IS 'As uploaded, noise included.';
COMMENT ON COLUMN vidmine.videos.channel IS 'Who uploaded it.';
COMMENT ON COLUMN vidmine.videos.published_at IS 'When it was uploaded.';
COMMENT ON COLUMN vidmine.videos.category IS 'As given in the metadata; see also predictions.';
COMMENT ON COLUMN vidmine.videos.path IS 'Absolute. Null for metadata without a file.';
COMMENT ON COLUMN vidmine.videos.seconds IS 'The length of what could be decoded.';
COMMENT ON COLUMN vidmine.videos.width IS 'In pixels, as a player shows it.';
COMMENT ON COLUMN vidmine.videos.height IS 'In pixels, as a player shows it.';
COMMENT ON COLUMN vidmine.videos.status IS 'pending, ready, failed or missing.';
COMMENT ON COLUMN vidmine.videos.problem IS 'Why the file failed, or what is wrong with it.';
COMMENT ON COLUMN vidmine.videos.bytes IS 'The size of the file.';
COMMENT ON COLUMN vidmine.videos.codec IS 'How its pictures are coded.';
COMMENT ON COLUMN vidmine.videos.detail IS
    'Real detail, which enlarging does not add. Comparable between copies of the same footage.';
COMMENT ON COLUMN vidmine.videos.has_sound IS 'Whether the file has sound.';
COMMENT ON COLUMN vidmine.videos.description IS 'As uploaded, with its line breaks.';
COMMENT ON COLUMN vidmine.videos.extra IS
    'Every other column of its metadata, under the name that it had there, as in extra->>''views''.';
COMMENT ON COLUMN vidmine.videos.added_at IS
    'When it entered the collection. For a video that 0.1.0 stored, the time of the upgrade.';
COMMENT ON COLUMN vidmine.videos.site IS
    'Where external_id holds, such as youtube.com. Null if its metadata shows no site.';
COMMENT ON COLUMN vidmine.videos.skimmed IS
    'True while only its I-frames and its sound have been read, by `vidmine run --quick`. It then '
    'has no picture links but to identical files, which proves nothing. Null if it was not read.';

CREATE OR REPLACE VIEW vidmine.subtitles AS
SELECT video_id, language, start_seconds, end_seconds, line, source, position
FROM vidmine_data.subtitles;

COMMENT ON VIEW vidmine.subtitles IS 'Each line of subtitles, from beside a video or inside it.';
COMMENT ON COLUMN vidmine.subtitles.video_id IS 'The video.';
COMMENT ON COLUMN vidmine.subtitles.language IS
    'As the name of the file or the track gives it, such as en, zh-Hans or eng. Null if it does not.';
COMMENT ON COLUMN vidmine.subtitles.start_seconds IS 'When the line appears.';
COMMENT ON COLUMN vidmine.subtitles.end_seconds IS 'When it goes.';
COMMENT ON COLUMN vidmine.subtitles.line IS 'Its text, without styles or line breaks.';
COMMENT ON COLUMN vidmine.subtitles.source IS
    'The ending of a file beside the video, such as .en.srt; or a track inside it, such as track 2.';
COMMENT ON COLUMN vidmine.subtitles.position IS 'Counts the lines of one source from 0, by time.';

CREATE OR REPLACE VIEW vidmine.pictures AS
SELECT v.id AS video_id, p.position, p.seconds, p.jpeg
FROM vidmine_data.videos v
JOIN vidmine_data.pictures p USING (content_id);

COMMENT ON VIEW vidmine.pictures IS 'A few small stills of each video.';
COMMENT ON COLUMN vidmine.pictures.video_id IS 'The video.';
COMMENT ON COLUMN vidmine.pictures.position IS 'Counts from 0, in order of time.';
COMMENT ON COLUMN vidmine.pictures.seconds IS 'The time code.';
COMMENT ON COLUMN vidmine.pictures.jpeg IS 'The image.';
