CREATE OR REPLACE VIEW vidmine.workers AS
SELECT substr(a.application_name, length('vidmine worker ') + 1) AS worker,
       job.stage, job.part, job.since
FROM pg_catalog.pg_stat_activity a
LEFT JOIN (vidmine_data.held_jobs held
           JOIN vidmine_data.jobs job ON job.id = held.job_id) ON held.pid = a.pid
WHERE a.datname = current_database() AND a.application_name LIKE 'vidmine worker %';

COMMENT ON VIEW vidmine.workers IS 'The workers that are connected now.';
COMMENT ON COLUMN vidmine.workers.worker IS 'Its host name and process id.';
COMMENT ON COLUMN vidmine.workers.stage IS 'What it is working on. Null when it is idle.';
COMMENT ON COLUMN vidmine.workers.part IS 'Which part of that stage. For read, video ids.';
COMMENT ON COLUMN vidmine.workers.since IS 'When it took that job.';

CREATE OR REPLACE VIEW vidmine.stages AS
SELECT b.stage,
       b.unqueued + coalesce(queue.waiting, 0) AS waiting,
       coalesce(queue.running, 0) AS running,
       coalesce(queue.failed, 0) AS failed,
       coalesce(done.jobs, 0) AS done_last_hour,
       done.seconds AS seconds_per_job,
       b.position
FROM vidmine_data.stage_backlogs b
LEFT JOIN (
    SELECT stage,
           count(*) FILTER (WHERE status = 'todo') AS waiting,
           count(*) FILTER (WHERE status = 'doing') AS running,
           count(*) FILTER (WHERE status = 'failed') AS failed
    FROM vidmine_data.jobs
    GROUP BY 1
) queue USING (stage)
LEFT JOIN (
    SELECT stage, count(*) AS jobs, avg(seconds)::real AS seconds
    FROM vidmine_data.finished_jobs
    WHERE finished_at > now() - interval '1 hour'
    GROUP BY stage
) done USING (stage)
ORDER BY b.position;

COMMENT ON VIEW vidmine.stages IS 'The backlog and throughput of each stage, counted in jobs.';
COMMENT ON COLUMN vidmine.stages.stage IS 'Its name.';
COMMENT ON COLUMN vidmine.stages.waiting IS 'Jobs that are due, as of the last planning.';
COMMENT ON COLUMN vidmine.stages.running IS 'Jobs that a worker has taken.';
COMMENT ON COLUMN vidmine.stages.failed IS 'Jobs that were given up; see failures.';
COMMENT ON COLUMN vidmine.stages.done_last_hour IS 'Jobs finished in the last hour.';
COMMENT ON COLUMN vidmine.stages.seconds_per_job IS 'How long those took, on average.';
COMMENT ON COLUMN vidmine.stages.position IS 'Its place in the pipeline.';

CREATE OR REPLACE VIEW vidmine.failures AS
SELECT 'file' AS kind, id AS video_id, path, NULL::int AS line, problem AS reason, 1 AS count
FROM vidmine_data.videos
WHERE status = 'failed'
UNION ALL
SELECT 'unseen', v.id, v.path, NULL, u.reason, 1
FROM vidmine_data.unseen_files u
JOIN vidmine_data.videos v ON v.id = u.video_id
WHERE v.status IN ('pending', 'ready')
UNION ALL
SELECT CASE WHEN refused THEN 'input' ELSE 'value' END, NULL, path, line, cause, count
FROM vidmine_data.problems
UNION ALL
SELECT 'job', NULL, NULL, NULL,
       format('stage %s, part %s: %s', job.stage, job.part, trouble.reason), 1
FROM vidmine_data.jobs job
LEFT JOIN vidmine_data.job_troubles trouble ON trouble.job_id = job.id
WHERE job.status = 'failed';

COMMENT ON VIEW vidmine.failures IS 'All that could not be read or done, with the reason.';
COMMENT ON COLUMN vidmine.failures.kind IS
    'file: a video that would not decode. unseen: one that no worker has been able to open. '
    'input: a refused metadata file, row or folder. value: left empty in a row that was kept. '
    'job: work that was given up.';
COMMENT ON COLUMN vidmine.failures.video_id IS 'The video, for a file.';
COMMENT ON COLUMN vidmine.failures.path IS 'The file or folder.';
COMMENT ON COLUMN vidmine.failures.line IS 'The line of a metadata file.';
COMMENT ON COLUMN vidmine.failures.reason IS 'What went wrong.';
COMMENT ON COLUMN vidmine.failures.count IS
    'How many rows or values it stands for: 1, unless a file had too many problems to list.';

CREATE OR REPLACE VIEW vidmine.settings AS
SELECT name, value FROM vidmine_data.settings;

COMMENT ON VIEW vidmine.settings IS 'The settings that were changed. `vidmine settings` lists all.';
COMMENT ON COLUMN vidmine.settings.name IS 'Such as copies.method.';
COMMENT ON COLUMN vidmine.settings.value IS 'The value in force, as text.';
