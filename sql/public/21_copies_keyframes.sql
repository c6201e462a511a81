CREATE OR REPLACE VIEW vidmine.keyframes AS
SELECT v.id AS video_id, (k.number - 1)::int AS keyframe, k.seconds, s.scheme, g.signature,
       CASE WHEN s.scheme LIKE 'paper-%' THEN vidmine_data.set_bits(g.signature) END AS words
FROM vidmine_data.videos v
JOIN vidmine_data.current_signatures s USING (content_id)
CROSS JOIN LATERAL unnest(s.seconds) WITH ORDINALITY AS k (seconds, number)
CROSS JOIN LATERAL (
    SELECT substring(s.glocal, (k.number - 1)::int * s.width + 1, s.width)) AS g (signature);

COMMENT ON VIEW vidmine.keyframes IS 'The frames that stand for a video, about one a second.';
COMMENT ON COLUMN vidmine.keyframes.video_id IS 'The video.';
COMMENT ON COLUMN vidmine.keyframes.keyframe IS 'Counts from 0 within the video.';
COMMENT ON COLUMN vidmine.keyframes.seconds IS 'The time code.';
COMMENT ON COLUMN vidmine.keyframes.scheme IS 'The format of the signature, with its version.';
COMMENT ON COLUMN vidmine.keyframes.signature IS
    'The Glocal signature. Under the paper method, get_bit(signature, i) tells of cell i.';
COMMENT ON COLUMN vidmine.keyframes.words IS
    'Under the paper method, the cells that its points fall in, counted from 0. Otherwise null.';

CREATE OR REPLACE VIEW vidmine.buckets AS
SELECT sentence, vidmine_data.sentence_words(sentence, r.sentence_length) AS words,
       count(*) AS size
FROM vidmine_data.postings
JOIN vidmine_data.recipes r ON r.id = recipe_id AND r.medium = 'picture'
GROUP BY sentence, r.sentence_length;

COMMENT ON VIEW vidmine.buckets IS 'One row an inverted list. Any query of it reads every list.';
COMMENT ON COLUMN vidmine.buckets.sentence IS 'The sentence, as a number.';
COMMENT ON COLUMN vidmine.buckets.words IS 'Under the paper method, its words. Otherwise null.';
COMMENT ON COLUMN vidmine.buckets.size IS
    'How many keyframes are filed under it. Those of equal files count once.';

CREATE OR REPLACE FUNCTION vidmine.sentences_of(video_id bigint, keyframe bigint)
RETURNS TABLE (sentence bigint, words int[], bucket_size bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    WITH wanted AS MATERIALIZED (
        SELECT v.content_id, sentences_of.keyframe FROM vidmine_data.videos v
        WHERE v.id = video_id AND sentences_of.keyframe BETWEEN 0 AND 2147483647),
    -- For each width of a content, the bytes with which the keyframe's postings go on from there.
    marks AS MATERIALIZED (
        SELECT array_agg(substring(content, 1, width) || set_byte('0', 0, (keyframe & 255)::int)
                         ORDER BY width) AS by_width
        FROM wanted, generate_series(1, 4) width,
             LATERAL (SELECT string_agg(set_byte('0', 0, content_id >> 8 * i & 255), '' ORDER BY i)
                      FROM generate_series(0, 3) i) AS little_endian (content)),
    blocks AS MATERIALIZED (
        SELECT DISTINCT block FROM vidmine_data.list_blocks, marks
        WHERE position(by_width[get_byte(widths, 1)] IN postings) > 0)
    SELECT p.sentence, vidmine_data.sentence_words(p.sentence, r.sentence_length), count(*)
    FROM wanted, blocks JOIN vidmine_data.postings p USING (block)
    JOIN vidmine_data.recipes r ON r.id = p.recipe_id AND r.medium = 'picture'
    GROUP BY p.sentence, r.sentence_length
    HAVING bool_or((p.content_id, p.keyframe) = (wanted.content_id, wanted.keyframe))
    ORDER BY p.sentence
$$;

COMMENT ON FUNCTION vidmine.sentences_of IS
    'The sentences under which a keyframe is filed, with their words (under the paper method) and '
    'the sizes of their buckets. It reads every list.';

CREATE OR REPLACE FUNCTION vidmine.dice(a int[], b int[]) RETURNS real
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
RETURN (
    SELECT coalesce(2.0 * count(*) FILTER (WHERE word = ANY (a) AND word = ANY (b))
                    / nullif(count(*) FILTER (WHERE word = ANY (a))
                             + count(*) FILTER (WHERE word = ANY (b)), 0), 0)
    FROM (SELECT DISTINCT unnest(a || b)) AS words (word));

COMMENT ON FUNCTION vidmine.dice IS
    'The Dice coefficient of two sets, such as the words of two keyframes.';
