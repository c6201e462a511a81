-- The order of the results, and the reasons for each.
--
-- Scoring every match would be slow, so it goes in rounds. A round scores the roughly best of the
-- videos that are left and lets the best quarter through, and the next is four times as large. No
-- round depends on how many results are wanted, so a longer list begins with the shorter one. A
-- video that a later round finds may score higher, so that round's scores are scaled down to fit.

CREATE OR REPLACE FUNCTION vidmine_data.rank_full(q vidmine_data.query, most int, folded boolean)
RETURNS TABLE (video_id int, score float8) LANGUAGE plpgsql STABLE AS $$
DECLARE
    size int := 100;
    -- As many as the last round can need.
    waiting int[] := vidmine_data.best_full_matches(q, 13::bigint * most + size, folded);
    ids int[];
    scores float8[];
    scale float8;
    lowest float8;
BEGIN
    WHILE most > 0 AND cardinality(waiting) > 0 LOOP
        SELECT array_agg(s.video_id), array_agg(s.score) INTO ids, scores
        FROM (SELECT * FROM vidmine_data.score_full(q, waiting[:size], folded)
              LIMIT CASE WHEN cardinality(waiting) >= size THEN size / 4 END) s;
        scale := least(1, lowest / nullif(scores[1], 0));
        lowest := scale * scores[cardinality(scores)];
        RETURN QUERY SELECT id, 1.001 + scale * it
                     FROM unnest(ids, scores) AS s (id, it) LIMIT most;
        most := most - cardinality(ids);
        EXIT WHEN most <= 0;
        waiting := ARRAY(SELECT id FROM unnest(waiting) id WHERE id NOT IN (SELECT unnest(ids)));
        size := 4 * size;
    END LOOP;
END
$$;

-- The results that follow those `shown`. From the second round on, the subject of the first
-- results nominates videos too, if there are enough of them to tell it.
CREATE OR REPLACE FUNCTION vidmine_data.rank_partial(
    q vidmine_data.query, most int, folded boolean, shown int[]
) RETURNS TABLE (video_id int, score float8, shared_id int) LANGUAGE plpgsql STABLE AS $$
DECLARE
    fewest_for_subject constant int := 5;
    size int := 100;
    nominating vidmine_data.query := q;
    -- The scores of the first 15 results, which tell the subject. All full matches count alike.
    leading_scores float8[] := array_fill(2::float8, ARRAY[least(cardinality(shown), 15)]);
    pool int[];
    ids int[];
    scores float8[];
    shared int[];
    scale float8;
    lowest float8;
BEGIN
    WHILE most > 0 AND cardinality(q.keywords) > 0 LOOP
        pool := vidmine_data.best_partial_matches(nominating, size, shown || ARRAY(
            SELECT other.video_id FROM vidmine_data.footage_versions own
            JOIN vidmine_data.footage_versions other USING (footage_id)
            WHERE folded AND own.video_id = ANY(shown)));
        SELECT array_agg(s.video_id), array_agg(s.score), array_agg(s.shared_id)
        INTO ids, scores, shared
        FROM (SELECT * FROM vidmine_data.score_partial(q, pool, shown[:15], leading_scores, folded)
              LIMIT CASE WHEN cardinality(pool) = size OR size = 100 THEN size / 4 END) s;
        scale := least(1, lowest / nullif(scores[1], 0));
        lowest := coalesce(scale * scores[cardinality(scores)], lowest);
        RETURN QUERY SELECT id, scale * it, keyword
                     FROM unnest(ids, scores, shared) AS s (id, it, keyword) LIMIT most;
        most := most - coalesce(cardinality(ids), 0);
        shown := shown || ids;
        leading_scores := (leading_scores || scores)[:15];
        EXIT WHEN most <= 0 OR size > 100 AND (cardinality(pool) < size OR ids IS NULL);
        IF size = 100 AND q.enriched AND NOT q.paper
           AND cardinality(shown) >= fewest_for_subject
        THEN
            nominating.keywords := q.keywords || vidmine_data.subject(shown[:15], leading_scores);
        END IF;
        size := 4 * size;
    END LOOP;
END
$$;

-- The first `most` results: all full matches, and then the partial ones. The paper has only those.
CREATE OR REPLACE FUNCTION vidmine_data.ranking(q vidmine_data.query, most int, folded boolean)
RETURNS TABLE (video_id int, score float8, shared_id int) LANGUAGE plpgsql STABLE AS $$
DECLARE
    shown int[] := '{}';
BEGIN
    IF NOT q.paper OR cardinality(q.keywords) = 0 THEN
        FOR video_id, score IN SELECT * FROM vidmine_data.rank_full(q, most, folded) LOOP
            shown := shown || video_id;
            RETURN NEXT;
        END LOOP;
    END IF;
    RETURN QUERY
    SELECT * FROM vidmine_data.rank_partial(q, most - cardinality(shown), folded, shown);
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
            WHEN own.lexemes @@ vidmine_data.within(t.pattern, 'D') THEN 'description'
            WHEN (SELECT bool_or(s.lexemes @@ vidmine_data.within(t.pattern, 'AB'))
                  FROM vidmine_data.copy_edges e
                  JOIN vidmine_data.search_texts s ON s.video_id = e.source_id
                  WHERE e.video_id = video) THEN 'copy' END
        OFFSET 0
    ) written (field)
    CROSS JOIN LATERAL (
        -- Only titles and tags give keywords. A synonym is named only if the video has it.
        SELECT coalesce(
                   (SELECT name FROM unnest(q.keywords) k
                    WHERE k.place = t.ordinality AND (
                        relation = 'same' AND written.field IN ('title', 'tag', 'copy')
                        OR relation = 'substitute' AND id = ANY(own.keyword_ids))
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
          AND entry <= cardinality(CASE WHEN NOT q.enriched THEN w.original
                                        WHEN k.relation = 'translation' THEN w.strengths
                                        ELSE w.propagated END)
    ) r
    WHERE t.role IN ('word', 'phrase')
$$;
