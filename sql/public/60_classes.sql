-- Once there is a classifier, a video whose keywords change, or that loses its category, is due.

CREATE OR REPLACE FUNCTION vidmine_data.unclassify_videos() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    -- Wait for a first classifier that is being stored, which has not seen these rows.
    PERFORM pg_advisory_xact_lock_shared(x'76690060'::int, 0);
    IF NOT EXISTS (SELECT FROM vidmine_data.classifiers) THEN
        RETURN NULL;
    ELSIF TG_LEVEL = 'ROW' THEN
        INSERT INTO vidmine_data.unclassified_videos (video_id) VALUES (NEW.id);
    ELSE
        INSERT INTO vidmine_data.unclassified_videos (video_id) SELECT video_id FROM changed;
    END IF;
    RETURN NULL;
END
$$;

CREATE OR REPLACE TRIGGER classes_insert AFTER INSERT ON vidmine_data.keyword_weights
REFERENCING NEW TABLE AS changed EXECUTE FUNCTION vidmine_data.unclassify_videos();
CREATE OR REPLACE TRIGGER classes_update AFTER UPDATE ON vidmine_data.keyword_weights
REFERENCING NEW TABLE AS changed EXECUTE FUNCTION vidmine_data.unclassify_videos();
CREATE OR REPLACE TRIGGER classes_update AFTER UPDATE ON vidmine_data.videos FOR EACH ROW
WHEN (OLD.category IS NOT NULL AND NEW.category IS NULL)
EXECUTE FUNCTION vidmine_data.unclassify_videos();

CREATE OR REPLACE VIEW vidmine.predictions AS
SELECT p.video_id, c.category, p.confidence
FROM vidmine_data.predictions p
JOIN vidmine_data.categories c USING (number)
JOIN vidmine_data.videos v ON v.id = p.video_id
WHERE v.category IS NULL;

COMMENT ON VIEW vidmine.predictions IS
    'The likeliest category of each video that has none. Empty until `vidmine classify` has run.';
COMMENT ON COLUMN vidmine.predictions.video_id IS 'The video.';
COMMENT ON COLUMN vidmine.predictions.category IS 'One of those that the classifier learnt.';
COMMENT ON COLUMN vidmine.predictions.confidence IS
    'The chance that it is right, from 0 to 1, calibrated by cross-validation.';

CREATE OR REPLACE VIEW vidmine.categories AS
SELECT c.category, c.labelled,
       (c.correct::real / nullif(c.guessed, 0))::real AS precision,
       (c.correct::real / c.labelled)::real AS recall,
       (SELECT count(*) FROM vidmine.predictions p WHERE p.category = c.category)::int AS predicted,
       m.method, m.trained_at
FROM vidmine_data.categories c, vidmine_data.classifiers m;

COMMENT ON VIEW vidmine.categories IS 'What the stored classifier learnt, and how well.';
COMMENT ON COLUMN vidmine.categories.category IS 'As in the metadata.';
COMMENT ON COLUMN vidmine.categories.labelled IS 'The videos from which it was learnt.';
COMMENT ON COLUMN vidmine.categories.precision IS
    'The share of its cross-validated predictions that were right.';
COMMENT ON COLUMN vidmine.categories.recall IS
    'The share of its labelled videos that cross-validation got right.';
COMMENT ON COLUMN vidmine.categories.predicted IS 'The videos for which it is now predicted.';
COMMENT ON COLUMN vidmine.categories.method IS 'linear, rbf or knn.';
COMMENT ON COLUMN vidmine.categories.trained_at IS 'When the classifier was made.';
