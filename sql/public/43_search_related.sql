CREATE OR REPLACE FUNCTION vidmine.related(video_id bigint, max_results int DEFAULT 20)
RETURNS TABLE (
    video_id int, external_id text, title text, published_at timestamptz, score real,
    shared_keywords text[]
) LANGUAGE sql STABLE SECURITY DEFINER ROWS 20
SET search_path = pg_catalog, pg_temp SET jit = off SET enable_seqscan = off
SET enable_mergejoin = off
AS $$
    WITH siblings AS MATERIALIZED (
        SELECT w.keyword_ids[:cardinality(w.original)] AS keyword_ids
        FROM vidmine.neighbours n
        JOIN vidmine_data.videos v ON v.id = n.neighbour_id
        JOIN vidmine_data.keyword_weights w ON w.video_id = v.id
        WHERE n.video_id = $1 AND n.origin = 'neighbour'
          AND v.channel = (SELECT channel FROM vidmine_data.videos WHERE id = $1)
    ), own AS MATERIALIZED (
        -- The video's heaviest keywords. A channel puts the same tags on videos of any subject, so
        -- those that most of its neighbours from that channel have count for little.
        SELECT e.id, k.keyword,
               (coalesce(e.original, e.propagated) + e.propagated) / 2 * CASE
                   WHEN abs(e.origin) IS DISTINCT FROM 1 AND (
                       SELECT 2 * count(*) FILTER (WHERE e.id = ANY(keyword_ids)) > count(*) + 1
                       FROM siblings)
                   THEN 0.1 ELSE 1 END AS weight
        FROM vidmine_data.keyword_weights w
        CROSS JOIN unnest(w.keyword_ids, w.origins, w.original, w.propagated)
            AS e (id, origin, original, propagated)
        CROSS JOIN LATERAL (SELECT * FROM vidmine_data.vocabulary WHERE id = e.id OFFSET 0) k
        WHERE w.video_id = $1 AND k.kind <> 'code'
        ORDER BY weight DESC, k.stem LIMIT 30
    ), nominees AS (
        (SELECT p.video_id
         FROM (SELECT * FROM own ORDER BY weight DESC LIMIT 10) k,
              vidmine_data.postings(k.id, -10000000, 20000000, 5000, 500) p
         GROUP BY p.video_id ORDER BY sum(k.weight * p.weight) DESC, p.video_id DESC
         LIMIT greatest(200, 2 * max_results::bigint))
        UNION
        SELECT neighbour_id FROM vidmine.neighbours n WHERE n.video_id = $1
    ), scored AS (
        SELECT v.id, v.external_id, v.title, v.published_at, m.*
        FROM nominees n
        JOIN vidmine_data.keyword_weights w USING (video_id)
        JOIN vidmine_data.videos v ON v.id = n.video_id
        CROSS JOIN LATERAL (
            SELECT sum(product) AS score,
                   (array_agg(keyword ORDER BY product DESC, keyword))[:5] AS shared
            FROM (SELECT keyword, weight / 2
                         * (coalesce(w.original[place], w.propagated[place]) + w.propagated[place])
                  FROM (SELECT *, array_position(w.keyword_ids, id) AS place FROM own OFFSET 0) k
                  WHERE place IS NOT NULL) p (keyword, product)
        ) m
        WHERE v.id <> $1
    )
    SELECT id, external_id, title, published_at, least(score, 1)::real, shared
    FROM scored WHERE score >= 0.03
    ORDER BY 5 DESC, published_at DESC NULLS LAST, id
    LIMIT vidmine_data.in_range('max_results', max_results, 0, optional => true)
$$;

COMMENT ON FUNCTION vidmine.related IS
    'Videos on the same subject, of any date, best first. The score is about the cosine of the '
    'two videos'' keywords, and shared_keywords are the five that count most.';
