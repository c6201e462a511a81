-- Search, in three steps: find the keywords in a query, let the index nominate videos, and score
-- those from their stored vectors.

CREATE OR REPLACE FUNCTION vidmine.search(
    query text,
    max_results int DEFAULT 20,
    since timestamptz DEFAULT NULL,
    until timestamptz DEFAULT NULL,
    distinct_footage boolean DEFAULT false,
    enriched boolean DEFAULT true
) RETURNS TABLE (
    video_id int, external_id text, title text, published_at timestamptz, score real,
    matched_keywords text[], versions int, added_keywords text[]
) LANGUAGE plpgsql STABLE SECURITY DEFINER ROWS 20
SET search_path = pg_catalog, pg_temp SET jit = off SET work_mem = '64MB'
-- Every table here is reached by its key, for a few hundred rows, whatever the statistics say.
SET enable_seqscan = off SET enable_mergejoin = off SET plan_cache_mode = force_generic_plan
AS $$
#variable_conflict use_column
DECLARE
    -- Videos scored in full. A fixed least number keeps the order the same for any usual limit.
    shortlist constant int := greatest(500, least(2 * max_results::bigint, 1e8));
    -- Postings read for all the query's words together, to find the videos that hold them all.
    budget constant int := 300000;
    paper constant boolean := EXISTS (
        SELECT FROM vidmine_data.adopted_settings WHERE name = 'text.method' AND value = 'paper');
    timed constant boolean := since IS NOT NULL OR until IS NOT NULL;
    first_window constant int := CASE WHEN isfinite(since)
        THEN vidmine_data.time_window(since, 0) ELSE -10000000 END;
    last_window constant int := CASE WHEN isfinite(until)
        THEN vidmine_data.time_window(until, 0) WHEN timed THEN 9999999 ELSE 20000000 END;
    folded text;
    typed text[];
    ids int[];
    names text[];
    weights float8[];
    spans bit(512)[];
    leading_ids int[];
    whole_span bit(512);
    nominees int[];
