CREATE OR REPLACE VIEW vidmine.event_videos AS
SELECT event_id, video_id, similarity, by_copy, published_at AS counted_at
FROM vidmine_data.event_videos;

COMMENT ON VIEW vidmine.event_videos IS
    'The event of each video. A file with no words, date or described copy has none.';
COMMENT ON COLUMN vidmine.event_videos.event_id IS 'The event.';
COMMENT ON COLUMN vidmine.event_videos.video_id IS 'The video.';
COMMENT ON COLUMN vidmine.event_videos.similarity IS
    'The cosine of its keywords and those of the event when it joined; 0 for a copy.';
COMMENT ON COLUMN vidmine.event_videos.by_copy IS
    'Whether it is here because a better described copy of its footage is.';
COMMENT ON COLUMN vidmine.event_videos.counted_at IS
    'Its date in spans, timelines and periods. Null if it has none, and for a copy.';

CREATE OR REPLACE VIEW vidmine.taken_out AS SELECT video_id FROM vidmine_data.taken_out;

COMMENT ON VIEW vidmine.taken_out IS
    'Videos that a person took out of their events. Each is an event and a topic of its own.';
COMMENT ON COLUMN vidmine.taken_out.video_id IS 'The video.';

-- The columns that are looked up stand in the select list, so that a query pays only for those it
-- asks for, and only on the rows that it returns.
CREATE OR REPLACE VIEW vidmine.events AS
SELECT e.id, e.topic_id, e.first_at, e.last_at, e.size,
       ARRAY(SELECT (SELECT keyword FROM vidmine_data.vocabulary WHERE id = k)
             FROM unnest(e.keyword_ids) k
             WHERE EXISTS (SELECT FROM vidmine_data.vocabulary WHERE id = k OFFSET 0)) AS keywords,
       (SELECT title FROM vidmine_data.videos WHERE id = (
            SELECT video_id FROM vidmine_data.event_videos WHERE event_id = e.id
            ORDER BY by_copy, similarity DESC, video_id LIMIT 1)) AS title,
       (SELECT video_id FROM vidmine_data.event_videos WHERE event_id = e.id
        ORDER BY by_copy, similarity DESC, video_id LIMIT 1) AS typical_video_id,
       (SELECT video_id FROM vidmine_data.event_videos WHERE event_id = e.id
        ORDER BY published_at, by_copy, video_id LIMIT 1) AS first_video_id,
       (SELECT title FROM vidmine_data.videos WHERE id = (
            SELECT video_id FROM vidmine_data.event_videos WHERE event_id = e.id
            ORDER BY published_at, by_copy, video_id LIMIT 1)) AS first_title,
       e.frozen,
       coalesce(nullif(e.name, ''), (SELECT title FROM vidmine_data.videos WHERE id = (
            SELECT video_id FROM vidmine_data.event_videos WHERE event_id = e.id
            ORDER BY by_copy, similarity DESC, video_id LIMIT 1))) AS name
FROM vidmine_data.events e;

COMMENT ON VIEW vidmine.events IS 'Videos about one happening, close in time.';
COMMENT ON COLUMN vidmine.events.id IS 'It does not change once the event is frozen.';
COMMENT ON COLUMN vidmine.events.topic_id IS 'Its topic; while the event is open, the likely one.';
COMMENT ON COLUMN vidmine.events.first_at IS 'The date of its first video. Null if none has one.';
COMMENT ON COLUMN vidmine.events.last_at IS 'The date of its latest video.';
COMMENT ON COLUMN vidmine.events.size IS 'The number of its videos.';
COMMENT ON COLUMN vidmine.events.keywords IS 'Its heaviest keywords as written, heaviest first.';
COMMENT ON COLUMN vidmine.events.title IS 'The title of its most typical video.';
COMMENT ON COLUMN vidmine.events.typical_video_id IS 'The video whose keywords are most like its own.';
COMMENT ON COLUMN vidmine.events.first_video_id IS 'The video that broke the story.';
COMMENT ON COLUMN vidmine.events.first_title IS 'The title of that video.';
COMMENT ON COLUMN vidmine.events.frozen IS
    'Whether the collection has gone on for events.idle_days without it. False for the queue.';
COMMENT ON COLUMN vidmine.events.name IS
    'A phrase that its titles share, or else the title of its most typical video.';

CREATE OR REPLACE VIEW vidmine.topics AS
SELECT t.id, t.first_at, t.last_at, t.size, t.events,
       ARRAY(SELECT (SELECT keyword FROM vidmine_data.vocabulary WHERE id = k)
             FROM unnest(t.keyword_ids) k
             WHERE EXISTS (SELECT FROM vidmine_data.vocabulary WHERE id = k OFFSET 0)) AS keywords,
       (SELECT title FROM vidmine.events WHERE topic_id = t.id
        ORDER BY size DESC, id LIMIT 1) AS title,
       (SELECT typical_video_id FROM vidmine.events WHERE topic_id = t.id
        ORDER BY size DESC, id LIMIT 1) AS typical_video_id,
       coalesce((SELECT name FROM vidmine_data.edited_topics WHERE id = t.id), nullif(t.name, ''),
                (SELECT name FROM vidmine.events WHERE topic_id = t.id
                 ORDER BY size DESC, id LIMIT 1)) AS name,
       EXISTS (SELECT FROM vidmine_data.edited_topics WHERE id = t.id) AS edited
