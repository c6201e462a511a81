-- Events and topics. A story is either, and {kind} says which.

-- name: story
-- By id.
SELECT * FROM vidmine.{kind}s WHERE id = %(id)s::bigint;

-- name: lengths
-- The length of each of some videos, in the order asked for. It is null without a picture.
SELECT (SELECT seconds FROM vidmine.videos WHERE id = asked.id)
FROM unnest(%(ids)s::int[]) WITH ORDINALITY AS asked (id, place)
ORDER BY place;

-- name: timelines
-- The videos a day of some events or topics.
SELECT id, day, videos FROM unnest(%(ids)s::bigint[]) id, vidmine.{kind}_timeline(id);

-- name: videos_a_day
-- Of the whole collection.
SELECT published_at::date AS day, count(*) AS videos
FROM vidmine.videos
WHERE published_at IS NOT NULL
GROUP BY 1;

-- name: event_videos
-- A page of an event's videos, in order of time.
SELECT v.*
FROM vidmine.event_videos m
JOIN vidmine.videos v ON v.id = m.video_id
WHERE m.event_id = %(id)s::bigint
  AND (%(since)s::date IS NULL OR v.published_at >= %(since)s::date)
  AND (%(until)s::date IS NULL OR v.published_at < %(until)s::date + 1)
ORDER BY v.published_at, v.id
LIMIT %(limit)s OFFSET %(offset)s;

-- name: taken_out
-- A page of the videos that were taken out of their events.
SELECT v.* FROM vidmine.taken_out t JOIN vidmine.videos v ON v.id = t.video_id
ORDER BY v.id LIMIT %(limit)s OFFSET %(offset)s;
