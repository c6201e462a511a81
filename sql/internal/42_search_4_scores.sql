-- The full scores of a pool of videos.

-- A query's words as they were typed, stop words too. One of a spaced script keeps its spaces.
CREATE OR REPLACE FUNCTION vidmine_data.typed_words(q vidmine_data.query) RETURNS text[]
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN ARRAY(
        SELECT CASE WHEN ascii(m[1]) < 12352 THEN ' ' || m[1] || ' ' ELSE m[1] END
        FROM unnest(q.terms) t,
             regexp_matches(lower(t.typed COLLATE "C"),
                            '[a-z0-9\u00c0-\u1fff]+|[\u3040-\ud7ff]+', 'g') m
        WHERE t.role IN ('word', 'stop', 'phrase'));
END
$$;

-- The share of those words that stand in a title just so, and a little more if they do in a row.
CREATE OR REPLACE FUNCTION vidmine_data.verbatim(title text, words text[]) RETURNS float8
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    word text;
    held float8 := 0;
BEGIN
    IF array_to_string(words, '') LIKE '% %' THEN
        title := ' ' || regexp_replace(lower(left(title, 500) COLLATE "C"),
                                       '[^a-z0-9\u00c0-\u1fff]+', ' ', 'g') || ' ' || title;
    END IF;
    FOREACH word IN ARRAY words LOOP
        held := held + (strpos(title, word) > 0)::int::float8 / cardinality(words);
    END LOOP;
    RETURN held + 0.03 * (strpos(title, replace(array_to_string(words, ''), '  ', ' ')) > 0)::int;
END
$$;

-- How well some videos' own keywords answer a query.
CREATE OR REPLACE FUNCTION vidmine_data.direct_scores(
    q vidmine_data.query, video_ids int[], in_full boolean
) RETURNS TABLE (
    video_id int, published_at timestamptz, score float8, translated boolean,
    keyword_ids int[], propagated real[], own int
) LANGUAGE sql STABLE AS $$
    WITH wanted AS MATERIALIZED (
        SELECT k.*, k.id = ANY(vidmine_data.whole_words(q)) AS whole,
               1::bigint << (q.terms[k.place].clause % 63) AS bit
        FROM unnest(q.keywords) k
    )
    SELECT v.id, v.published_at, CASE
               WHEN in_full THEN
                   1.5 * coalesce(m.whole::int, 0) + m.bm25
                   + vidmine_data.verbatim(v.title, (SELECT vidmine_data.typed_words(q)))
                   + 0.2 * coalesce((SELECT ts_rank(lexemes, (SELECT vidmine_data.any_of(q.words)))
                                     FROM vidmine_data.search_texts WHERE video_id = n.id), 0)
               WHEN q.paper THEN CASE WHEN q.enriched THEN m.cosine ELSE m.original_cosine END
               WHEN q.enriched THEN 0.3 * m.original_cosine + 0.7 * m.cosine
               WHEN m.original_cosine > 0 THEN m.bm25 ELSE 0 END,
           (m.translated AND m.held = (SELECT bit_or(bit) FROM wanted)) IS TRUE,
           w.keyword_ids, w.propagated, cardinality(w.original)
    FROM unnest(video_ids) AS n (id)
    CROSS JOIN LATERAL (SELECT id, title, published_at FROM vidmine_data.videos
                        WHERE id = n.id OFFSET 0) v
    LEFT JOIN LATERAL (SELECT * FROM vidmine_data.keyword_weights
                       WHERE video_id = n.id OFFSET 0) w ON true
    CROSS JOIN LATERAL (
        SELECT coalesce(sum(weight * w.original[entry]), 0) AS original_cosine,
               coalesce(sum(weight * w.propagated[entry]), 0) AS cosine,
               coalesce(sum(weight * w.strengths[entry]) / sqrt(count(*)), 0) AS bm25,
               bool_and(w.strengths[entry] IS NOT NULL) FILTER (WHERE whole) AS whole,
               bit_or(bit) FILTER (WHERE w.strengths[entry] > 0 AND relation <> 'part') AS held,
               bool_or(relation = 'translation' AND w.strengths[entry] > 0) AS translated
        -- A translation counts only where it was written, and not where it is a neighbour's guess.
        FROM (SELECT *, array_position(CASE WHEN relation = 'translation'
                                            THEN w.keyword_ids[:cardinality(w.strengths)]
                                            ELSE w.keyword_ids END, id) AS entry
              FROM wanted OFFSET 0) k
    ) m
$$;

