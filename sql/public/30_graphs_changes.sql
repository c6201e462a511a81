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
