-- A person's word on topics and events.

-- name: name_topic
-- Note that a topic is edited. Without a new name it keeps any that it or the other was given.
INSERT INTO vidmine_data.edited_topics (id, name)
VALUES (%(topic)s, coalesce(
    %(name)s,
    (SELECT name FROM vidmine_data.edited_topics WHERE id = %(topic)s),
    (SELECT name FROM vidmine_data.edited_topics WHERE id = %(other)s::int)))
ON CONFLICT (id) DO UPDATE SET name = excluded.name;

-- name: hold_videos
-- Tie to an edited topic the videos that it and the other have now.
INSERT INTO vidmine_data.edited_topic_videos (video_id, topic_id)
SELECT m.video_id, %(topic)s
FROM vidmine_data.events e JOIN vidmine_data.event_videos m ON m.event_id = e.id
WHERE e.topic_id IN (%(topic)s, %(other)s::int)
ON CONFLICT (video_id) DO UPDATE SET topic_id = excluded.topic_id;

-- name: any_event
-- One of a topic's events.
SELECT min(id) FROM vidmine_data.events WHERE topic_id = %s;

-- name: forget_topic
-- Forget the edits of a topic.
DELETE FROM vidmine_data.edited_topics WHERE id = %s;

-- name: track_again
-- Have each event of a topic look for its topic anew.
INSERT INTO vidmine_data.due_marks (stage, item, at)
SELECT 'topics', id, first_at FROM vidmine_data.events WHERE topic_id = %s;

-- name: take_out
-- Note that some videos stand alone. That outranks an earlier edit of their topic.
WITH released AS (
    DELETE FROM vidmine_data.edited_topic_videos WHERE video_id = ANY(%(videos)s::int[])
)
INSERT INTO vidmine_data.taken_out SELECT unnest(%(videos)s::int[]) ON CONFLICT DO NOTHING;

-- name: put_back
-- Leave some videos to the miner again, and tell which had been taken out.
DELETE FROM vidmine_data.taken_out WHERE video_id = ANY(%s::int[]) RETURNING video_id;
