-- The order of the results, and the reasons for each.

-- A query's words as they were typed, stop words too. One of a spaced script keeps its spaces.
CREATE OR REPLACE FUNCTION vidmine_data.typed_words(q vidmine_data.query) RETURNS text[]
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN ARRAY(
        SELECT CASE WHEN ascii(m[1]) < 12352 THEN ' ' || m[1] || ' ' ELSE m[1] END
        FROM unnest(q.terms) t,
             regexp_matches(lower(t.typed COLLATE "C"), '[a-z0-9\u00c0-\u1fff]+|[\u3040-\ud7ff]+', 'g') m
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
    keyword_ids int[], propagated real[]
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
                   + (SELECT 0.2 * coalesce(ts_rank(lexemes, (SELECT vidmine_data.any_of(q.words))), 0)
                      FROM vidmine_data.search_texts WHERE video_id = n.id)
               WHEN q.paper THEN CASE WHEN q.enriched THEN m.cosine ELSE m.original_cosine END
               WHEN q.enriched THEN 0.3 * m.original_cosine + 0.7 * m.cosine
               WHEN m.original_cosine > 0 THEN m.bm25 END,
           m.translated AND m.held = (SELECT bit_or(bit) FROM wanted),
           w.keyword_ids, w.propagated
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
        FROM (SELECT *, array_position(w.keyword_ids, id) AS entry FROM wanted OFFSET 0) k
    ) m
$$;

-- Score a pool of videos, best first. Those that hold only part of the query are ranked mostly by
-- how near they are to its subject: what the best of the pool and the `leaders` are about.
CREATE OR REPLACE FUNCTION vidmine_data.score_pool(
    q vidmine_data.query, pool int[], leaders int[], in_full boolean, folded boolean
) RETURNS TABLE (video_id int, score float8) LANGUAGE plpgsql STABLE AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    WITH direct AS MATERIALIZED (
        SELECT * FROM vidmine_data.direct_scores(q, pool, in_full) WHERE in_full OR score > 0
    ), best AS (
        SELECT w.keyword_ids, w.propagated, 2 AS score
        FROM unnest(leaders) id,
             LATERAL (SELECT * FROM vidmine_data.keyword_weights WHERE video_id = id OFFSET 0) w
        UNION ALL
        (SELECT keyword_ids, propagated, score FROM direct
         ORDER BY score DESC, published_at DESC, video_id LIMIT 15 - cardinality(leaders))
    ), subject AS MATERIALIZED (
        SELECT id, weight / sqrt(sum(weight ^ 2) OVER ()) AS weight
        FROM (SELECT id, sum(score ^ 2 * weight) AS weight
              FROM (SELECT unnest(keyword_ids) AS id, unnest(propagated) AS weight, score FROM best) e
              WHERE weight > 0 AND q.enriched AND NOT q.paper AND NOT in_full
              GROUP BY id ORDER BY 2 DESC, id LIMIT 15) heaviest
    ), scored AS (
        SELECT d.video_id, d.published_at, f.footage_id, coalesce(f.versions, 1) AS versions,
               CASE WHEN in_full OR q.paper OR NOT q.enriched THEN d.score
                    ELSE 0.3 * d.score + 0.7 * coalesce(
                        (SELECT sum(s.weight * d.propagated[array_position(d.keyword_ids, s.id)])
                         FROM subject s), 0) END AS score,
               NOT in_full AND d.translated AS translated
        FROM direct d
        LEFT JOIN LATERAL (SELECT * FROM vidmine_data.footage_versions
                           WHERE video_id = d.video_id AND folded OFFSET 0) f ON true
    )
    SELECT video_id,
           -- Versions lift a video within its tier, so never a partial match above a full one.
           CASE WHEN in_full THEN score + 0.05 * ln(versions)
                ELSE least(CASE WHEN translated THEN 0.2 + 0.8 * score ELSE score END, 1)
                     ^ (1 / (1 + 0.1 * ln(versions))) END AS score
    FROM (SELECT *, row_number() OVER (
              PARTITION BY footage_id ORDER BY score DESC, published_at DESC NULLS LAST, video_id
          ) AS place FROM scored) s
    WHERE place = 1 OR footage_id IS NULL
    ORDER BY 2 DESC, published_at DESC NULLS LAST, video_id;
END
$$;

