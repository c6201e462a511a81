-- Which videos match a query, in full or in part, each with a rough score that is quick to find.

CREATE OR REPLACE FUNCTION vidmine_data.in_period(
    moment timestamptz, since timestamptz, until timestamptz
) RETURNS boolean LANGUAGE sql IMMUTABLE AS $$
    SELECT (since IS NULL OR moment >= since) AND (until IS NULL OR moment < until)
$$;

-- A query for any lexeme of a pattern, by which `ts_rank` adds up the fields that hold them.
CREATE OR REPLACE FUNCTION vidmine_data.any_of(pattern text) RETURNS tsquery
LANGUAGE sql STABLE AS $$
    SELECT vidmine_data.within(
        replace(replace(replace(pattern, '<->', '|'), '<2>', '|'), '&', '|'), '')
$$;

-- The Chinese keywords that a video must have as whole words to be among the first.
CREATE OR REPLACE FUNCTION vidmine_data.whole_words(q vidmine_data.query) RETURNS int[]
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (SELECT array_agg(id) FROM unnest(q.keywords)
            WHERE relation = 'same' AND vidmine_data.is_unspaced(name));
END
$$;

-- The videos that hold all of a query's words, and their copies. Filters alone select all that
-- they allow. Search, the count and the timeline all take their full matches from here.
CREATE OR REPLACE FUNCTION vidmine_data.full_matches(q vidmine_data.query)
RETURNS TABLE (video_id int, published_at timestamptz, rough real) LANGUAGE sql STABLE AS $$
    WITH wanted AS MATERIALIZED (
        SELECT CASE
            WHEN q.words IS NOT NULL THEN coalesce(
                vidmine_data.within(q.words, q.fields) && q.limits,
                vidmine_data.within(q.words, q.fields))
            WHEN q.left_out IS NULL AND vidmine_data.all_of(q.terms, 'filter') IS NOT NULL
                THEN q.limits END AS lexemes
    )
    SELECT video_id, published_at,
           (coalesce((keyword_ids @> (SELECT vidmine_data.whole_words(q)))::int, 0) + coalesce(
               ts_rank('{0.05, 0.1, 0.3, 0.6}', lexemes, (SELECT vidmine_data.any_of(q.words)))
               * (1 + 10::real / (20 + cardinality(keyword_ids))), 0))::real
    FROM (
        SELECT * FROM vidmine_data.search_texts WHERE lexemes @@ (SELECT lexemes FROM wanted)
        UNION ALL
        SELECT t.* FROM (
            -- A video's row has no room for all of very long subtitles.
            SELECT video_id FROM vidmine_data.search_lines
            WHERE lexemes @@ (SELECT vidmine_data.within(q.words, q.fields))
            UNION
            SELECT e.video_id
            FROM vidmine_data.search_texts source
            JOIN vidmine_data.copy_edges e ON e.source_id = source.video_id
            WHERE source.lexemes @@ (SELECT vidmine_data.within(q.words, 'AB'))
              AND q.enriched AND (SELECT min(source_id) FROM vidmine_data.copy_edges) IS NOT NULL
        ) others, LATERAL (SELECT * FROM vidmine_data.search_texts
                           WHERE video_id = others.video_id OFFSET 0) t
        WHERE NOT t.lexemes @@ (SELECT lexemes FROM wanted)
          AND coalesce(t.lexemes @@ q.limits, true)
    ) found
    WHERE vidmine_data.in_period(published_at, q.since, q.until)
$$;

-- The best `most` full matches by their rough score. With `folded`, one version of each footage.
CREATE OR REPLACE FUNCTION vidmine_data.best_full_matches(
    q vidmine_data.query, most bigint, folded boolean
) RETURNS int[] LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF NOT folded THEN
        RETURN ARRAY(SELECT video_id FROM vidmine_data.full_matches(q)
                     ORDER BY rough DESC, published_at DESC NULLS LAST, video_id LIMIT most);
    END IF;
    RETURN ARRAY(
        SELECT video_id FROM (
            SELECT DISTINCT ON (coalesce(f.footage_id, m.video_id)) m.*, f.versions
            FROM vidmine_data.full_matches(q) m
            LEFT JOIN vidmine_data.footage_versions f USING (video_id)
            ORDER BY coalesce(f.footage_id, m.video_id),
                     rough DESC, published_at DESC NULLS LAST, m.video_id) best
        ORDER BY rough + 0.02 * ln(coalesce(versions, 1)) DESC,
                 published_at DESC NULLS LAST, video_id
        LIMIT most);
