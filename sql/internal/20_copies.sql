-- The public views and the graphs know only these links.
CREATE OR REPLACE VIEW vidmine_data.picture_links AS
SELECT * FROM vidmine_data.links WHERE medium = 'picture';

-- The mined links between contents, less those that a person has overruled.
CREATE OR REPLACE VIEW vidmine_data.standing_links AS
SELECT l.id, l.content_a, l.content_b, l.start_a, l.end_a, l.start_b, l.end_b, l.kind, l.speed,
       l.mirrored, l.turns, l.shown_a, l.shown_b,
       l.min_similarity, l.mean_similarity, l.max_similarity,
       l.angle, l.box_a, l.box_b, l.found_at
FROM vidmine_data.picture_links l
WHERE NOT EXISTS (
    SELECT FROM vidmine_data.verdicts v
    WHERE v.content_a = least(l.content_a, l.content_b)
      AND v.content_b = greatest(l.content_a, l.content_b)
      AND NOT v.same);

-- Contents that a person calls the same, and between which the miner found nothing.
CREATE OR REPLACE VIEW vidmine_data.vouched_pairs AS
SELECT a.id AS content_a, b.id AS content_b, a.seconds AS seconds_a, b.seconds AS seconds_b
FROM vidmine_data.verdicts v
JOIN vidmine_data.contents a ON a.id IN (v.content_a, v.content_b)
JOIN vidmine_data.contents b ON b.id IN (v.content_a, v.content_b)
WHERE v.same
  AND (-a.detail, a.digest) < (-b.detail, b.digest)
  AND NOT EXISTS (SELECT FROM vidmine_data.picture_links WHERE (content_a, content_b) = (a.id, b.id))
  AND NOT EXISTS (SELECT FROM vidmine_data.picture_links WHERE (content_b, content_a) = (a.id, b.id));

-- Both together. A verdict's own link has no id.
CREATE OR REPLACE VIEW vidmine_data.judged_links AS
SELECT * FROM vidmine_data.standing_links
UNION ALL
SELECT NULL, content_a, content_b, 0::real, seconds_a, 0::real, seconds_b, 'whole', 1::real,
       false, 0::smallint, 1::real, 1::real, NULL, NULL, NULL, 0::real, NULL, NULL, NULL
FROM vidmine_data.vouched_pairs;

-- Gives each ordered pair of natural numbers one number of its own, and (0, 0) the number 0.
CREATE OR REPLACE FUNCTION vidmine_data.pair_number(a bigint, b bigint) RETURNS bigint
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (a + b) * (a + b + 1) / 2 + b;

-- Videos with a file, each with its place among those of equal bytes.
CREATE OR REPLACE VIEW vidmine_data.numbered_videos AS
SELECT v.id, v.content_id, v.path,
       (SELECT count(*) FROM vidmine_data.videos t
        WHERE t.content_id = v.content_id AND t.id < v.id) AS place
FROM vidmine_data.videos v;

-- A link between contents is one between each of their videos, and each of those needs an id.
-- The first videos keep the stored link's.
CREATE OR REPLACE VIEW vidmine_data.video_links AS
SELECT l.id + (vidmine_data.pair_number(a.place, b.place) << 31) AS id,
       a.id AS video_a, b.id AS video_b, a.path AS path_a, b.path AS path_b,
       l.start_a, l.end_a, l.start_b, l.end_b, l.kind, l.speed, l.mirrored,
       l.min_similarity, l.mean_similarity, l.max_similarity, l.turns, l.id AS mined_id,
       l.angle, l.box_a, l.box_b, l.found_at
FROM vidmine_data.standing_links l
JOIN vidmine_data.numbered_videos a ON a.content_id = l.content_a
JOIN vidmine_data.numbered_videos b ON b.content_id = l.content_b;
