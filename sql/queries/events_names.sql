-- Naming events and topics.

-- name: unnamed
-- Events or topics that are due to be named, with their keywords.
SELECT id, keyword_ids FROM vidmine_data.{table} WHERE name IS NULL AND size > 2 ORDER BY id LIMIT %s;

-- name: titles_of_events
-- The most typical videos of each of some events, with the start of their titles.
SELECT id, video_id, (SELECT left(title, 300) FROM vidmine_data.videos WHERE id = video_id)
FROM (SELECT %s::int) AS asked (most), unnest(%s::int[]) AS id, LATERAL (
    SELECT video_id FROM vidmine_data.event_videos WHERE event_id = id AND NOT by_copy
    ORDER BY similarity DESC, twins LIMIT most
) m;

-- name: titles_of_topics
-- The same for topics, as an even sample: `twins` is a hash.
SELECT topic, video_id, (SELECT left(title, 300) FROM vidmine_data.videos WHERE id = video_id)
FROM (SELECT %s::int) AS asked (most), unnest(%s::int[]) AS topic, LATERAL (
    SELECT m.video_id
    FROM vidmine_data.events e, LATERAL (
        SELECT video_id, twins FROM vidmine_data.event_videos
        WHERE event_id = e.id AND NOT by_copy OFFSET 0) m
    WHERE e.topic_id = topic ORDER BY m.twins LIMIT most
) m;

-- name: store_names
-- Name some events or topics.
UPDATE vidmine_data.{table} t SET name = n.name
FROM unnest(%s::int[], %s::text[]) AS n (id, name) WHERE t.id = n.id;
