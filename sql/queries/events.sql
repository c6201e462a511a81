-- Topic detection and tracking. Times travel as seconds since the epoch, NaN for none.

-- name: any_stale
-- Whether an event or a topic has lost a member.
SELECT EXISTS (SELECT FROM vidmine_data.events WHERE vector IS NULL)
    OR EXISTS (SELECT FROM vidmine_data.topics WHERE vector IS NULL);

-- name: any_unnamed
-- Whether an event or a topic is due to be named.
SELECT EXISTS (SELECT FROM vidmine_data.events WHERE name IS NULL AND size > 2)
    OR EXISTS (SELECT FROM vidmine_data.topics WHERE name IS NULL AND size > 2);

-- name: start_over
-- Forget all events and topics, and mark every video as due.
DELETE FROM vidmine_data.events;
DELETE FROM vidmine_data.topics;
DELETE FROM vidmine_data.due_marks WHERE stage IN ('events', 'topics');
INSERT INTO vidmine_data.due_marks (stage, item, at)
SELECT 'events', v.id, v.published_at
FROM vidmine_data.videos v JOIN vidmine_data.keyword_weights w ON w.video_id = v.id;

-- name: videos
-- What detection needs to know of some videos besides their words, in an order that does not
-- depend on their arrival. One that was taken out of its event has no twin.
SELECT id, coalesce(date_part('epoch', published_at), 'NaN'),
       hashtextextended(concat(title, chr(1) || t.video_id),
                        coalesce((published_at AT TIME ZONE 'UTC')::date - '1970-01-01', 0)),
       coalesce(hashtextextended(channel, 0), 0),
       path IS NOT NULL AND tags = '{}' AND published_at IS NULL AND channel IS NULL,
       t.video_id IS NOT NULL
FROM vidmine_data.videos LEFT JOIN vidmine_data.taken_out t ON t.video_id = id
WHERE id = ANY(%s::int[])
ORDER BY published_at, 3, id;

-- name: latest_within
-- The latest videos within some periods, and their events.
SELECT m.video_id, m.event_id
FROM unnest(%(since)s::float8[], %(until)s::float8[]) AS p (since, until), LATERAL (
    SELECT video_id, event_id, published_at FROM vidmine_data.event_videos
    WHERE published_at BETWEEN to_timestamp(p.since) AND to_timestamp(p.until)
    ORDER BY published_at DESC LIMIT %(most)s
) m
ORDER BY m.published_at DESC LIMIT %(most)s;

-- name: undated_events
-- Some of the events that have no date.
SELECT id, size FROM vidmine_data.events WHERE last_at IS NULL LIMIT %s;

-- name: videos_of_events
-- The described videos of some events, taken in the order given for as long as they fit.
SELECT m.video_id
FROM (SELECT id, sum(size) OVER (ORDER BY place) AS so_far
      FROM unnest(%(events)s::int[]) WITH ORDINALITY AS asked (id, place)
      JOIN vidmine_data.events USING (id) WHERE size <= %(most)s) e
JOIN vidmine_data.event_videos m ON m.event_id = e.id
WHERE so_far <= %(most)s AND NOT m.by_copy;

-- name: detach
-- Take videos out of their events, and tell where they were. A trigger recounts what is left.
DELETE FROM vidmine_data.event_videos m USING vidmine_data.events e
WHERE m.video_id = ANY(%s::int[]) AND e.id = m.event_id
RETURNING m.video_id, e.id, e.topic_id;

-- name: any_undated
-- Whether some event has no date.
SELECT EXISTS (SELECT FROM vidmine_data.events WHERE last_at IS NULL);

-- name: events_of_neighbours
-- The events of some videos' nearest neighbours (kind 4).
SELECT DISTINCT m.event_id
FROM vidmine_data.neighbours n, unnest(n.neighbour_ids[:%(each)s]) AS o (id)
JOIN vidmine_data.event_videos m ON m.video_id = o.id
WHERE n.video_id = ANY(%(videos)s::int[]) AND n.kind = 4;

-- name: events_of_titles
-- For each hash of a title and a day, the event that already holds such a video.
SELECT t.twins, m.event_id
FROM unnest(%s::bigint[]) AS t (twins), LATERAL (
    SELECT event_id FROM vidmine_data.event_videos WHERE twins = t.twins LIMIT 1
) m;

-- name: stale
-- Events or topics that have lost a member.
SELECT id FROM vidmine_data.{table} WHERE vector IS NULL ORDER BY id LIMIT %s;

