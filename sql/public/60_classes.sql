CREATE OR REPLACE VIEW vidmine.predictions AS
SELECT p.video_id, c.category, p.confidence
FROM vidmine_data.predictions p
JOIN vidmine_data.categories c USING (number)
JOIN vidmine_data.videos v ON v.id = p.video_id
WHERE v.category IS NULL AND p.withheld IS NULL;

COMMENT ON VIEW vidmine.predictions IS
    'The likeliest category of each video that has none, unless it is in vidmine.unclassified. '
    'Empty until `vidmine classify` has run.';
COMMENT ON COLUMN vidmine.predictions.video_id IS 'The video.';
COMMENT ON COLUMN vidmine.predictions.category IS 'One of those that the classifier learnt.';
COMMENT ON COLUMN vidmine.predictions.confidence IS
    'The chance that it is right, from 0 to 1, calibrated on channels held out from learning.';

CREATE OR REPLACE VIEW vidmine.unclassified AS
SELECT p.video_id, p.withheld AS reason
FROM vidmine_data.predictions p JOIN vidmine_data.videos v ON v.id = p.video_id
WHERE v.category IS NULL AND p.withheld IS NOT NULL;

COMMENT ON VIEW vidmine.unclassified IS 'The videos to which the classifier gives no category.';
COMMENT ON COLUMN vidmine.unclassified.video_id IS 'The video.';
COMMENT ON COLUMN vidmine.unclassified.reason IS 'no keywords, or unlike the labelled videos.';

CREATE OR REPLACE VIEW vidmine.categories AS
SELECT c.category, c.labelled,
       (c.correct::real / nullif(c.guessed, 0))::real AS precision,
       (c.correct::real / c.labelled)::real AS recall,
       (SELECT count(*) FROM vidmine.predictions p WHERE p.category = c.category)::int AS predicted,
       m.method, m.trained_at, c.one_channel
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
COMMENT ON COLUMN vidmine.categories.one_channel IS
    'Whether its labelled videos are all of one channel, so that its scores say nothing of others.';
