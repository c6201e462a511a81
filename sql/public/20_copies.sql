-- Each branch joins the videos itself: the planner takes no join into a union, and one video's
-- links would cost a scan of all.
CREATE OR REPLACE VIEW vidmine.links AS
SELECT id, video_a, video_b, path_a, path_b, start_a, end_a, start_b, end_b, kind, speed,
       mirrored, min_similarity, mean_similarity, max_similarity, turns,
       angle, box_a, box_b, found_at
FROM vidmine_data.video_links
UNION ALL
SELECT -vidmine_data.pair_number(a.id, b.id), a.id, b.id, a.path, b.path,
       0::real, p.seconds_a, 0::real, p.seconds_b, 'whole', 1::real,
       false, NULL, NULL, NULL, 0::smallint, 0::real, NULL, NULL, NULL
FROM vidmine_data.vouched_pairs p
JOIN vidmine_data.videos a ON a.content_id = p.content_a
JOIN vidmine_data.videos b ON b.content_id = p.content_b
UNION ALL
SELECT -vidmine_data.pair_number(a.id, b.id), a.id, b.id, a.path, b.path,
       0::real, c.seconds, 0::real, c.seconds, 'identical', 1::real,
       false, 1::real, 1::real, 1::real, 0::smallint, 0::real, NULL, NULL, NULL
FROM vidmine_data.videos a
JOIN vidmine_data.contents c ON c.id = a.content_id
JOIN vidmine_data.videos b ON b.content_id = a.content_id
WHERE (a.path COLLATE "C", a.id) < (b.path, b.id)
  AND NOT EXISTS (
      SELECT FROM vidmine_data.verdicts v
      WHERE v.content_a = c.id AND v.content_b = c.id AND NOT v.same)
  -- Only the first eight of equal files lead to the others, or 2,000 would make two million rows.
  AND NOT EXISTS (
      SELECT FROM vidmine_data.videos t
      WHERE t.content_id = a.content_id AND (t.path COLLATE "C", t.id) < (a.path, a.id)
      OFFSET 7);

COMMENT ON VIEW vidmine.links IS
    'One row a sequence that two videos share. For the links of one video, use links_of.';
COMMENT ON COLUMN vidmine.links.id IS
    'Names the link, also when it is mined again. Negative for equal files and for verdicts.';
COMMENT ON COLUMN vidmine.links.video_a IS
    'The video with more real detail; of equal files, the first by path.';
COMMENT ON COLUMN vidmine.links.video_b IS 'The other video.';
COMMENT ON COLUMN vidmine.links.path_a IS 'The file of video a.';
COMMENT ON COLUMN vidmine.links.path_b IS 'The file of video b.';
COMMENT ON COLUMN vidmine.links.start_a IS 'Where the sequence starts in a, in seconds.';
COMMENT ON COLUMN vidmine.links.end_a IS 'Where it ends in a.';
COMMENT ON COLUMN vidmine.links.start_b IS 'Where it starts in b.';
COMMENT ON COLUMN vidmine.links.end_b IS 'Where it ends in b.';
COMMENT ON COLUMN vidmine.links.kind IS
    'identical (equal bytes), whole (all of both), a_in_b (all of a), b_in_a, or partial.';
COMMENT ON COLUMN vidmine.links.speed IS
    'How fast b plays the sequence, if a plays it at 1. Negative if b plays it backwards.';
COMMENT ON COLUMN vidmine.links.mirrored IS 'Whether b shows it flipped left to right.';
COMMENT ON COLUMN vidmine.links.min_similarity IS
    'The least Dice coefficient among its keyframe pairs. Null when a verdict made the link.';
COMMENT ON COLUMN vidmine.links.mean_similarity IS 'The mean of them.';
COMMENT ON COLUMN vidmine.links.max_similarity IS 'The greatest of them.';
COMMENT ON COLUMN vidmine.links.turns IS 'The angle to the nearest quarter turn, from 0 to 3.';
COMMENT ON COLUMN vidmine.links.angle IS
    'Clockwise degrees from a to b, after any mirror, from -180 to 180.';
COMMENT ON COLUMN vidmine.links.box_a IS
    'Where the shared picture lies in a: left, top, right and bottom, as shares of the frame. '
    'Null for equal files and verdicts, and where the method cannot tell.';
COMMENT ON COLUMN vidmine.links.box_b IS 'Where it lies in b.';
COMMENT ON COLUMN vidmine.links.found_at IS
    'When it was first mined. Null for equal files and verdicts, and if 0.1.0 found it.';

CREATE OR REPLACE VIEW vidmine.link_sides AS
SELECT video_a AS video_id, id AS link_id, video_b AS other_id, path_b AS other_path,
       start_a AS start_seconds, end_a AS end_seconds, start_b AS other_start, end_b AS other_end,
       CASE kind WHEN 'a_in_b' THEN 'inside' WHEN 'b_in_a' THEN 'contains' ELSE kind END AS kind,
       speed, mirrored, turns, min_similarity, mean_similarity, max_similarity,
       angle, box_a AS box, box_b AS other_box, found_at