FROM vidmine_data.topics t;

COMMENT ON VIEW vidmine.topics IS 'Running stories: the events of each, however far apart.';
COMMENT ON COLUMN vidmine.topics.id IS 'The number by which events name it.';
COMMENT ON COLUMN vidmine.topics.first_at IS 'The date of its first video. Null if none has one.';
COMMENT ON COLUMN vidmine.topics.last_at IS 'The date of its latest video.';
COMMENT ON COLUMN vidmine.topics.size IS 'The number of its videos.';
COMMENT ON COLUMN vidmine.topics.events IS 'The number of its events, open ones included.';
COMMENT ON COLUMN vidmine.topics.keywords IS 'Its heaviest keywords as written, heaviest first.';
COMMENT ON COLUMN vidmine.topics.title IS 'The title of its largest event.';
COMMENT ON COLUMN vidmine.topics.typical_video_id IS 'The typical video of its largest event.';
COMMENT ON COLUMN vidmine.topics.name IS
    'The name that a person gave it, a phrase that its titles share, or its largest event''s name.';
COMMENT ON COLUMN vidmine.topics.edited IS 'Whether a person has named or merged it.';

CREATE OR REPLACE FUNCTION vidmine.event_timeline(event_id bigint)
RETURNS TABLE (day date, videos int)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT (m.published_at AT TIME ZONE 'UTC')::date, count(*)::int
    FROM vidmine_data.event_videos m
    WHERE m.event_id = event_timeline.event_id AND m.published_at IS NOT NULL
    GROUP BY 1 ORDER BY 1
$$;

COMMENT ON FUNCTION vidmine.event_timeline IS
    'The number of an event''s videos on each day (UTC) that has any.';

CREATE OR REPLACE FUNCTION vidmine.topic_timeline(topic_id bigint)
RETURNS TABLE (day date, videos int, events int)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT (m.published_at AT TIME ZONE 'UTC')::date, count(*)::int, count(DISTINCT e.id)::int
    FROM vidmine_data.events e
    JOIN vidmine_data.event_videos m ON m.event_id = e.id
    WHERE e.topic_id = topic_timeline.topic_id AND m.published_at IS NOT NULL
    GROUP BY 1 ORDER BY 1
$$;

COMMENT ON FUNCTION vidmine.topic_timeline IS
    'The number of a topic''s videos, and of their events, on each day (UTC) that has any.';

CREATE OR REPLACE FUNCTION vidmine.rising(
    days int DEFAULT 3, max_results int DEFAULT 20, as_of timestamptz DEFAULT NULL
)
RETURNS TABLE (
    topic_id int, event_id int, recent int, expected real, score real, keywords text[], title text
)
LANGUAGE plpgsql STABLE SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan AS $$
#variable_conflict use_column
DECLARE
    periods CONSTANT int := 4;  -- Earlier periods of the same length that set the usual rate.
    period CONSTANT interval := vidmine_data.in_range('days', days, 1, 36500) * interval '24 hours';
    until timestamptz := coalesce(as_of, vidmine_data.latest_date());
    since timestamptz := until - period;
    usual_since timestamptz := since - periods * period;
BEGIN
    PERFORM vidmine_data.in_range('max_results', max_results, 0, optional => true);
    RETURN QUERY
    WITH by_event AS (
        SELECT m.event_id, count(*) FILTER (WHERE m.published_at > since) AS recent,
               count(*) FILTER (WHERE m.published_at <= since) AS earlier
        FROM vidmine_data.event_videos m
        WHERE m.published_at > usual_since AND m.published_at <= until
        GROUP BY m.event_id
    ), by_topic AS (
        SELECT e.topic_id, (array_agg(e.id ORDER BY b.recent DESC, e.id))[1] AS event_id,
               sum(b.recent)::int AS recent, sum(b.earlier)::real / periods AS expected
        FROM by_event b JOIN vidmine_data.events e ON e.id = b.event_id
        GROUP BY e.topic_id
    ), best AS (
        SELECT *, (recent - expected) / sqrt(expected + 1) AS score
        FROM by_topic WHERE recent > 1 AND recent > expected
        ORDER BY score DESC, topic_id LIMIT max_results
    )
    SELECT b.topic_id, b.event_id, b.recent, b.expected::real, b.score::real, e.keywords, e.title
    FROM best b JOIN vidmine.events e ON e.id = b.event_id
    ORDER BY b.score DESC, b.topic_id;
END
$$;

COMMENT ON FUNCTION vidmine.rising IS
    'Topics with more videos in the days up to as_of (by default the latest video) than their rate '
    'in the four such periods before led one to expect. score is (recent - expected) / '
    'sqrt(expected + 1); event_id, keywords and title are those of the event with most recent videos.';
