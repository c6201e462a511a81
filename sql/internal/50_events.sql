-- Changes that bear on events mark their videos as due, and what loses a member is counted again.
-- A mark bears its video's date, so that videos are placed in order of time.

CALL vidmine_data.mark_after('{INSERT}', 'keyword_weights', 'events',
    'SELECT id, published_at FROM changed JOIN vidmine_data.videos ON id = video_id', 'item, at');
CALL vidmine_data.mark_after('{INSERT,UPDATE,DELETE}', 'copy_edges', 'events',
    'SELECT id, published_at FROM vidmine_data.videos WHERE id IN (SELECT video_id FROM changed)',
    'item, at');
-- Weights drift as a collection grows. Only other words are a reason to move a video.
CALL vidmine_data.mark_after('{UPDATE}', 'keyword_weights', 'events', $$
    SELECT id, published_at
    FROM former o JOIN changed n USING (video_id) JOIN vidmine_data.videos ON id = video_id
    WHERE cardinality(o.original) <> cardinality(n.original)
       OR NOT o.keyword_ids[:cardinality(o.original)] @> n.keyword_ids[:cardinality(n.original)]
    $$, 'item, at');
CALL vidmine_data.mark_after('{UPDATE}', 'videos', 'events', $$
    SELECT id, n.published_at FROM former o JOIN changed n USING (id)
    WHERE (o.title, o.published_at, o.channel) IS DISTINCT FROM (n.title, n.published_at, n.channel)
    $$, 'item, at');

-- A removal and a step of detection each write rows that the other holds, so they take turns.
CREATE OR REPLACE TRIGGER events_wait BEFORE DELETE ON vidmine_data.videos
EXECUTE FUNCTION vidmine_data.run_statement('SELECT pg_advisory_xact_lock(Lock.EVENTS, 0)');

-- Count some events again, and then their topics. Those left empty are deleted.
CREATE OR REPLACE FUNCTION vidmine_data.recount_events(event_ids int[]) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan AS $$
DECLARE
    topic_ids int[] := ARRAY(SELECT topic_id FROM vidmine_data.events WHERE id = ANY(event_ids));
BEGIN
    WITH counted AS MATERIALIZED (
        SELECT e.id, m.*
        FROM (SELECT DISTINCT unnest(event_ids)) AS e (id), LATERAL (
            SELECT count(*) AS size, count(*) FILTER (WHERE NOT by_copy) AS described,
                   min(published_at) AS first_at, max(published_at) AS last_at
            FROM vidmine_data.event_videos WHERE event_id = e.id
        ) m
    ), emptied AS (
        DELETE FROM vidmine_data.events e USING counted c WHERE e.id = c.id AND c.described = 0
    )
    UPDATE vidmine_data.events e
    SET size = c.size, first_at = c.first_at, last_at = c.last_at, vector = NULL, name = NULL
    FROM counted c WHERE e.id = c.id AND c.described > 0;

    WITH counted AS MATERIALIZED (
        SELECT t.id, e.*
        FROM (SELECT DISTINCT unnest(topic_ids)) AS t (id), LATERAL (
            SELECT count(*) AS events, sum(size) AS size,
                   min(first_at) AS first_at, max(last_at) AS last_at
            FROM vidmine_data.events WHERE topic_id = t.id
        ) e
    ), emptied AS (
        DELETE FROM vidmine_data.topics t USING counted c WHERE t.id = c.id AND c.events = 0
    )
    UPDATE vidmine_data.topics t
    SET events = c.events, size = c.size, first_at = c.first_at, last_at = c.last_at,
        vector = NULL, name = NULL
    FROM counted c WHERE t.id = c.id AND c.events > 0;
END
$$;

CREATE OR REPLACE FUNCTION vidmine_data.recount_left_events() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    event_ids int[] := ARRAY(SELECT DISTINCT event_id FROM gone);
BEGIN
    IF cardinality(event_ids) > 0 THEN
        -- A copy goes when its event does. It may have another source.
        INSERT INTO vidmine_data.due_marks (stage, item)
        SELECT 'events', video_id FROM gone g
        WHERE by_copy AND NOT EXISTS (SELECT FROM vidmine_data.events WHERE id = g.event_id);
        PERFORM vidmine_data.recount_events(event_ids);
    END IF;
    RETURN NULL;
END
$$;

CREATE OR REPLACE TRIGGER events_delete AFTER DELETE ON vidmine_data.event_videos
REFERENCING OLD TABLE AS gone EXECUTE FUNCTION vidmine_data.recount_left_events();

-- The collection's present. A video dated in the future does not move it.
CREATE OR REPLACE FUNCTION vidmine_data.latest_date() RETURNS timestamptz
LANGUAGE sql STABLE AS $$
    SELECT max(published_at) FROM vidmine_data.event_videos
    WHERE published_at <= now() + interval '1 day'
$$;
