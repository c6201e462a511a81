-- Shared sound.

-- name: seconds_heard
-- The time codes of a video's keyframes of sound: none if it is silent, and null if not mined yet.
SELECT CASE WHEN c.has_sound THEN s.seconds ELSE '{}' END
FROM vidmine_data.videos v
JOIN vidmine_data.contents c ON c.id = v.content_id
LEFT JOIN vidmine_data.signatures s
    ON s.content_id = c.id AND s.indexed
   AND s.scheme = (SELECT scheme FROM vidmine_data.recipes WHERE medium = 'sound')
WHERE v.id = %s;

-- name: unheard
-- How many videos have sound that is not in the lists, as when their files are offline.
SELECT count(*)
FROM vidmine_data.videos v
JOIN vidmine_data.contents c ON c.id = v.content_id AND c.has_sound
WHERE NOT EXISTS (
    SELECT FROM vidmine_data.signatures s JOIN vidmine_data.recipes r USING (scheme)
    WHERE s.content_id = c.id AND r.medium = 'sound' AND s.indexed);

-- name: link_sounds
-- What is heard with some links. Naming a video of each spares a scan of all.
SELECT link_id, sound FROM vidmine.link_sounds
WHERE video_a = ANY (%(videos)b::int[]) AND link_id = ANY (%(links)b::bigint[])
UNION ALL
SELECT link_id, sound FROM vidmine.link_sounds
WHERE video_b = ANY (%(videos)b::int[]) AND video_a <> ALL (%(videos)b::int[])
  AND link_id = ANY (%(links)b::bigint[]);

-- name: many_link_sounds
-- The same for links of very many videos, where that scan is quicker.
SELECT link_id, sound FROM vidmine.link_sounds WHERE link_id IN (SELECT unnest(%(links)b::bigint[]));
