-- Backups ask the catalogue what to copy, so that they serve the tables of any revision.

-- name: tables
-- Each table with its stored columns and the tables that it refers to. Jobs are left out: they
-- are planned again from what is due.
SELECT t.relname::text,
       ARRAY(SELECT attname::text FROM pg_attribute
             WHERE attrelid = t.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
             ORDER BY attnum),
       ARRAY(SELECT DISTINCT parent.relname::text
             FROM pg_constraint JOIN pg_class parent ON parent.oid = confrelid
             WHERE conrelid = t.oid AND confrelid <> t.oid)
FROM pg_class t
WHERE t.relnamespace = 'vidmine_data'::regnamespace AND t.relkind IN ('r', 'p')
  AND NOT t.relispartition
  AND t.relname NOT IN ('alembic_version', 'job_troubles')
ORDER BY 1;

-- name: sequences
-- The next ids, so that those of removed videos are not given out again.
SELECT sequencename::text, last_value FROM pg_sequences WHERE schemaname = 'vidmine_data';

-- name: entered
-- The kinds of thing that a person put there, and that a restore would overwrite.
SELECT 'videos' WHERE EXISTS (SELECT FROM vidmine_data.videos)
UNION ALL SELECT 'settings' WHERE EXISTS (SELECT FROM vidmine_data.settings)
UNION ALL SELECT 'a dictionary' WHERE EXISTS (SELECT FROM vidmine_data.dictionary)
UNION ALL SELECT 'synonyms' WHERE EXISTS (SELECT FROM vidmine_data.synonyms)
UNION ALL SELECT 'protected folders' WHERE EXISTS (SELECT FROM vidmine_data.protected_folders)
UNION ALL SELECT 'choices of what to keep' WHERE EXISTS (SELECT FROM vidmine_data.choices)
UNION ALL SELECT 'verdicts' WHERE EXISTS (SELECT FROM vidmine_data.lasting_verdicts)
UNION ALL SELECT 'edited topics' WHERE EXISTS (SELECT FROM vidmine_data.edited_topics)
UNION ALL SELECT 'videos taken out of events' WHERE EXISTS (SELECT FROM vidmine_data.taken_out)
UNION ALL SELECT 'verdicts on keywords' WHERE EXISTS (SELECT FROM vidmine_data.keyword_verdicts)
UNION ALL SELECT 'a classifier' WHERE EXISTS (SELECT FROM vidmine_data.classifiers);

-- name: drop_schemas
-- Make way for the tables of an earlier revision. This is always rolled back.
DROP SCHEMA vidmine, vidmine_data, vidmine_jobs CASCADE;
