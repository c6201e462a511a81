-- Subtitles beside videos and inside them, and what the tags inside a file say of its video.

-- name: videos
SELECT id, location, link FROM vidmine_data.videos
WHERE location IS NOT NULL AND status <> 'missing'
ORDER BY id;

-- name: files
SELECT video_id, source, location, size, modified_ns FROM vidmine_data.subtitle_files;

-- name: forget_file
DELETE FROM vidmine_data.subtitle_files WHERE video_id = %s AND source = %s;

-- name: lines
SELECT * FROM vidmine_data.subtitles WHERE video_id = %s AND source = %s ORDER BY position;

-- name: delete_lines
DELETE FROM vidmine_data.subtitles WHERE video_id = %s AND source = %s;

-- name: insides
-- The tracks and tags of some videos' files.
SELECT v.id, v.content_id, v.location, v.link, v.size, v.modified_ns, i.tracks, i.tags
FROM vidmine_data.videos v
JOIN vidmine_data.inventories i USING (content_id)
WHERE v.id = ANY (%s::int[]) AND v.status = 'ready' AND v.location IS NOT NULL
ORDER BY v.id;

-- name: hold_video
-- Keep a video as it is until the commit, if it still has this content.
SELECT id FROM vidmine_data.videos WHERE id = %s AND content_id = %s FOR NO KEY UPDATE;

-- name: describe_by_tags
-- A video without an id, whose title is its file's name, has no metadata that could say better.
UPDATE vidmine_data.videos
SET title = coalesce(%(title)s, title), published_at = coalesce(published_at, %(date)s)
WHERE id = %(id)s AND key IS NULL AND title = ANY (%(names)s::text[])
  AND (title <> %(title)s OR (published_at IS NULL AND %(date)s::timestamptz IS NOT NULL));

-- name: delete_other_tracks
-- Forget the tracks that a file no longer has.
DELETE FROM vidmine_data.subtitles
WHERE video_id = %s AND source ^@ 'track ' AND source <> ALL (%s::text[]);
