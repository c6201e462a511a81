-- Planning and rescuing jobs. The jobs themselves are procrastinate's.

-- name: jobs
-- Every job in the queue. One that succeeds is deleted.
SELECT args ->> 'stage', args ->> 'part', status <> 'failed' AS live
FROM vidmine_jobs.procrastinate_jobs;

-- name: can_fetch
-- Whether a worker that listens on these queues would get a job now.
SELECT EXISTS (
    SELECT FROM vidmine_jobs.procrastinate_jobs
    WHERE status = 'todo' AND queue_name = ANY (%s) AND coalesce(scheduled_at <= now(), true)
);

-- name: use_queue
-- procrastinate's functions and triggers name its tables without a schema.
SET LOCAL search_path = vidmine_jobs;

-- name: record_backlogs
-- Note what is due but waits its turn, writing only what has changed.
MERGE INTO vidmine_data.stage_backlogs old
USING unnest(%s::text[], %s::int[]) WITH ORDINALITY new (stage, unqueued, position)
ON old.stage = new.stage
WHEN MATCHED AND (old.unqueued, old.position) <> (new.unqueued, new.position)
    THEN UPDATE SET unqueued = new.unqueued, position = new.position
WHEN NOT MATCHED
    THEN INSERT (stage, position, unqueued) VALUES (new.stage, new.position, new.unqueued);

-- name: abandoned
-- Running jobs whose lock is free: a worker holds it on the connection that does the work, so it
-- goes the moment that the worker can no longer commit. The grace covers a job just fetched.
SELECT job.id, job.args ->> 'stage'
FROM vidmine_jobs.procrastinate_jobs job
WHERE job.status = 'doing'
  AND job.id NOT IN (SELECT job_id FROM vidmine_data.held_jobs)
  AND NOT EXISTS (
      SELECT FROM vidmine_jobs.procrastinate_events event
      WHERE event.job_id = job.id AND event.at > clock_timestamp() - make_interval(secs => %s)
  )
FOR UPDATE SKIP LOCKED;

-- name: requeue
-- Give a job to the next free worker.
SELECT vidmine_jobs.procrastinate_retry_job_v2(%s, now(), NULL, NULL, NULL);

-- name: give_up
-- Leave a job as failed until someone retries it.
SELECT vidmine_jobs.procrastinate_finish_job_v1(%s, 'failed', false);

-- name: drop_orphans
-- Drop the jobs that only a worker that has gone could have done.
DELETE FROM vidmine_jobs.procrastinate_jobs
WHERE status = 'todo' AND queue_name <> %s
  AND queue_name NOT IN (SELECT worker FROM vidmine.workers);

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

-- name: forget_failed_jobs
-- Their parts are still due, so they will be planned again.
WITH failed AS (DELETE FROM vidmine_jobs.procrastinate_jobs WHERE status = 'failed' RETURNING id),
     untroubled AS (
         DELETE FROM vidmine_data.job_troubles WHERE job_id IN (SELECT id FROM failed)
     )
SELECT count(*) FROM failed;

-- name: current_stage
-- The stage that is being worked on, and how many of its jobs are left.
SELECT args ->> 'stage', count(*)
FROM vidmine_jobs.procrastinate_jobs
WHERE status IN ('todo', 'doing')
GROUP BY 1
ORDER BY min(id)
LIMIT 1;

-- name: flush_counts
-- Have the server publish this connection's counts of rows now, and not some seconds later.
SELECT pg_stat_force_next_flush();

-- name: rows_written
-- How many rows were ever written, apart from the jobs' own records. Null if nobody counts.
SELECT sum(pg_stat_get_tuples_inserted(oid) + pg_stat_get_tuples_updated(oid)
           + pg_stat_get_tuples_deleted(oid))::bigint
FROM pg_class
WHERE relnamespace = 'vidmine_data'::regnamespace AND relkind = 'r'
  AND relname NOT IN ('finished_jobs', 'job_troubles', 'stage_backlogs')
  AND current_setting('track_counts')::bool;

-- name: refresh_statistics
-- Analyse each table whose rows have doubled since it was last done, so that this is seldom.
SELECT vidmine_data.refresh_statistics(VARIADIC ARRAY(
    SELECT relname::text FROM pg_class
    WHERE relnamespace = 'vidmine_data'::regnamespace AND relkind = 'r'
      AND pg_stat_get_live_tuples(oid) + pg_stat_get_xact_tuples_inserted(oid)
          - pg_stat_get_xact_tuples_deleted(oid) > 2 * reltuples + 100));
