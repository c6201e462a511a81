COMMENT ON SCHEMA vidmine IS 'The public views and functions of a vidmine collection.';
COMMENT ON SCHEMA vidmine_data IS 'vidmine''s private tables. They may change in any release.';
COMMENT ON SCHEMA vidmine_jobs IS 'vidmine''s job queue, run by procrastinate.';

-- Returns a public function's argument, or refuses it by name. Null passes only if it is optional.
CREATE OR REPLACE FUNCTION vidmine_data.in_range(
    name text, value int, lowest int, highest int DEFAULT NULL, optional boolean DEFAULT false
) RETURNS int LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF value < lowest OR value > highest OR (value IS NULL AND NOT optional) THEN
        RAISE '% must be %, not %.', name,
            CASE WHEN highest IS NULL THEN format('%s or more', lowest)
                 WHEN highest = lowest THEN lowest::text
                 ELSE format('from %s to %s', lowest, highest) END,
            coalesce(value::text, 'null')
            USING ERRCODE = 'invalid_parameter_value';
    END IF;
    RETURN value;
END
$$;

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
