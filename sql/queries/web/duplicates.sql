-- Groups of duplicates.

-- name: groups
-- A page of the groups of duplicates, those that free most first, with the totals of all.
SELECT g.*, v.title, v.seconds
FROM (SELECT group_id, videos, bytes_freed, count(*) OVER () AS all_groups,
             sum(bytes_freed) OVER ()::bigint AS all_bytes
      FROM vidmine.duplicate_groups
      ORDER BY bytes_freed DESC, group_id
      LIMIT %(limit)s OFFSET %(offset)s) g
JOIN vidmine.videos v ON v.id = g.group_id
ORDER BY g.bytes_freed DESC, g.group_id;

-- name: checked_groups
-- The groups whose files a page looks at again. There is a limit, since disks can be slow.
SELECT ARRAY(SELECT DISTINCT group_id FROM (
    SELECT group_id FROM vidmine.duplicates ORDER BY bytes DESC, video_id LIMIT %(most)s) largest
) AS ids;

-- name: waiting
-- How many files wait for a comparison, and how many for a person.
SELECT count(*) FILTER (WHERE NOT compared) AS uncompared,
       count(*) FILTER (WHERE compared) AS to_review,
       EXISTS (SELECT FROM vidmine.stages WHERE stage = 'compare' AND waiting + running > 0) AS busy
FROM vidmine.duplicates
WHERE advice = 'review' AND video_id <> group_id AND NOT offline;

-- name: to_review
-- One file of the queue, which has the largest first; or the given video, whatever its advice.
SELECT group_id, video_id, advice, reason, bytes, differs_at, starts_at, count(*) OVER () AS queued
FROM vidmine.duplicates
WHERE video_id <> group_id
  AND coalesce(video_id = %(video)s::int, advice = 'review' AND compared AND NOT offline)
ORDER BY bytes DESC, location
LIMIT 1 OFFSET %(skip)s;

-- name: file
-- What is inside a video's file.
SELECT f.*, v.seconds FROM vidmine.files f JOIN vidmine.videos v ON v.id = f.video_id
WHERE video_id = %(id)s::bigint;

-- name: standing
-- A video's advice.
SELECT group_id, advice, offline FROM vidmine.duplicates WHERE video_id = %(id)s::bigint;

-- name: reach
-- How many files have the bytes of either of two videos. A verdict on the two covers them all.
SELECT count(*) AS files FROM vidmine.files
WHERE digest IN (SELECT digest FROM vidmine.files WHERE video_id IN (%(a)s::bigint, %(b)s::bigint));