FROM vidmine.links
UNION ALL
-- A mirror with a turn is a reflection, which undoes itself.
SELECT video_b, id, video_a, path_a, start_b, end_b, start_a, end_a,
       CASE kind WHEN 'b_in_a' THEN 'inside' WHEN 'a_in_b' THEN 'contains' ELSE kind END,
       (1 / speed)::real, mirrored,
       CASE WHEN mirrored THEN turns ELSE ((4 - turns) % 4)::smallint END,
       min_similarity, mean_similarity, max_similarity,
       CASE WHEN mirrored THEN angle ELSE 0::real - angle END, box_b, box_a, found_at
FROM vidmine.links;

COMMENT ON VIEW vidmine.link_sides IS 'Each link twice: as seen from either of its videos.';
COMMENT ON COLUMN vidmine.link_sides.video_id IS 'The video from which it is seen.';
COMMENT ON COLUMN vidmine.link_sides.link_id IS 'The link.';
COMMENT ON COLUMN vidmine.link_sides.other_id IS 'The other video.';
COMMENT ON COLUMN vidmine.link_sides.other_path IS 'Its file.';
COMMENT ON COLUMN vidmine.link_sides.start_seconds IS 'Where the sequence starts in this video.';
COMMENT ON COLUMN vidmine.link_sides.end_seconds IS 'Where it ends.';
COMMENT ON COLUMN vidmine.link_sides.other_start IS 'Where it starts in the other.';
COMMENT ON COLUMN vidmine.link_sides.other_end IS 'Where it ends there.';
COMMENT ON COLUMN vidmine.link_sides.kind IS
    'identical, whole, inside (this video lies in the other), contains or partial.';
COMMENT ON COLUMN vidmine.link_sides.speed IS 'How fast the other plays it; negative if backwards.';
COMMENT ON COLUMN vidmine.link_sides.mirrored IS 'Whether the other shows it flipped.';
COMMENT ON COLUMN vidmine.link_sides.turns IS 'The angle to the nearest quarter turn, from 0 to 3.';
COMMENT ON COLUMN vidmine.link_sides.min_similarity IS 'As in links.';
COMMENT ON COLUMN vidmine.link_sides.mean_similarity IS 'As in links.';
COMMENT ON COLUMN vidmine.link_sides.max_similarity IS 'As in links.';
COMMENT ON COLUMN vidmine.link_sides.angle IS
    'Clockwise degrees from this video to the other, after any mirror.';
COMMENT ON COLUMN vidmine.link_sides.box IS 'Where the shared picture lies in this video''s frame.';
COMMENT ON COLUMN vidmine.link_sides.other_box IS 'Where it lies in the other''s.';
COMMENT ON COLUMN vidmine.link_sides.found_at IS 'As in links.';

CREATE OR REPLACE FUNCTION vidmine.links_of(video_id bigint)
RETURNS TABLE (
    link_id bigint, other_id int, other_path text,
    start_seconds real, end_seconds real, other_start real, other_end real,
    kind text, speed real, mirrored boolean, turns smallint,
    min_similarity real, mean_similarity real, max_similarity real)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT link_id, other_id, other_path, start_seconds, end_seconds, other_start, other_end,
           kind, speed, mirrored, turns, min_similarity, mean_similarity, max_similarity
    FROM vidmine.link_sides s WHERE s.video_id = links_of.video_id
    ORDER BY 4, 5, 3, 2, 6
$$;

COMMENT ON FUNCTION vidmine.links_of IS
    'The links of one video, seen from its side and in order of time. kind is identical, whole, '
    'inside (this video lies in the other), contains or partial. speed, mirrored and turns say '
    'how the other video shows the sequence. link_sides has further columns.';

CREATE OR REPLACE VIEW vidmine.keyframe_pairs AS
SELECT l.id AS link_id, l.video_a, l.video_b,
       p.keyframe_a, p.keyframe_b, p.seconds_a, p.seconds_b, p.similarity
FROM vidmine_data.video_links l
JOIN vidmine_data.keyframe_pairs k ON k.link_id = l.mined_id
CROSS JOIN LATERAL unnest(k.keyframes_a, k.keyframes_b, k.seconds_a, k.seconds_b, k.similarity)
    AS p (keyframe_a, keyframe_b, seconds_a, seconds_b, similarity);

COMMENT ON VIEW vidmine.keyframe_pairs IS
    'The similar keyframes of which links are made. Name video_a or video_b to read few rows.';
COMMENT ON COLUMN vidmine.keyframe_pairs.link_id IS 'The link.';
COMMENT ON COLUMN vidmine.keyframe_pairs.video_a IS 'As in the link.';
COMMENT ON COLUMN vidmine.keyframe_pairs.video_b IS 'As in the link.';
COMMENT ON COLUMN vidmine.keyframe_pairs.keyframe_a IS 'The keyframe''s number in video a.';
COMMENT ON COLUMN vidmine.keyframe_pairs.keyframe_b IS 'The keyframe''s number in video b.';
COMMENT ON COLUMN vidmine.keyframe_pairs.seconds_a IS 'Its time code in a.';
COMMENT ON COLUMN vidmine.keyframe_pairs.seconds_b IS 'Its time code in b.';
COMMENT ON COLUMN vidmine.keyframe_pairs.similarity IS 'The Dice coefficient, from 0 to 1.';
