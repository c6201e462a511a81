-- What workers record about jobs, and the upkeep around each.

-- name: record_backlogs
-- Note what is due but waits its turn, writing only what has changed.
MERGE INTO vidmine_data.stage_backlogs old
USING unnest(%s::text[], %s::int[]) WITH ORDINALITY new (stage, unqueued, position)
ON old.stage = new.stage
WHEN MATCHED AND (old.unqueued, old.position) <> (new.unqueued, new.position)
    THEN UPDATE SET unqueued = new.unqueued, position = new.position
WHEN NOT MATCHED
    THEN INSERT (stage, position, unqueued) VALUES (new.stage, new.position, new.unqueued);

-- name: record_trouble
-- Count an error or a death against a job, and return both counts.
INSERT INTO vidmine_data.job_troubles AS old (job_id, errors, deaths, reason)
VALUES (%(job)s, %(errors)s, %(deaths)s, %(reason)s)
ON CONFLICT (job_id) DO UPDATE
SET errors = old.errors + excluded.errors,
    deaths = old.deaths + excluded.deaths,
    reason = excluded.reason
RETURNING errors, deaths;

-- name: record_finish
-- Note a job's success, and forget those of more than a day ago.
WITH untroubled AS (DELETE FROM vidmine_data.job_troubles WHERE job_id = %(job)s),
     pruned AS (
         DELETE FROM vidmine_data.finished_jobs WHERE id IN (
             SELECT id FROM vidmine_data.finished_jobs
             WHERE finished_at < now() - interval '1 day' FOR UPDATE SKIP LOCKED
         )
     )
INSERT INTO vidmine_data.finished_jobs (stage, seconds) VALUES (%(stage)s, %(seconds)s);

-- name: flush_counts
-- Have the server publish this connection's counts of rows now, and not some seconds later.
SELECT pg_stat_force_next_flush();

-- name: rows_written
-- How many rows were ever written, apart from the jobs' own records. Null if nobody counts.
SELECT sum(pg_stat_get_tuples_inserted(oid) + pg_stat_get_tuples_updated(oid)
           + pg_stat_get_tuples_deleted(oid))::bigint
FROM pg_class
WHERE relnamespace = 'vidmine_data'::regnamespace AND relkind = 'r'
  AND relname NOT IN ('finished_jobs', 'job_troubles', 'stage_backlogs', 'read_positions')
  AND current_setting('track_counts')::bool;

-- name: refresh_statistics
-- Analyse each table whose rows have doubled since it was last done, so that this is seldom.
SELECT vidmine_data.refresh_statistics(VARIADIC ARRAY(
    SELECT relname::text FROM pg_class
    WHERE relnamespace = 'vidmine_data'::regnamespace AND relkind = 'r'
      AND pg_stat_get_live_tuples(oid) + pg_stat_get_xact_tuples_inserted(oid)
          - pg_stat_get_xact_tuples_deleted(oid) > 2 * reltuples + 100));