END
$$;

-- The query for videos that lack just one of three to eight words.
CREATE OR REPLACE FUNCTION vidmine_data.all_but_one(q vidmine_data.query) RETURNS tsquery
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        SELECT vidmine_data.within(string_agg(vidmine_data.all_of(
                   ARRAY(SELECT t FROM unnest(q.terms) t WHERE t.clause <> lacking.clause),
                   'word', 'phrase'), ' | '), q.fields)
        FROM (SELECT clause, count(*) OVER () AS words FROM unnest(q.terms)
              WHERE role IN ('word', 'phrase') GROUP BY clause) lacking
        WHERE words BETWEEN 3 AND 8);
END
$$;

-- The best `most` of the videos that have some of a query's keywords, or were given them.
CREATE OR REPLACE FUNCTION vidmine_data.best_by_keywords(
    q vidmine_data.query, most int, shown int[]
) RETURNS int[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    first_window constant int := CASE WHEN isfinite(q.since)
        THEN vidmine_data.time_window(q.since, 0) ELSE -10000000 END;
    last_window constant int := CASE
        WHEN isfinite(q.until) THEN vidmine_data.time_window(q.until, 0)
        WHEN coalesce(q.since, q.until) IS NOT NULL THEN 9999999 ELSE 20000000 END;
    nearly constant tsquery := vidmine_data.all_but_one(q);
BEGIN
    RETURN ARRAY(
        SELECT video_id FROM (
            SELECT video_id, sum(weight) AS rough, max(time_window) AS time_window
            FROM (SELECT p.video_id, p.time_window,
                         p.weight * (k.weight + 0.2 * (k.relation <> 'subject')::int) AS weight
                  FROM unnest(q.keywords) k,
                       -- How many of a keyword's postings are read.
                       LATERAL (SELECT CASE WHEN k.relation = 'subject' THEN 2 * most
                                            ELSE 8 * most + cardinality(shown) END) b (budget),
                       vidmine_data.postings(k.id, first_window, last_window, budget,
                                             CASE WHEN q.enriched AND k.relation <> 'translation'
                                                  THEN budget ELSE 0 END) p
                  WHERE q.enriched OR p.weight > 1
                  UNION ALL
                  SELECT video_id, vidmine_data.time_window(published_at, video_id), 2
                  FROM vidmine_data.search_texts
                  WHERE lexemes @@ nearly
                    AND vidmine_data.in_period(published_at, q.since, q.until)) postings
            WHERE video_id NOT IN (SELECT unnest(shown))
            GROUP BY video_id
            ORDER BY rough DESC, time_window DESC, video_id DESC OFFSET 0) ranked
        WHERE time_window NOT IN (first_window, last_window) AND q.limits IS NULL
           OR (SELECT coalesce(lexemes @@ q.limits, true)
                      AND vidmine_data.in_period(published_at, q.since, q.until)
               FROM vidmine_data.search_texts t WHERE t.video_id = ranked.video_id)
        LIMIT most);
END
$$;

-- The best `most` candidates for a partial match. A phrase or a filter leaves few to choose from,
-- so then they are sought among those.
CREATE OR REPLACE FUNCTION vidmine_data.best_partial_matches(
    q vidmine_data.query, most int, shown int[]
) RETURNS int[] LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF q.phrases IS NULL AND vidmine_data.all_of(q.terms, 'filter') IS NULL THEN
        RETURN vidmine_data.best_by_keywords(q, most, shown);
    END IF;
    RETURN ARRAY(
        SELECT video_id FROM vidmine_data.search_texts
        WHERE lexemes @@ coalesce(q.phrases && q.limits, q.phrases, q.limits)
          AND vidmine_data.in_period(published_at, q.since, q.until)
          AND video_id NOT IN (SELECT unnest(shown))
        ORDER BY ts_rank(lexemes, (SELECT vidmine_data.any_of(q.words))) DESC,
                 keyword_ids && ARRAY(SELECT id FROM unnest(q.keywords)) DESC,
                 published_at DESC NULLS LAST, video_id
        LIMIT most);
END
$$;