-- The first `most` results: all full matches, and then the partial ones.
--
-- Scoring every match would be slow, so it goes in rounds. A round scores the roughly best of the
-- videos that are left and lets the best quarter through, and the next is four times as large. No
-- round depends on `most`, so a longer list always begins with the shorter one.
CREATE OR REPLACE FUNCTION vidmine_data.ranking(q vidmine_data.query, most int, folded boolean)
RETURNS TABLE (video_id int, score real) LANGUAGE plpgsql STABLE AS $$
DECLARE
    first_pool constant int := 100;
    in_full boolean := NOT q.paper OR cardinality(q.keywords) = 0;
    matches constant int[] := CASE WHEN in_full THEN
        vidmine_data.best_full_matches(q, 13::bigint * most + first_pool, folded) END;
    size int := first_pool;
    pool int[];
    shown int[] := '{}';
    -- The other versions of what has been shown, if they are to be left out.
    versions int[] := '{}';
    ids int[];
    scores float8[];
    lowest float8;
    scale float8;
BEGIN
    WHILE cardinality(shown) < most LOOP
        pool := CASE
            WHEN in_full THEN ARRAY(SELECT id FROM unnest(matches) id
                                    WHERE id NOT IN (SELECT unnest(shown)) LIMIT size)
            ELSE vidmine_data.best_partial_matches(q, size, shown || versions) END;
        IF cardinality(pool) > 0 THEN
            SELECT array_agg(s.video_id), array_agg(s.score) INTO ids, scores
            FROM (SELECT * FROM vidmine_data.score_pool(q, pool, shown[:15], in_full, folded)
                  LIMIT CASE WHEN cardinality(pool) = size THEN size / 4 END) s;
            -- A video that a later round finds may score higher, and must not seem to.
            scale := least(1, lowest / nullif(scores[1], 0));
            lowest := coalesce(scale * scores[cardinality(scores)], lowest);
            RETURN QUERY
            SELECT id, (CASE WHEN in_full THEN 1.001 ELSE 0 END + scale * it)::real
            FROM unnest(ids, scores) AS s (id, it) LIMIT most - cardinality(shown);
            shown := shown || ids;
            versions := versions || ARRAY(
                SELECT other.video_id FROM vidmine_data.footage_versions own
                JOIN vidmine_data.footage_versions other USING (footage_id)
                WHERE folded AND own.video_id = ANY(ids));
        END IF;
        IF cardinality(pool) = size THEN
            size := 4 * size;
        ELSE
            EXIT WHEN NOT in_full OR cardinality(q.keywords) = 0;
            in_full := false;
            size := first_pool;
            lowest := NULL;
        END IF;
    END LOOP;
END
$$;

-- Why a video came up: for each term, the first of its fields that holds it, or else the keywords
-- that stand for it. `typed` is the query's word, where `word` is a translation of it.
CREATE OR REPLACE FUNCTION vidmine_data.reasons(q vidmine_data.query, video int)
RETURNS TABLE (place int, word text, field text, typed text) LANGUAGE sql STABLE AS $$
    SELECT t.ordinality::int, r.*
    FROM unnest(q.terms) WITH ORDINALITY t
    LEFT JOIN vidmine_data.search_texts own ON own.video_id = video
    CROSS JOIN LATERAL (
        SELECT CASE
            WHEN own.lexemes @@ vidmine_data.within(t.pattern, 'A') THEN 'title'
            WHEN own.lexemes @@ vidmine_data.within(t.pattern, 'B') THEN 'tag'
            WHEN NOT q.enriched THEN NULL
            WHEN own.lexemes @@ vidmine_data.within(t.pattern, 'C') THEN 'channel'
            WHEN (SELECT bool_or(l.lexemes @@ vidmine_data.within(t.pattern, ''))
                  FROM vidmine_data.search_lines l WHERE l.video_id = video) THEN 'subtitles'
            WHEN own.lexemes @@ vidmine_data.within(t.pattern, 'D') THEN 'description' END
        OFFSET 0
    ) written (field)
    CROSS JOIN LATERAL (
        -- A synonym or a joined form is named only if the video has it.
        SELECT coalesce(
                   (SELECT name FROM unnest(q.keywords) k
                    WHERE k.place = t.ordinality AND (
                        relation = 'same' OR relation = 'substitute' AND id = ANY(own.keyword_ids))
                    ORDER BY id = ANY(own.keyword_ids) DESC, relation LIMIT 1), t.typed),
               written.field, NULL
        WHERE written.field IS NOT NULL
        UNION ALL
        SELECT k.name,
               coalesce((SELECT name FROM vidmine_data.kinds WHERE id = abs(w.origins[entry])),
                        'neighbour'),
               CASE WHEN k.relation = 'translation' THEN t.typed END
        FROM vidmine_data.keyword_weights w, unnest(q.keywords) k,
             array_position(w.keyword_ids, k.id) entry
        WHERE written.field IS NULL AND w.video_id = video AND k.place = t.ordinality
          AND entry <= cardinality(CASE WHEN q.enriched THEN w.propagated ELSE w.original END)
    ) r
    WHERE t.role IN ('word', 'phrase')
$$;
