-- Once there is a classifier, a video whose keywords change, or that loses its category, is due.

CALL vidmine_data.mark_after('{INSERT,UPDATE}', 'keyword_weights', 'classes',
    'SELECT video_id FROM changed, vidmine_data.classifiers');
CALL vidmine_data.mark_after('{UPDATE}', 'videos', 'classes', $$
    SELECT id FROM former o JOIN changed n USING (id), vidmine_data.classifiers
    WHERE o.category IS NOT NULL AND n.category IS NULL $$);

-- Such changes wait for a first classifier that is being stored, since it has not seen them.
CREATE OR REPLACE TRIGGER classes_wait BEFORE INSERT OR UPDATE ON vidmine_data.keyword_weights
EXECUTE FUNCTION vidmine_data.run_statement('SELECT pg_advisory_xact_lock_shared(Lock.CLASSES, 0)');
CREATE OR REPLACE TRIGGER classes_wait BEFORE UPDATE OF category ON vidmine_data.videos
EXECUTE FUNCTION vidmine_data.run_statement('SELECT pg_advisory_xact_lock_shared(Lock.CLASSES, 0)');