-- name: events
-- Some events, to be joined or added up again.
SELECT id, vector, size, coalesce(date_part('epoch', first_at), 'NaN'),
       coalesce(date_part('epoch', last_at), 'NaN'), topic_id, frozen, vector IS NULL,
       coalesce(middle, 'NaN'), coalesce(variance, 'NaN')
FROM vidmine_data.events e, LATERAL (
    SELECT avg(date_part('epoch', published_at)), var_pop(date_part('epoch', published_at))
    FROM vidmine_data.event_videos WHERE event_id = e.id AND published_at IS NOT NULL
) AS m (middle, variance)
WHERE id = ANY(%s::int[]) ORDER BY id;

-- name: members
-- The latest described videos of each of some events.
SELECT m.video_id, e.id
FROM unnest(%(events)s::int[]) AS e (id), LATERAL (
    SELECT video_id FROM vidmine_data.event_videos WHERE event_id = e.id AND NOT by_copy
    ORDER BY published_at DESC LIMIT %(each)s
) m;

-- name: channel_history
-- The latest videos of each of some channels.
SELECT m.video_id, coalesce(date_part('epoch', m.published_at), 'NaN'), c.channel
FROM unnest(%(channels)s::bigint[]) AS c (channel), LATERAL (
    SELECT video_id, published_at FROM vidmine_data.event_videos
    WHERE channel = c.channel AND channel <> 0 ORDER BY published_at DESC LIMIT %(each)s
) m;

-- name: topics_under
-- The largest topics whose first or second keyword is one of the given.
SELECT DISTINCT t.id
FROM unnest(%(keywords)s::int[]) AS k (id), LATERAL (
    (SELECT id FROM vidmine_data.topics WHERE first_keyword = k.id
     ORDER BY size DESC, id DESC LIMIT %(each)s)
    UNION ALL
    (SELECT id FROM vidmine_data.topics WHERE second_keyword = k.id
     ORDER BY size DESC, id DESC LIMIT %(each)s)
) t;

-- name: latest_topics
-- The latest topics of more than a few videos.
SELECT id FROM vidmine_data.topics WHERE size > 2 ORDER BY last_at DESC NULLS LAST LIMIT %s;

-- name: topics
-- Some topics, to be joined.
SELECT id, vector, size, coalesce(date_part('epoch', first_at), 'NaN'),
       coalesce(date_part('epoch', last_at), 'NaN'), events
FROM vidmine_data.topics WHERE id = ANY(%s::int[]) ORDER BY id;

-- name: topics_without
-- Some topics as they are without certain events. A vector is those of the largest events end to
-- end, to be added up. A topic that has no other event is left out.
WITH ranked AS (
    SELECT *, row_number() OVER (PARTITION BY topic_id ORDER BY size DESC, id DESC) AS place
    FROM vidmine_data.events
    WHERE topic_id = ANY(%(topics)s::int[]) AND id <> ALL(%(events)s::int[])
)
SELECT topic_id, coalesce(string_agg(vector, '') FILTER (WHERE place <= %(each)s), ''),
       sum(size)::int, coalesce(date_part('epoch', min(first_at)), 'NaN'),
       coalesce(date_part('epoch', max(last_at)), 'NaN'), count(*)::int
FROM ranked GROUP BY topic_id ORDER BY topic_id;

-- name: edited_topics
-- The topics that a person has named or merged.
SELECT id FROM vidmine_data.edited_topics;

-- name: pinned
-- For each event that holds videos of edited topics, the topic that has most of them. An event's
-- videos are those stored in it, and those about to be.
SELECT DISTINCT ON (m.event_id) m.event_id, t.topic_id
FROM (SELECT event_id, video_id FROM vidmine_data.event_videos
      WHERE event_id = ANY(%(stored)s::int[])
      UNION ALL SELECT unnest(%(events)s::int[]), unnest(%(videos)s::int[])) m
JOIN vidmine_data.edited_topic_videos t USING (video_id)
WHERE EXISTS (SELECT FROM vidmine_data.edited_topics)
GROUP BY 1, 2 ORDER BY 1, count(*) DESC, 2;

-- name: move_events
-- Give the events of some topics to those that have taken them in.
UPDATE vidmine_data.events SET topic_id = m.new_id
FROM unnest(%s::int[], %s::int[]) AS m (old_id, new_id) WHERE topic_id = m.old_id;

