-- All the queries that name procrastinate's tables and functions.

-- name: jobs
-- Every job in the queue. One that succeeds is deleted.
SELECT stage, part, status <> 'failed' AS live FROM vidmine_data.jobs;

-- name: can_fetch
-- Whether a worker that listens on these queues would get a job now.
SELECT EXISTS (
    SELECT FROM vidmine_jobs.procrastinate_jobs
    WHERE status = 'todo' AND queue_name = ANY (%s) AND coalesce(scheduled_at <= now(), true)
);

-- name: use_schema
-- procrastinate's functions and triggers name its tables without a schema.
SET LOCAL search_path = vidmine_jobs;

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

-- name: withdraw
-- Delete the first live job, if it is of some stages, has never been tried and has no worker to do it.
WITH live AS (SELECT id FROM vidmine_jobs.procrastinate_jobs WHERE status IN ('todo', 'doing'))
DELETE FROM vidmine_jobs.procrastinate_jobs
WHERE id = (SELECT min(id) FROM live) AND status = 'todo' AND attempts = 0
  AND args ->> 'stage' = ANY (%s) AND NOT EXISTS (SELECT FROM vidmine.workers)
RETURNING args ->> 'stage', args ->> 'part', (SELECT count(*) FROM live);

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

-- name: forget_failed_jobs
-- Their parts are still due, so they will be planned again.
WITH failed AS (DELETE FROM vidmine_jobs.procrastinate_jobs WHERE status = 'failed' RETURNING id),
     untroubled AS (
         DELETE FROM vidmine_data.job_troubles WHERE job_id IN (SELECT id FROM failed)
     )
SELECT count(*) FROM failed;

-- name: current_stage
-- The stage that is being worked on, how many of its jobs are left, and how many run.
SELECT stage, count(*), count(*) FILTER (WHERE status = 'doing') FROM vidmine_data.jobs
WHERE status IN ('todo', 'doing')
GROUP BY stage ORDER BY min(id) LIMIT 1;

-- name: session
-- For the connection on which procrastinate fetches and finishes jobs.
SET search_path = vidmine_jobs;
SET synchronous_commit = off;

-- name: listen
-- Be told of new jobs.
LISTEN procrastinate_any_queue_v1;

-- name: clear
-- Before a restore: jobs name parts of the collection that is going.
TRUNCATE vidmine_jobs.procrastinate_jobs, vidmine_data.job_troubles CASCADE;
