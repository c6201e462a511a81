-- The marks that say what is due. `vidmine_db/db/due.py` explains them.

-- name: mark
-- These items are due.
INSERT INTO vidmine_data.due_marks (stage, item) SELECT %s, unnest(%b::int[]);

-- name: earliest
-- The items of the first marks. Those without a time come last.
SELECT DISTINCT item
FROM (SELECT item FROM vidmine_data.due_marks WHERE stage = %s ORDER BY at, item LIMIT %s) first;

-- name: take
-- Remove those same marks, and give their items.
WITH taken AS (
    DELETE FROM vidmine_data.due_marks
    WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM vidmine_data.due_marks WHERE stage = %s ORDER BY at, item LIMIT %s))
    RETURNING item)
SELECT DISTINCT item FROM taken ORDER BY item;

-- name: take_items
-- Remove all marks of some items.
DELETE FROM vidmine_data.due_marks WHERE stage = %s AND item = ANY (%b::int[]);

-- name: ranges
-- The first number of each range of items that has a mark, skipping through the index.
WITH RECURSIVE ranges (first) AS (
    SELECT min(item) / %(size)s::int * %(size)s::int
    FROM vidmine_data.due_marks WHERE stage = %(stage)s
    UNION ALL
    SELECT (SELECT min(item) / %(size)s::int * %(size)s::int FROM vidmine_data.due_marks
            WHERE stage = %(stage)s AND item >= first::bigint + %(size)s)
    FROM ranges WHERE first IS NOT NULL)
SELECT first FROM ranges WHERE first IS NOT NULL;

-- name: between
-- The marks of a range of items, and their distinct items.
SELECT array_agg(id), array_agg(DISTINCT item)
FROM vidmine_data.due_marks WHERE stage = %s AND item BETWEEN %s AND %s;

-- name: answer
-- Remove some marks by id, and count them.
WITH answered AS (
    DELETE FROM vidmine_data.due_marks
    WHERE stage = %s AND item BETWEEN %s AND %s AND (id = ANY (%b::bigint[])) IS TRUE
    RETURNING id)
SELECT count(*) FROM answered;
