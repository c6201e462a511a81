-- Classification.

-- name: labelled
-- Up to so many videos of each category, in an arbitrary order that does not depend on arrival.
SELECT category, id, coalesce(hashtextextended(channel, 0), id), total FROM (
    SELECT id, category, channel, count(*) OVER (PARTITION BY category) AS total,
           row_number() OVER (PARTITION BY category ORDER BY hashtext(title), id) AS place
    FROM vidmine_data.videos WHERE category IS NOT NULL
) ranked
WHERE place <= %s ORDER BY category COLLATE "C", place;

-- name: count_categories
-- The number of distinct categories.
SELECT count(DISTINCT category) FROM vidmine_data.videos;

-- name: sample
-- An arbitrary sample of all videos.
SELECT id FROM vidmine_data.videos ORDER BY hashtext(title), id LIMIT %s;

-- name: with_channels
-- Some videos and the latest of their channels, each with a hash of its channel or else its id.
WITH asked AS (
    SELECT a.id, v.channel
    FROM unnest(%(videos)s::int[]) AS a (id) LEFT JOIN vidmine_data.videos v USING (id)
), others AS (
    SELECT id, channel,
           row_number() OVER (PARTITION BY channel ORDER BY published_at DESC, id) AS place
    FROM vidmine_data.videos
    WHERE channel IN (SELECT channel FROM asked)
      AND EXISTS (SELECT FROM asked WHERE channel IS NOT NULL)
)
SELECT id, coalesce(hashtextextended(channel, 0), id)
FROM (SELECT * FROM asked UNION SELECT id, channel FROM others WHERE place <= %(each)s) AS every
ORDER BY id;

-- name: forget
-- Drop the model and its predictions.
DELETE FROM vidmine_data.classifiers;
DELETE FROM vidmine_data.categories;
DELETE FROM vidmine_data.keyword_class_weights;
DELETE FROM vidmine_data.class_examples;
DELETE FROM vidmine_data.familiar_keywords;
DELETE FROM vidmine_data.predictions;
DELETE FROM vidmine_data.due_marks WHERE stage = 'classes';

-- name: store_classifier
-- Record the model's kind.
INSERT INTO vidmine_data.classifiers (method, paper, neighbours, sharpness) VALUES (%s, %s, %s, %s);

-- name: classifier
-- The model's kind, the bias of each category, its accuracy, and the labels a category.
SELECT method, paper, neighbours, sharpness, c.*
FROM vidmine_data.classifiers,
     (SELECT array_agg(bias ORDER BY number), sum(correct)::float8 / sum(labelled),
             avg(labelled)::float8
      FROM vidmine_data.categories) c;

-- name: keyword_weights
-- The linear model's rows for some keywords.
SELECT keyword_id, weights FROM vidmine_data.keyword_class_weights
WHERE keyword_id = ANY(%s::int[]) ORDER BY keyword_id;

-- name: familiarity
-- How familiar the classifier is with some keywords.
SELECT string_agg(int4send(keyword_id), ''), string_agg(float4send(familiarity), '')
FROM vidmine_data.familiar_keywords WHERE keyword_id = ANY(%s::int[]);

-- name: examples
-- The examples of the other models.
SELECT vector, weights FROM vidmine_data.class_examples ORDER BY video_id;

-- name: unlabelled
-- Those of some videos, or of all, that have no category.
SELECT id FROM vidmine_data.videos
WHERE category IS NULL AND (%(videos)s::int[] IS NULL OR id = ANY (%(videos)s::int[])) ORDER BY id;

-- name: new_predictions
-- Those of some predictions whose videos still exist.
SELECT p.* FROM unnest(%s::int[], %s::smallint[], %s::real[], %s::text[])
    AS p (video_id, number, confidence, withheld)
JOIN vidmine_data.videos v ON v.id = p.video_id FOR KEY SHARE OF v;
