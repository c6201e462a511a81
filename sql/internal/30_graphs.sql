-- Each change that bears on the graphs marks the contents whose components it touches.

CALL vidmine_data.mark_after('{INSERT,UPDATE,DELETE}', 'links', 'graphs',
    $$SELECT DISTINCT unnest(ARRAY[content_a, content_b]) FROM changed WHERE medium = 'picture'$$);
CALL vidmine_data.mark_after('{INSERT,UPDATE,DELETE}', 'verdicts', 'graphs',
    'SELECT content_a FROM changed UNION SELECT content_b FROM changed');
CALL vidmine_data.mark_after('{INSERT,DELETE}', 'videos', 'graphs',
    'SELECT DISTINCT content_id FROM changed WHERE content_id IS NOT NULL');
CALL vidmine_data.mark_after('{UPDATE}', 'videos', 'graphs', $$
    SELECT DISTINCT content
    FROM former o JOIN changed n USING (id), unnest(ARRAY[o.content_id, n.content_id]) content
    WHERE content IS NOT NULL
      AND (o.content_id, o.status, o.location, o.link, o.published_at, o.channel)
          IS DISTINCT FROM (n.content_id, n.status, n.location, n.link, n.published_at, n.channel) $$);

-- A video that has lost its content is in no component, so it needs a mark of its own.
CALL vidmine_data.mark_after('{UPDATE}', 'videos', 'graphs.videos', $$
    SELECT id FROM former o JOIN changed n USING (id)
    WHERE o.content_id IS NOT NULL AND n.content_id IS NULL $$);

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
