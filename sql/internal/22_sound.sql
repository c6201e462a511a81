-- A content's links of one medium, seen from its side.
CREATE OR REPLACE VIEW vidmine_data.content_link_sides AS
SELECT medium, content_a AS content_id, start_a AS start_seconds, end_a AS end_seconds,
       content_b AS other_id, start_b AS other_start, end_b AS other_end
FROM vidmine_data.links
UNION ALL
SELECT medium, content_b, start_b, end_b, content_a, start_a, end_a FROM vidmine_data.links;

-- Whether two stretches that are linked in one medium agree in the other: same, partly, other, or
-- null where the lack of a link proves nothing.
CREATE OR REPLACE FUNCTION vidmine_data.agreement(
    in_medium text, a int, from_a real, to_a real, b int, from_b real, to_b real) RETURNS text
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    WITH near_a AS NOT MATERIALIZED (
        SELECT * FROM vidmine_data.content_link_sides
        WHERE (medium, content_id) = (in_medium, a) AND start_seconds < to_a AND end_seconds > from_a),
    near_b AS NOT MATERIALIZED (
        SELECT * FROM vidmine_data.content_link_sides
        WHERE (medium, content_id) = (in_medium, b) AND start_seconds < to_b AND end_seconds > from_b)
    SELECT coalesce(
        (SELECT CASE WHEN same THEN 'same' ELSE 'other' END FROM vidmine_data.verdicts
         WHERE in_medium = 'picture' AND (content_a, content_b) = (least(a, b), greatest(a, b))),
        -- An overlap under a second is within the error of the links' ends.
        (SELECT CASE WHEN seconds >= (to_a - from_a) / 2 THEN 'same' WHEN seconds >= 1 THEN 'partly' END
         FROM (SELECT sum(least(end_seconds, to_a) - greatest(start_seconds, from_a)) FROM near_a
               WHERE other_id = b AND other_start < to_b AND other_end > from_b) AS shared (seconds)),
        (SELECT 'other'
         FROM vidmine_data.mining_progress p
         JOIN vidmine_data.signatures s ON s.scheme = p.scheme AND s.indexed AND s.content_id IN (a, b)
         JOIN (VALUES (a, from_a, to_a), (b, from_b, to_b)) AS side (id, start, stop)
             ON side.id = s.content_id
         JOIN vidmine_data.contents c ON c.id = s.content_id
         CROSS JOIN LATERAL (VALUES (width_bucket(side.start, s.seconds),
                                     width_bucket(side.stop, s.seconds))) AS k (first, stop)
         WHERE p.medium = in_medium AND p.linked AND NOT (c.skimmed AND in_medium = 'picture')
           -- Both have enough keyframes there for a link. Thin sound needs more: its middle
           -- keyframe's row is under a third full, and so has a zero where a 16th peak would end.
           AND k.stop - k.first >= CASE
               WHEN in_medium = 'sound' AND '\x00' = substring(
                   s.glocal, greatest((k.first + k.stop) / 2 - 1, 0) * s.width + s.width / 3, 1)
               THEN 10 ELSE 4 END
           -- In a crowd of copies, two may be linked only through a third.
           AND NOT EXISTS (
               SELECT FROM near_a x JOIN near_b y USING (other_id)
               WHERE x.other_start < y.other_end AND y.other_start < x.other_end)
         HAVING count(*) = 2))
$$;
