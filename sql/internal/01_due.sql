-- The triggers by which a change to a table makes work due. `vidmine_db/db/due.py` has the rest.

CREATE OR REPLACE FUNCTION vidmine_data.run_statement() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    EXECUTE TG_ARGV[0];
    RETURN NULL;
END
$$;

-- After each of these operations on a table, mark as due for a stage the items that a query gives.
-- The query sees the rows as `changed`; after an UPDATE, it sees them as they were in `former`.
CREATE OR REPLACE PROCEDURE vidmine_data.mark_after(
    operations text[], table_name text, stage text, query text, columns text DEFAULT 'item'
) LANGUAGE plpgsql AS $$
DECLARE
    operation text;
BEGIN
    FOREACH operation IN ARRAY operations LOOP
        EXECUTE format(
            'CREATE OR REPLACE TRIGGER %I AFTER %s ON vidmine_data.%I REFERENCING %s
             EXECUTE FUNCTION vidmine_data.run_statement(%L)',
            stage || '_' || lower(operation), operation, table_name,
            CASE operation WHEN 'INSERT' THEN 'NEW TABLE changed'
                           WHEN 'DELETE' THEN 'OLD TABLE changed'
                           ELSE 'NEW TABLE changed OLD TABLE former' END,
            format('INSERT INTO vidmine_data.due_marks (stage, %s) SELECT %L, * FROM (%s) due',
                   columns, stage, query));
    END LOOP;
END
$$;
