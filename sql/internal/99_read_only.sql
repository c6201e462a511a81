-- PostgreSQL passes a write to a simple view on to its table, behind the back of the stages that
-- keep that table in order. This file comes last, so that it covers every view in the schema.

CREATE OR REPLACE FUNCTION vidmine_data.refuse_write() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    RAISE 'vidmine.% is read-only. Change a collection with vidmine''s commands.', TG_TABLE_NAME
        USING ERRCODE = 'object_not_in_prerequisite_state';
END
$$;

DO $$
DECLARE
    view_name regclass;
BEGIN
    FOR view_name IN
        SELECT oid FROM pg_class
        WHERE relnamespace = 'vidmine'::regnamespace AND relkind = 'v'
          AND pg_has_role(relowner, 'USAGE')
    LOOP
        -- The first trigger keeps writes from the table. The second refuses those of no row too.
        EXECUTE format(
            'CREATE OR REPLACE TRIGGER read_only_rows INSTEAD OF INSERT OR UPDATE OR DELETE ON %1$s
             FOR EACH ROW EXECUTE FUNCTION vidmine_data.refuse_write();
             CREATE OR REPLACE TRIGGER read_only BEFORE INSERT OR UPDATE OR DELETE ON %1$s
             EXECUTE FUNCTION vidmine_data.refuse_write()', view_name);
    END LOOP;
END
$$;
