-- The settings that people chose, and those that the stages have adopted.

-- name: choose
-- Store a value, or with null go back to the default.
WITH reset AS (DELETE FROM vidmine_data.settings WHERE name = %(name)s AND %(value)s::text IS NULL)
INSERT INTO vidmine_data.settings SELECT %(name)s, %(value)s WHERE %(value)s::text IS NOT NULL
ON CONFLICT (name) DO UPDATE SET value = excluded.value;

-- name: unadopted
-- The settings whose chosen value is not the adopted one.
SELECT ARRAY(SELECT name FROM vidmine_data.settings c
             FULL JOIN vidmine_data.adopted_settings a USING (name)
             WHERE c.value IS DISTINCT FROM a.value);

-- name: adopt
-- Have the stages follow the chosen values of some settings.
WITH chosen AS (SELECT * FROM vidmine_data.settings WHERE name = ANY (%(names)s::text[])),
     reset AS (DELETE FROM vidmine_data.adopted_settings
               WHERE name = ANY (%(names)s::text[]) AND name NOT IN (SELECT name FROM chosen))
INSERT INTO vidmine_data.adopted_settings TABLE chosen
ON CONFLICT (name) DO UPDATE SET value = excluded.value;