BEGIN
    IF length(normalize(left(query, 501), NFKC)) > 500 THEN
        RAISE 'A query may have 500 characters at most.' USING ERRCODE = 'invalid_parameter_value';
    END IF;
    PERFORM vidmine_data.in_range('max_results', max_results, 0);
    folded := vidmine_data.fold(query);
    typed := ARRAY(SELECT m[1] FROM regexp_matches(
        lower(query COLLATE "C"), '[a-z0-9\u00c0-\u1fff]+|[\u3040-\ud7ff]+', 'g') m);

    SELECT array_agg(keyword_id), array_agg(keyword), array_agg(weight / length), array_agg(span),
           array_agg(keyword_id) FILTER (WHERE leads), bit_or(span)
    INTO ids, names, weights, spans, leading_ids, whole_span
    FROM (SELECT *, sqrt(sum(weight ^ 2) OVER ()) AS length
          FROM vidmine_data.query_keywords(folded, paper)) k;
    IF leading_ids IS NULL THEN
        RETURN;
    END IF;

    WITH sums AS (
        SELECT p.video_id, sum((k.weight + 0.2) * p.weight) AS rough,
               max(p.time_window) AS time_window
        FROM unnest(ids, weights) AS k (id, weight),
             vidmine_data.postings(
                 k.id, first_window, last_window,
                 greatest(10 * shortlist,
                          CASE WHEN cardinality(leading_ids) > 1 OR distinct_footage
                               THEN budget / cardinality(leading_ids) END),
                 CASE WHEN enriched THEN 5 * shortlist ELSE 0 END) p
        WHERE k.id = ANY(leading_ids) AND (enriched OR p.weight > 1)
        GROUP BY p.video_id
    ), in_time AS (
        SELECT * FROM sums s
        WHERE CASE WHEN time_window NOT IN (first_window, last_window) THEN true ELSE
            (SELECT v.published_at >= coalesce(since, '-infinity')
                    AND v.published_at < coalesce(until, 'infinity')
             FROM vidmine_data.videos v WHERE v.id = s.video_id) END
        ORDER BY rough DESC, time_window DESC, video_id DESC
        LIMIT CASE WHEN distinct_footage THEN 20 * shortlist::bigint ELSE shortlist END
    )
    -- A clip with thousands of versions must leave room for other footage.
    SELECT ARRAY(
        SELECT video_id FROM (
            SELECT s.*, row_number() OVER (
                PARTITION BY coalesce(CASE WHEN distinct_footage THEN
                    (SELECT f.footage_id::text FROM vidmine_data.footage_versions f
                     WHERE f.video_id = s.video_id) END, 'v' || s.video_id) COLLATE "C"
                ORDER BY rough DESC, video_id DESC) AS place
            FROM in_time s) ranked
        WHERE place <= 5 ORDER BY rough DESC, time_window DESC, video_id DESC LIMIT shortlist)
    INTO nominees;

    RETURN QUERY
    WITH matches AS MATERIALIZED (
        SELECT v.id, v.external_id, v.title, v.published_at, w.keyword_ids, w.propagated, m.*,
               -- The share of the typed words that stand in the title just so, stop words too.
               (SELECT avg((CASE WHEN ascii(word) < 12352 THEN strpos(t.words, ' ' || word || ' ')
                                 ELSE strpos(v.title, word) END > 0)::int::float8)
                FROM unnest(typed) word) AS verbatim,
               cardinality(typed) > 1
                   AND strpos(t.words, ' ' || array_to_string(typed, ' ') || ' ') > 0 AS phrase
        FROM unnest(nominees) AS n (id)
        JOIN vidmine_data.keyword_weights w ON w.video_id = n.id
        JOIN vidmine_data.videos v ON v.id = n.id
        CROSS JOIN LATERAL (
            SELECT ' ' || regexp_replace(lower(left(v.title, 500) COLLATE "C"),
                                         '[^a-z0-9\u00c0-\u1fff]+', ' ', 'g') || ' ' OFFSET 0
        ) t (words)
        CROSS JOIN LATERAL (
            SELECT array_agg(name) FILTER (WHERE leads) AS matched,
                   array_agg(name) FILTER (WHERE leads AND w.original[place] IS NULL) AS added,
                   coalesce(sum(weight * w.original[place]), 0) AS original_cosine,
                   sum(weight * w.propagated[place]) AS cosine,
                   coalesce(sum(weight * w.strengths[place]), 0) / sqrt(cardinality(ids)) AS bm25,
                   bit_or(span) FILTER (WHERE w.strengths[place] > 0) = whole_span AS holds_all
            FROM (SELECT k.*, array_position(w.keyword_ids, k.id) AS place,
                         k.id = ANY(leading_ids) AS leads
                  FROM unnest(ids, names, weights, spans) AS k (id, name, weight, span) OFFSET 0) k
            WHERE place <= cardinality(CASE WHEN enriched THEN w.keyword_ids END)
               OR place <= cardinality(w.original)
        ) m
        WHERE m.matched IS NOT NULL
          AND (NOT timed OR v.published_at >= coalesce(since, '-infinity')
                            AND v.published_at < coalesce(until, 'infinity'))
    ), direct AS MATERIALIZED (
        -- Videos that hold all the words score above 1, and by their own text alone.
        SELECT m.*, CASE
            WHEN paper THEN CASE WHEN enriched THEN cosine ELSE original_cosine END
            WHEN holds_all OR verbatim = 1 AND bm25 > 0
                THEN 1 + bm25 + coalesce(verbatim, 0) + 0.03 * phrase::int
            WHEN enriched THEN 0.3 * original_cosine + 0.7 * cosine
            ELSE bm25 END AS score
        FROM matches m
    ), subject AS MATERIALIZED (
        -- What the best videos are about: the heaviest keywords of their sum.
        SELECT id, weight / sqrt(sum(weight ^ 2) OVER ()) AS weight
        FROM (SELECT id, sum(best.score ^ 2 * e.weight) AS weight
              FROM (SELECT keyword_ids, propagated, score FROM direct
                    ORDER BY score DESC, published_at DESC, external_id, id LIMIT 15) best,
                   unnest(best.keyword_ids, best.propagated) AS e (id, weight)
              WHERE e.weight > 0 AND enriched AND NOT paper
              GROUP BY id ORDER BY 2 DESC, id LIMIT 15) heaviest
    ), scored AS (
        -- The others are ranked mostly by how near they are to that subject.
        SELECT d.id, d.external_id, d.title, d.published_at, d.matched, d.added,
               coalesce(f.versions, 1) AS versions, f.footage_id,
               CASE WHEN d.score > 1 OR paper OR NOT enriched THEN d.score
                    ELSE 0.3 * d.score + 0.7 * coalesce(
                        (SELECT sum(s.weight * d.propagated[array_position(d.keyword_ids, s.id)])
                         FROM subject s), 0) END::real AS score
        FROM direct d
        LEFT JOIN LATERAL (SELECT * FROM vidmine_data.footage_versions
                           WHERE video_id = d.id OFFSET 0) f ON true
        WHERE d.score > 0
    )
    SELECT id, external_id, title, published_at,
           -- Versions lift a video within its tier, so never a partial match above a full one.
           CASE WHEN NOT distinct_footage THEN score
                WHEN score > 1 THEN score + 0.05 * ln(versions)
                ELSE score ^ (1 / (1 + 0.1 * ln(versions))) END::real,
           matched, versions, coalesce(added, '{}')
    FROM (SELECT *, row_number() OVER (
              PARTITION BY footage_id ORDER BY score DESC, published_at DESC NULLS LAST, id
          ) AS place
          FROM scored) s
    WHERE place = 1 OR footage_id IS NULL OR NOT distinct_footage
    ORDER BY 5 DESC, published_at DESC NULLS LAST, id
    LIMIT max_results;
END
$$;

COMMENT ON FUNCTION vidmine.search IS
    'Videos for what a person types, best first and newer first among equals. A score above 1 '
    'means that the video, or a copy of it, holds all the words. since is inclusive and until '
    'exclusive; either leaves out undated videos. distinct_footage gives one video for each piece '
    'of footage. enriched => false uses only titles and tags. added_keywords are those of '
    'matched_keywords that the uploader did not write.';
