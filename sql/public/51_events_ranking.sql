-- Ranking and finding events and topics. These functions read only public views and set nothing,
-- so PostgreSQL plans them as part of the caller's query and skips the columns that it leaves out.

CREATE OR REPLACE FUNCTION vidmine.top_events(
    since timestamptz DEFAULT NULL, until timestamptz DEFAULT NULL
)
RETURNS TABLE (
    event_id int, topic_id int, videos int, first_at timestamptz, last_at timestamptz,
    name text, keywords text[], title text
) LANGUAGE sql STABLE AS $$
    SELECT e.id, e.topic_id, c.videos, c.first_at, c.last_at, e.name, e.keywords, e.title
    FROM (SELECT event_id, count(*)::int, min(counted_at), max(counted_at)
          FROM vidmine.event_videos
          WHERE (since IS NULL OR counted_at >= since) AND (until IS NULL OR counted_at < until)
          GROUP BY event_id) c (id, videos, first_at, last_at)
    JOIN vidmine.events e USING (id)
    ORDER BY c.videos DESC, e.id
$$;

COMMENT ON FUNCTION vidmine.top_events IS
    'Events by their number of videos from since and before until, most first. videos, first_at '
    'and last_at count only that period. Either end leaves out undated videos and those by_copy.';

CREATE OR REPLACE FUNCTION vidmine.top_topics(
    since timestamptz DEFAULT NULL, until timestamptz DEFAULT NULL
)
RETURNS TABLE (
    topic_id int, videos int, events int, first_at timestamptz, last_at timestamptz,
    name text, keywords text[], title text, event_id int
) LANGUAGE sql STABLE AS $$
    SELECT t.id, c.videos, c.events, c.first_at, c.last_at, t.name, t.keywords,
           (SELECT title FROM vidmine.events WHERE id = c.event_id), c.event_id
    FROM (SELECT topic_id, sum(videos)::int, count(*)::int, min(first_at), max(last_at),
                 (min(ARRAY[-videos, event_id]))[2]
          FROM vidmine.top_events(since, until)
          GROUP BY topic_id) c (id, videos, events, first_at, last_at, event_id)
    JOIN vidmine.topics t USING (id)
    ORDER BY c.videos DESC, t.id
$$;

COMMENT ON FUNCTION vidmine.top_topics IS
    'Topics by their number of videos from since and before until, most first. videos, events, '
    'first_at and last_at count only that period; event_id and title are of its largest event then.';

CREATE OR REPLACE FUNCTION vidmine.find_events(
    query text, since timestamptz DEFAULT NULL, until timestamptz DEFAULT NULL
) RETURNS TABLE (event_id int, matches int) LANGUAGE sql STABLE AS $$
    SELECT m.event_id, count(*)::int
    FROM (SELECT video_id, score, max(score) OVER () AS best
          FROM vidmine.search(query, 2000, since, until)) s
    JOIN vidmine.event_videos m USING (video_id)
    WHERE s.score > 1 OR s.best <= 1 AND s.score >= s.best / 2
    GROUP BY m.event_id
    ORDER BY 2 DESC, 1
$$;

COMMENT ON FUNCTION vidmine.find_events IS
    'The events that hold the best 2,000 results of search, by how many each holds. Partial '
    'matches count only if no video has all the words.';

CREATE OR REPLACE FUNCTION vidmine.find_topics(
    query text, since timestamptz DEFAULT NULL, until timestamptz DEFAULT NULL
) RETURNS TABLE (topic_id int, matches int) LANGUAGE sql STABLE AS $$
    SELECT topic_id, max(matches)::int
    FROM (SELECT e.topic_id, sum(f.matches)
          FROM vidmine.find_events(query, since, until) f JOIN vidmine.events e ON e.id = f.event_id
          GROUP BY e.topic_id
          UNION ALL
          SELECT id, size FROM vidmine.topics
          WHERE edited AND strpos(lower(name), lower(nullif(trim(query), ''))) > 0
            AND (since IS NULL OR last_at >= since) AND (until IS NULL OR first_at < until)
    ) found (topic_id, matches)
    GROUP BY topic_id
    ORDER BY 2 DESC, 1
$$;

COMMENT ON FUNCTION vidmine.find_topics IS
    'The same as find_events, for topics. All the videos of an edited topic match a part of its name.';