-- name: names_among
-- Those of some keywords that name a person, a place or an organisation.
SELECT id FROM vidmine_data.vocabulary
WHERE id = ANY(%s::int[]) AND kind IN ('person', 'place', 'organisation');

-- name: dated_windows
-- The time windows of dated videos. Those of undated ones are numbered beyond any date.
SELECT number, videos FROM vidmine_data.time_windows
WHERE number < vidmine_data.time_window(NULL, 0) AND videos > 0 ORDER BY number;

-- name: uses
-- For each block of the search index, how many videos hold its keyword themselves. Those weigh
-- more than 1 and come first, so most blocks need no counting.
SELECT string_agg(int4send(keyword_id), ''), string_agg(int4send(time_window), ''),
       string_agg(int4send(CASE
           WHEN weights[cardinality(weights)] > 1 THEN cardinality(weights)
           WHEN weights[2] <= 1 THEN 1 WHEN weights[3] <= 1 THEN 2
           ELSE (SELECT count(*)::int FROM unnest(weights) w WHERE w > 1) END), '')
FROM vidmine_data.posting_blocks
WHERE keyword_id = ANY(%s::int[]) AND time_window BETWEEN %s AND %s AND weights[1] > 1;

-- name: sampled_days
-- A share of the dated videos, chosen by a hash of their words, and their days since the epoch.
SELECT string_agg(int4send(video_id), ''), string_agg(float8send(day), '')
FROM vidmine_data.video_words
WHERE time_window < vidmine_data.time_window(NULL, 0) AND (digest & 65535) < 65536 * %s;

-- name: new_ids
-- Reserve ids of events or of topics.
SELECT nextval(s)::int
FROM CAST(pg_get_serial_sequence(%s, 'id') AS regclass) AS s, generate_series(1, %s);

-- name: create_new_groups
-- An empty table for the events or topics that a step is about to write.
CREATE TEMP TABLE IF NOT EXISTS new_groups (
    id int, size int, since float8, until float8, keyword_ids int[], vector bytea,
    events int, topic_id int, frozen int
) ON COMMIT DELETE ROWS;
DELETE FROM pg_temp.new_groups;

-- name: new_groups
-- Those rows as they are stored, with the columns that only events or only topics have.
SELECT id, size, to_timestamp(nullif(since, 'NaN')) AS first_at,
       to_timestamp(nullif(until, 'NaN')) AS last_at, keyword_ids, vector, NULL::text AS name, {own}
FROM pg_temp.new_groups;

-- name: store_members
-- Put videos in events.
INSERT INTO vidmine_data.event_videos
    (video_id, event_id, published_at, twins, channel, similarity, by_copy)
SELECT unnest(%s::int[]), unnest(%s::int[]), to_timestamp(nullif(unnest(%s::float8[]), 'NaN')),
       unnest(%s::bigint[]), unnest(%s::bigint[]), least(unnest(%s::real[]), 1), false;

-- name: drop_topics
-- Delete topics whose events have all gone elsewhere.
DELETE FROM vidmine_data.topics WHERE id = ANY(%s::int[]);

-- name: clock
-- The collection's present, and the latest moment that can be.
SELECT coalesce(date_part('epoch', vidmine_data.latest_date()), '-Infinity'),
       date_part('epoch', now() + interval '1 day');

-- name: freeze
-- Take out of the queue the events that have been idle since a moment.
UPDATE vidmine_data.events SET frozen = true WHERE NOT frozen AND last_at < to_timestamp(%s);

-- name: receivers
-- The videos that receive keywords from some videos.
SELECT DISTINCT video_id FROM vidmine_data.copy_edges WHERE source_id = ANY(%s::int[]);

-- name: places
-- The events of some videos.
SELECT video_id, event_id, by_copy FROM vidmine_data.event_videos WHERE video_id = ANY(%s::int[]);

-- name: attach_copies
-- Put copies in their sources' events.
INSERT INTO vidmine_data.event_videos (video_id, event_id, twins, channel, similarity, by_copy)
SELECT c.video_id, e.id, 0, 0, 0, true
FROM unnest(%s::int[], %s::int[]) AS c (video_id, event_id)
JOIN vidmine_data.events e ON e.id = c.event_id;

-- name: recount
-- Count some events again, and their topics.
SELECT vidmine_data.recount_events(%s::int[]);

-- name: unplace
-- Mark videos as due.
INSERT INTO vidmine_data.due_marks (stage, item, at)
SELECT 'events', id, published_at FROM vidmine_data.videos WHERE id = ANY(%s::int[]);
