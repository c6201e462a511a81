-- Fold text as `algorithms/keywords/words.py` folds a title, leaving one space between words.
-- ASCII letters keep their case, which tells US from us.
CREATE OR REPLACE FUNCTION vidmine_data.fold(typed text) RETURNS text LANGUAGE plpgsql STABLE AS $$
DECLARE
    plain text COLLATE "C" := normalize(replace(typed, '™', ' '), NFKC);
    dotted text;
BEGIN
    plain := regexp_replace(plain, '\m[a-z]+n[''’]t\M|[''’](s|re|ve|ll|d|m)\M', ' ', 'gi');
    FOR dotted IN
        SELECT m[1]
        FROM regexp_matches(plain, '(?<![A-Za-z.])[A-Za-z](?:\.[A-Za-z])+(?![A-Za-z])', 'g') m
    LOOP
        plain := replace(plain, dotted, replace(dotted, '.', ''));
    END LOOP;
    SELECT string_agg(
        CASE WHEN letter COLLATE "C" ~ '[A-Za-z0-9+#]' THEN letter
             WHEN point BETWEEN 55296 AND 63743 OR point BETWEEN 65536 AND 131071 OR point > 262143
                 THEN ' '
             ELSE coalesce((SELECT folded FROM vidmine_data.letters l WHERE l.point = c.point),
                           letter)
        END, '' ORDER BY place)
    INTO plain
    FROM (SELECT letter, ascii(letter) AS point, place
          FROM string_to_table(plain, NULL) WITH ORDINALITY AS c (letter, place)) c;
    RETURN plain;
END
$$;

-- The keywords in a query. It is cut into atoms (a Han character, or a word of another script),
-- and every run of atoms is looked up, so Chinese needs no spaces and no segmenter.
--   span:  a bit for each atom that the keyword covers
--   leads: whether the keyword is reason enough to return a video
CREATE OR REPLACE FUNCTION vidmine_data.query_keywords(folded_query text, paper boolean)
RETURNS TABLE (keyword_id int, keyword text, weight float8, span bit(512), leads boolean)
LANGUAGE plpgsql STABLE AS $$
#variable_conflict use_column
DECLARE
    han constant text := '\u3007\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U0003ffff';
    atoms text[];
    gaps text[];
    is_han boolean[];
BEGIN
    SELECT array_agg(CASE WHEN m[2] IN ('US', 'WHO', 'IT') THEN m[2]
                          ELSE lower(m[2] COLLATE "C") END ORDER BY place),
           array_agg(m[1] ORDER BY place),
           array_agg(m[2] COLLATE "C" ~ ('^[' || han || ']') ORDER BY place)
    INTO atoms, gaps, is_han
    FROM regexp_matches(
        folded_query COLLATE "C",
        '( *)([' || han || ']|(?<![A-Za-z])[A-Za-z](?:\+\+|#)(?![A-Za-z+#])|[\u30a1-\u30ff]+'
        '|[\u3041-\u309f]+|[^ +#\u3041-\u30ff' || han || ']+)', 'g'
    ) WITH ORDINALITY AS found (m, place);

    RETURN QUERY
    WITH RECURSIVE runs (first, last, run) AS (
        SELECT i, i, atoms[i] FROM generate_subscripts(atoms, 1) i
        UNION ALL
        SELECT first, last + 1,
               run || CASE WHEN is_han[last] OR is_han[last + 1] THEN '' ELSE ' ' END
                   || atoms[last + 1]
        FROM runs
        WHERE last < cardinality(atoms) AND last - first < 15
          AND NOT (is_han[last] AND is_han[last + 1] AND gaps[last + 1] <> '')
    ), hits AS (
        SELECT DISTINCT r.first, r.last, id AS keyword_id
        FROM runs r, unnest(coalesce(
            (SELECT array_agg(s.keyword_id) FROM vidmine_data.spellings s WHERE s.folded = r.run),
            -- An inflection that no video uses.
            (SELECT array_agg(s.keyword_id) FROM vidmine_data.spellings s
             WHERE s.root = vidmine_data.root(r.run)))) id
    ), placed AS (
        SELECT h.*, is_han[h.first] AND h.first = h.last AS lone,
               repeat('1', h.last - h.first + 1)::bit(512) >> (h.first - 1) AS span,
               EXISTS (SELECT FROM hits o WHERE o.first <= h.first AND o.last >= h.last
                                            AND o.last - o.first > h.last - h.first) AS part
        FROM hits h
    ), understood AS (
        -- One known character of an unknown Chinese word is no match for it.
        SELECT 2 * bit_count(bit_or(span)) > cardinality(array_positions(is_han, true)) AS mostly
        FROM placed
    )
    SELECT k.id, k.keyword,
           CASE WHEN bool_and(p.part) THEN 0.3 ELSE 1 END
               * ln(((SELECT sum(videos) FROM vidmine_data.time_windows)::float8
                     + CASE WHEN paper THEN 1 ELSE 101 END) / (k.videos + 0.5)),
           bit_or(p.span)::bit(512), bool_or(NOT p.lone OR (mostly AND NOT p.part))
    FROM placed p CROSS JOIN understood
    CROSS JOIN LATERAL (SELECT * FROM vidmine_data.vocabulary WHERE id = p.keyword_id OFFSET 0) k
    WHERE NOT (paper AND p.part)
    GROUP BY k.id, k.keyword, k.videos
    ORDER BY min(p.first), k.keyword COLLATE "C";
END
$$;

-- The heaviest postings of a keyword in a range of windows: about `most_held` videos that have it
-- themselves, and `most_added` that were given it. The range's two ends are read in full, because
-- only a part of them may be wanted.
CREATE OR REPLACE FUNCTION vidmine_data.postings(
    keyword int, first_window int, last_window int, most_held int, most_added int
) RETURNS TABLE (video_id int, weight real, time_window int) LANGUAGE sql STABLE AS $$
    SELECT unnest(video_ids), unnest(weights), time_window
    FROM (SELECT video_ids, weights, time_window, weights[1] > 1 AS held,
                 time_window IN (first_window, last_window) AS at_end,
                 sum(cardinality(weights)) OVER (
                     PARTITION BY weights[1] > 1, time_window IN (first_window, last_window)
                     ORDER BY weights[1] DESC, time_window DESC, block
                 ) - cardinality(weights) AS before
          FROM vidmine_data.posting_blocks
          WHERE keyword_id = keyword AND time_window BETWEEN first_window AND last_window) b
    WHERE at_end OR before < CASE WHEN held THEN most_held ELSE most_added END
$$;
