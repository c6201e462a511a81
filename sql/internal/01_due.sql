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
    name text;
    marking text := format('INSERT INTO vidmine_data.due_marks (stage, %s) SELECT %L, * FROM (%s) due',
                           columns, stage, query);
    -- Planning takes far longer than marking for one row, so that plan is kept. It would be a bad
    -- one for many rows, and EXECUTE plans anew.
    body text := format(
        'BEGIN
             IF EXISTS (SELECT FROM changed OFFSET 1) THEN EXECUTE %1$L; ELSE %1$s; END IF;
             RETURN NULL;
         END', marking);
BEGIN
    FOREACH operation IN ARRAY operations LOOP
        name := stage || '_' || lower(operation);
        EXECUTE format(
            'CREATE OR REPLACE FUNCTION vidmine_data.%1$I() RETURNS trigger
             LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS %2$L;
             CREATE OR REPLACE TRIGGER %3$I AFTER %4$s ON vidmine_data.%5$I REFERENCING %6$s
             EXECUTE FUNCTION vidmine_data.%1$I()',
            'mark_' || name || '_' || table_name, body, name, operation, table_name,
            CASE operation WHEN 'INSERT' THEN 'NEW TABLE changed'
                           WHEN 'DELETE' THEN 'OLD TABLE changed'
                           ELSE 'NEW TABLE changed OLD TABLE former' END);
    END LOOP;
END
$$;
