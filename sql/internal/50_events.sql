-- Changes that bear on events mark their videos as due, and what loses a member is counted again.

CREATE OR REPLACE FUNCTION vidmine_data.unplace_videos() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    INSERT INTO vidmine_data.unplaced_videos (video_id, published_at)
    SELECT id, published_at FROM vidmine_data.videos WHERE id IN (SELECT video_id FROM changed);
    RETURN NULL;
END
$$;

CREATE OR REPLACE TRIGGER events_insert AFTER INSERT ON vidmine_data.keyword_weights
REFERENCING NEW TABLE AS changed EXECUTE FUNCTION vidmine_data.unplace_videos();
CREATE OR REPLACE TRIGGER events_insert AFTER INSERT ON vidmine_data.copy_edges
REFERENCING NEW TABLE AS changed EXECUTE FUNCTION vidmine_data.unplace_videos();
CREATE OR REPLACE TRIGGER events_update AFTER UPDATE ON vidmine_data.copy_edges
REFERENCING NEW TABLE AS changed EXECUTE FUNCTION vidmine_data.unplace_videos();
CREATE OR REPLACE TRIGGER events_delete AFTER DELETE ON vidmine_data.copy_edges
REFERENCING OLD TABLE AS changed EXECUTE FUNCTION vidmine_data.unplace_videos();

CREATE OR REPLACE FUNCTION vidmine_data.unplace_reworded_video() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    INSERT INTO vidmine_data.unplaced_videos (video_id, published_at)
    SELECT id, published_at FROM vidmine_data.videos WHERE id = NEW.video_id;
    RETURN NULL;
END
$$;

-- Weights drift as a collection grows. Only other words are a reason to move a video.
CREATE OR REPLACE TRIGGER events_update AFTER UPDATE ON vidmine_data.keyword_weights FOR EACH ROW
WHEN (cardinality(OLD.original) <> cardinality(NEW.original)
      OR NOT OLD.keyword_ids[:cardinality(OLD.original)]
             @> NEW.keyword_ids[:cardinality(NEW.original)])
EXECUTE FUNCTION vidmine_data.unplace_reworded_video();

CREATE OR REPLACE FUNCTION vidmine_data.unplace_edited_video() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    INSERT INTO vidmine_data.unplaced_videos (video_id, published_at)
    VALUES (NEW.id, NEW.published_at);
    RETURN NULL;
END
$$;

CREATE OR REPLACE TRIGGER events_update AFTER UPDATE ON vidmine_data.videos FOR EACH ROW
WHEN ((OLD.title, OLD.published_at, OLD.channel)
      IS DISTINCT FROM (NEW.title, NEW.published_at, NEW.channel))
EXECUTE FUNCTION vidmine_data.unplace_edited_video();

CREATE OR REPLACE FUNCTION vidmine_data.wait_for_events() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM pg_advisory_xact_lock(x'76690050'::int, 0);
    RETURN NULL;
END
$$;

-- A removal and a step of detection each write rows that the other holds, so they take turns.
CREATE OR REPLACE TRIGGER events_wait BEFORE DELETE ON vidmine_data.videos
EXECUTE FUNCTION vidmine_data.wait_for_events();

CREATE OR REPLACE FUNCTION vidmine_data.recount_topics(topic_ids int[]) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan AS $$
BEGIN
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
    SET events = c.events, size = c.size, first_at = c.first_at, last_at = c.last_at, vector = NULL
    FROM counted c WHERE t.id = c.id AND c.events > 0;
END
$$;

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
    SET size = c.size, first_at = c.first_at, last_at = c.last_at, vector = NULL
    FROM counted c WHERE e.id = c.id AND c.described > 0;
    PERFORM vidmine_data.recount_topics(topic_ids);
END
$$;

CREATE OR REPLACE FUNCTION vidmine_data.recount_left_events() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    event_ids int[] := ARRAY(SELECT DISTINCT event_id FROM gone);
BEGIN
    IF cardinality(event_ids) > 0 THEN
        -- A copy goes when its event does. It may have another source.
        INSERT INTO vidmine_data.unplaced_videos (video_id)
        SELECT video_id FROM gone g
        WHERE by_copy AND NOT EXISTS (SELECT FROM vidmine_data.events WHERE id = g.event_id);
        PERFORM vidmine_data.recount_events(event_ids);
    END IF;
    RETURN NULL;
END
$$;

CREATE OR REPLACE TRIGGER events_delete AFTER DELETE ON vidmine_data.event_videos
REFERENCING OLD TABLE AS gone EXECUTE FUNCTION vidmine_data.recount_left_events();
