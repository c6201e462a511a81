COMMENT ON SCHEMA vidmine IS 'The public views and functions of a vidmine collection.';
COMMENT ON SCHEMA vidmine_data IS 'vidmine''s private tables. They may change in any release.';
COMMENT ON SCHEMA vidmine_jobs IS 'vidmine''s job queue, run by procrastinate.';

-- Only an owner may ANALYZE, and a worker that has just filled a table cannot wait for autovacuum.
CREATE OR REPLACE FUNCTION vidmine_data.refresh_statistics(VARIADIC tables text[]) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    name text;
BEGIN
    FOREACH name IN ARRAY tables LOOP
        EXECUTE format('ANALYZE (SKIP_LOCKED) vidmine_data.%I', name);
    END LOOP;
END
$$;