-- What some videos are about: the 15 heaviest keywords of their sum, in which the best count most.
CREATE OR REPLACE FUNCTION vidmine_data.subject(video_ids int[], scores float8[])
RETURNS vidmine_data.query_keyword[] LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN ARRAY(
        SELECT (NULL, id, NULL, 'subject', weight / sqrt(sum(weight ^ 2) OVER ())
               )::vidmine_data.query_keyword
        FROM (SELECT id, sum(score ^ 2 * weight) AS weight
              FROM unnest(video_ids, scores) AS v (video, score),
                   LATERAL (SELECT unnest(keyword_ids) AS id, unnest(propagated) AS weight
                            FROM vidmine_data.keyword_weights WHERE video_id = video) entries
              WHERE weight > 0 AND score > 0 GROUP BY id ORDER BY 2 DESC, id LIMIT 15) heaviest);
END
$$;

-- Score full matches, best first. With `folded`, versions lift a video.
CREATE OR REPLACE FUNCTION vidmine_data.score_full(q vidmine_data.query, pool int[], folded boolean)
RETURNS TABLE (video_id int, score float8) LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN QUERY
    SELECT d.video_id, d.score + coalesce(
               (SELECT 0.05 * ln(versions) FROM vidmine_data.footage_versions f
                WHERE folded AND f.video_id = d.video_id), 0)
    FROM vidmine_data.direct_scores(q, pool, true) d
    ORDER BY 2 DESC, d.published_at DESC NULLS LAST, 1;
END
$$;

-- Score partial matches, best first, mostly by how near they are to the query's subject: what the
-- `leaders` and the best of the pool are about. A video without any of the query's keywords must
-- be near enough, and `shared_id` is then its own keyword that brings it nearest.
CREATE OR REPLACE FUNCTION vidmine_data.score_partial(
    q vidmine_data.query, pool int[], leaders int[], leaders_scores float8[], folded boolean
) RETURNS TABLE (video_id int, score float8, shared_id int) LANGUAGE plpgsql STABLE AS $$
#variable_conflict use_column
DECLARE
    -- A cosine. With a lower one, the list goes on to videos that are ever less like the first.
    least_nearness constant float8 := 0.05;
    by_subject constant boolean := q.enriched AND NOT q.paper;
BEGIN
    RETURN QUERY
    WITH direct AS MATERIALIZED (
        SELECT * FROM vidmine_data.direct_scores(q, pool, false)
    ), subject AS MATERIALIZED (
        SELECT id, weight FROM unnest((
            SELECT vidmine_data.subject(array_agg(video_id), array_agg(score))
            FROM (SELECT * FROM unnest(leaders, leaders_scores) UNION ALL
                  (SELECT video_id, score FROM direct
                   ORDER BY score DESC, published_at DESC, video_id
                   LIMIT 15 - cardinality(leaders))) best (video_id, score)
            WHERE by_subject))
    ), near AS (
        SELECT d.*, n.nearness, CASE WHEN d.score = 0 AND n.nearness >= least_nearness THEN (
                   SELECT id FROM subject, array_position(d.keyword_ids, id) entry
                   WHERE entry <= d.own ORDER BY weight * d.propagated[entry] DESC, id LIMIT 1
               ) END AS shared_id
        FROM direct d, LATERAL (
            SELECT coalesce(sum(weight * d.propagated[array_position(d.keyword_ids, id)]), 0)
            FROM subject) n (nearness)
    ), scored AS (
        -- A translation of every word is worth more than any guess from similar videos.
        SELECT n.video_id, published_at, shared_id, f.footage_id,
               coalesce(f.versions, 1) AS versions,
               CASE WHEN by_subject THEN (translated::int + 0.3 * score + 0.7 * nearness) / 2.01
                    ELSE least(score, 1) END AS score
        FROM near n
        LEFT JOIN LATERAL (SELECT * FROM vidmine_data.footage_versions
                           WHERE video_id = n.video_id AND folded OFFSET 0) f ON true
        WHERE score > 0 OR shared_id IS NOT NULL
    )
    SELECT video_id, least(score, 1) ^ (1 / (1 + 0.1 * ln(versions))), shared_id
    FROM (SELECT *, row_number() OVER (
              PARTITION BY footage_id ORDER BY score DESC, published_at DESC NULLS LAST, video_id
          ) AS place FROM scored) s
    WHERE place = 1 OR footage_id IS NULL
    ORDER BY 2 DESC, published_at DESC NULLS LAST, video_id;
END
$$;
