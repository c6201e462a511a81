-- Each change that bears on the graphs marks the contents whose components it touches.

CREATE OR REPLACE FUNCTION vidmine_data.mark_paired_contents() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    INSERT INTO vidmine_data.graph_changes (content_id)
    SELECT content_a FROM pairs UNION SELECT content_b FROM pairs;
    RETURN NULL;
END
$$;

CREATE OR REPLACE TRIGGER graphs_insert AFTER INSERT ON vidmine_data.links
REFERENCING NEW TABLE AS pairs EXECUTE FUNCTION vidmine_data.mark_paired_contents();
CREATE OR REPLACE TRIGGER graphs_update AFTER UPDATE ON vidmine_data.links
REFERENCING NEW TABLE AS pairs EXECUTE FUNCTION vidmine_data.mark_paired_contents();
CREATE OR REPLACE TRIGGER graphs_delete AFTER DELETE ON vidmine_data.links
REFERENCING OLD TABLE AS pairs EXECUTE FUNCTION vidmine_data.mark_paired_contents();

CREATE OR REPLACE TRIGGER graphs_insert AFTER INSERT ON vidmine_data.verdicts
REFERENCING NEW TABLE AS pairs EXECUTE FUNCTION vidmine_data.mark_paired_contents();
CREATE OR REPLACE TRIGGER graphs_update AFTER UPDATE ON vidmine_data.verdicts
REFERENCING NEW TABLE AS pairs EXECUTE FUNCTION vidmine_data.mark_paired_contents();
CREATE OR REPLACE TRIGGER graphs_delete AFTER DELETE ON vidmine_data.verdicts
REFERENCING OLD TABLE AS pairs EXECUTE FUNCTION vidmine_data.mark_paired_contents();

-- When a file that was removed is added again, the verdicts on it hold again.
CREATE OR REPLACE FUNCTION vidmine_data.revive_verdicts() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    -- Two workers may each be adding one file of a pair. The second waits here, and then sees both.
    PERFORM FROM vidmine_data.lasting_verdicts WHERE NEW.digest IN (digest_a, digest_b)
    ORDER BY digest_a, digest_b FOR UPDATE;
    IF FOUND THEN
        INSERT INTO vidmine_data.verdicts (content_a, content_b, same)
        SELECT least(a.id, b.id), greatest(a.id, b.id), v.same
        FROM vidmine_data.lasting_verdicts v
        JOIN vidmine_data.contents a ON a.digest = v.digest_a
        JOIN vidmine_data.contents b ON b.digest = v.digest_b
        WHERE NEW.digest IN (v.digest_a, v.digest_b)
        FOR KEY SHARE OF a, b
        ON CONFLICT DO NOTHING;
    END IF;
    RETURN NULL;
END
$$;

CREATE OR REPLACE TRIGGER revive_verdicts AFTER INSERT ON vidmine_data.contents
FOR EACH ROW EXECUTE FUNCTION vidmine_data.revive_verdicts();

CREATE OR REPLACE FUNCTION vidmine_data.mark_contents_of_videos() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    INSERT INTO vidmine_data.graph_changes (content_id)
    SELECT DISTINCT content_id FROM changed WHERE content_id IS NOT NULL;
    RETURN NULL;
END
$$;

CREATE OR REPLACE TRIGGER graphs_insert AFTER INSERT ON vidmine_data.videos
REFERENCING NEW TABLE AS changed EXECUTE FUNCTION vidmine_data.mark_contents_of_videos();
CREATE OR REPLACE TRIGGER graphs_delete AFTER DELETE ON vidmine_data.videos
REFERENCING OLD TABLE AS changed EXECUTE FUNCTION vidmine_data.mark_contents_of_videos();

CREATE OR REPLACE FUNCTION vidmine_data.mark_contents_of_video() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    INSERT INTO vidmine_data.graph_changes (content_id, video_id)
    SELECT DISTINCT content_id, NEW.id
    FROM (VALUES (OLD.content_id), (NEW.content_id)) AS sides (content_id)
    WHERE content_id IS NOT NULL;
    RETURN NULL;
END
$$;

CREATE OR REPLACE TRIGGER graphs_update AFTER UPDATE ON vidmine_data.videos FOR EACH ROW
WHEN (coalesce(OLD.content_id, NEW.content_id) IS NOT NULL
      AND (OLD.content_id, OLD.status, OLD.location, OLD.link, OLD.published_at)
          IS DISTINCT FROM (NEW.content_id, NEW.status, NEW.location, NEW.link, NEW.published_at))
EXECUTE FUNCTION vidmine_data.mark_contents_of_video();
