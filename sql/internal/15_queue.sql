-- procrastinate's jobs, each with the time at which its state last changed.
CREATE OR REPLACE VIEW vidmine_data.jobs AS
SELECT id, args ->> 'stage' AS stage, args ->> 'part' AS part, status,
       (SELECT max(at) FROM vidmine_jobs.procrastinate_events WHERE job_id = job.id) AS since
FROM vidmine_jobs.procrastinate_jobs job;

-- The jobs whose lock some worker holds.
CREATE OR REPLACE VIEW vidmine_data.held_jobs AS
SELECT objid::bigint AS job_id, pid
FROM pg_catalog.pg_locks
WHERE locktype = 'advisory' AND classid = Lock.JOB AND objsubid = 2 AND granted
  AND database = (SELECT oid FROM pg_catalog.pg_database WHERE datname = current_database());
