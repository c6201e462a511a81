-- The jobs whose lock some worker holds.
CREATE OR REPLACE VIEW vidmine_data.held_jobs AS
SELECT objid::bigint AS job_id, pid
FROM pg_catalog.pg_locks
WHERE locktype = 'advisory' AND classid = Lock.JOB AND objsubid = 2 AND granted
  AND database = (SELECT oid FROM pg_catalog.pg_database WHERE datname = current_database());
