-- Pairs of videos that share footage, and verdicts on them.

-- name: pairs
-- A page of the pairs of videos that share footage.
SELECT g.video_a, g.video_b, g.seconds AS shared, g.share_a, g.share_b, s.at_a, s.at_b,
       a.title AS title_a, b.title AS title_b, a.seconds AS seconds_a, b.seconds AS seconds_b,
       (SELECT verdict FROM vidmine.verdicts j
        WHERE (j.video_a, j.video_b) IN ((a.id, b.id), (b.id, a.id)) LIMIT 1) AS verdict
FROM (SELECT * FROM vidmine.video_graph ORDER BY video_a, video_b
      LIMIT %(limit)s OFFSET %(offset)s) g
JOIN vidmine.videos a ON a.id = g.video_a
JOIN vidmine.videos b ON b.id = g.video_b
LEFT JOIN LATERAL (
    -- The middle of their longest shared sequence, for the pictures.
    SELECT CASE video_a WHEN a.id THEN start_a + end_a ELSE start_b + end_b END / 2 AS at_a,
           CASE video_a WHEN a.id THEN start_b + end_b ELSE start_a + end_a END / 2 AS at_b
    FROM vidmine.sequence_graph
    WHERE (video_a, video_b) IN ((a.id, b.id), (b.id, a.id))
    ORDER BY boilerplate, seconds DESC LIMIT 1) s ON true
ORDER BY g.video_a, g.video_b;

-- name: judged_pairs
-- A page of the verdicts. A pair that was judged different has no link left to be found by.
SELECT j.video_a, j.video_b, NULL AS shared, NULL AS at_a, NULL AS at_b, j.verdict,
       a.title AS title_a, b.title AS title_b, a.seconds AS seconds_a, b.seconds AS seconds_b
FROM (SELECT * FROM vidmine.verdicts ORDER BY video_a, video_b
      LIMIT %(limit)s OFFSET %(offset)s) j
JOIN vidmine.videos a ON a.id = j.video_a
JOIN vidmine.videos b ON b.id = j.video_b
ORDER BY j.video_a, j.video_b;

-- name: links_between
-- Seen from a.
SELECT l.*,
       CASE g.video_a WHEN l.video_id THEN g.layered_a ELSE g.layered_b END AS layered,
       CASE g.video_a WHEN l.video_id THEN g.layered_b ELSE g.layered_a END AS other_layered
FROM vidmine.link_sides l
LEFT JOIN vidmine.video_graph g
    ON (g.video_a, g.video_b) = (least(l.video_id, l.other_id), greatest(l.video_id, l.other_id))
WHERE l.video_id = %(a)s::bigint AND l.other_id = %(b)s::bigint
ORDER BY l.start_seconds, l.end_seconds, l.other_start;

-- name: review
-- The verdict on a pair, the pair that follows it in the list, whether the two share more than
-- boilerplate, and whether we may change the verdict.
-- An analyst may not even see the private schema, and a standby takes no writes from anyone.
SELECT (SELECT verdict FROM vidmine.verdicts
        WHERE (video_a, video_b) IN ((%(a)s::int, %(b)s::int), (%(b)s::int, %(a)s::int))
        LIMIT 1) AS verdict,
       (SELECT ARRAY[video_a, video_b] FROM vidmine.video_graph
        WHERE (video_a, video_b) > (least(%(a)s::int, %(b)s::int), greatest(%(a)s::int, %(b)s::int))
        ORDER BY video_a, video_b LIMIT 1) AS next,
       EXISTS (SELECT FROM vidmine.video_graph
               WHERE (video_a, video_b) = (least(%(a)s::int, %(b)s::int), greatest(%(a)s::int, %(b)s::int))
       ) AS traced,
       has_schema_privilege('vidmine_data', 'USAGE') AND NOT pg_is_in_recovery() AS may_write;
