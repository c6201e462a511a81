-- Whether a stretch is short enough to be a video's titles, and lies where they would.
CREATE OR REPLACE FUNCTION vidmine_data.is_at_end(start real, stop real, seconds real)
RETURNS boolean LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN stop - start <= least(150, seconds / 2)
   AND least((start + stop) / 2, seconds - (start + stop) / 2) <= least(600, seconds / 3);

-- All that a content shares or seems to share, in either medium, seen from its side.
CREATE OR REPLACE VIEW vidmine_data.shared_stretches AS
SELECT s.*, vidmine_data.is_at_end(s.start_seconds, s.end_seconds, own.seconds) AS at_end,
       vidmine_data.is_at_end(s.other_start, s.other_end, other.seconds) AS other_at_end
FROM (SELECT content_id, start_seconds, end_seconds, other_id, other_start, other_end
      FROM vidmine_data.content_link_sides
      UNION ALL
      SELECT content_a, start_a, end_a, content_b, start_b, end_b FROM vidmine_data.hints
      UNION ALL
      SELECT content_b, start_b, end_b, content_a, start_a, end_a FROM vidmine_data.hints) s
JOIN vidmine_data.contents own ON own.id = s.content_id
JOIN vidmine_data.contents other ON other.id = s.other_id;

-- Each of these may make a skimmed content worth reading.
DO $$
DECLARE
    sides text := 'SELECT DISTINCT c.id FROM changed, unnest(ARRAY[content_a, content_b]) side
                   JOIN vidmine_data.contents c ON c.id = side AND c.skimmed';
BEGIN
    CALL vidmine_data.mark_after('{INSERT}', 'hints', 'hints', sides);
    CALL vidmine_data.mark_after('{INSERT}', 'links', 'hints', sides);
    CALL vidmine_data.mark_after('{INSERT,UPDATE}', 'verdicts', 'hints', sides);
END
$$;
CALL vidmine_data.mark_after('{INSERT}', 'quick_videos', 'hints', $$
    SELECT DISTINCT c.id FROM changed JOIN vidmine_data.videos v ON v.id = video_id
    JOIN vidmine_data.contents c ON c.id = v.content_id AND c.skimmed $$);
