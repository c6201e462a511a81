-- Search. The files `internal/42_search_*.sql` hold its steps, in order.

CREATE OR REPLACE FUNCTION vidmine.search_explained(
    query text,
    max_results int DEFAULT 20,
    since timestamptz DEFAULT NULL,
    until timestamptz DEFAULT NULL,
    distinct_footage boolean DEFAULT false,
    enriched boolean DEFAULT true
) RETURNS TABLE (
    video_id int, external_id text, title text, published_at timestamptz, score real,
    matched_keywords text[], versions int, added_keywords text[], reasons jsonb
) LANGUAGE plpgsql STABLE ROWS 20 AS $$
#variable_conflict use_column
DECLARE
    q constant vidmine_data.query := vidmine_data.read_query(query, since, until, enriched);
    most constant int := vidmine_data.in_range('max_results', max_results, 0);
BEGIN
    RETURN QUERY
    SELECT v.id, v.external_id, v.title, v.published_at, r.score::real,
           coalesce(why.matched, '{}'),
           coalesce((SELECT versions FROM vidmine_data.footage_versions WHERE video_id = v.id), 1),
           coalesce(why.added, '{}'), coalesce(why.reasons, '[]')
    FROM vidmine_data.ranking(q, most, distinct_footage) WITH ORDINALITY r,
         LATERAL (SELECT * FROM vidmine_data.videos WHERE id = r.video_id OFFSET 0) v,
         LATERAL (
             SELECT array_agg(word) AS matched,
                    array_agg(word) FILTER (WHERE field IN ('copy', 'neighbour')) AS added,
                    jsonb_agg(jsonb_build_object(
                        'word', word, 'field', field, 'translates', typed)) AS reasons
             FROM (SELECT word, min(field) AS field, string_agg(typed, ' ' ORDER BY place) AS typed
                   FROM (SELECT * FROM vidmine_data.reasons(q, v.id) UNION ALL
                         SELECT 0, keyword, 'subject', NULL FROM vidmine_data.vocabulary
                         WHERE id = r.shared_id) found
                   GROUP BY word ORDER BY min(place), word COLLATE "C") words) why
    ORDER BY r.ordinality;
END
$$;

COMMENT ON FUNCTION vidmine.search_explained IS
    'vidmine.search with the reasons for each result. Each has a word; its field (title, tag, '
    'channel, description, subtitles, copy, neighbour, or subject for a word that was not typed '
    'and that the best results have); and the typed word that it translates, if any. '
    'Translations come from CC-CEDICT (MDBG, CC BY-SA 4.0).';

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
) LANGUAGE sql STABLE ROWS 20 SET search_path = pg_catalog, pg_temp AS $$
    SELECT video_id, external_id, title, published_at, score, matched_keywords, versions,
           added_keywords
    FROM vidmine.search_explained(query, max_results, since, until, distinct_footage, enriched)
$$;

COMMENT ON FUNCTION vidmine.search IS
    'Videos for what a person types, best first and newer first among equals. A query may hold '
    '"a phrase", -word, OR, channel:NAME and category:NAME. A score above 1 means that the video, '
    'or a copy of it, holds all the words. since is inclusive and until exclusive; either leaves '
    'out undated videos. distinct_footage gives one video for each piece of footage. enriched => '
    'false uses only titles and tags. added_keywords are those of matched_keywords that the '
    'uploader did not write. A larger max_results only adds rows at the end.';

CREATE OR REPLACE FUNCTION vidmine.count_matches(
    query text,
    since timestamptz DEFAULT NULL,
    until timestamptz DEFAULT NULL,
    distinct_footage boolean DEFAULT false,
    enriched boolean DEFAULT true
) RETURNS int LANGUAGE plpgsql STABLE AS $$
DECLARE
    q constant vidmine_data.query := vidmine_data.read_query(query, since, until, enriched);
BEGIN
    RETURN cardinality(vidmine_data.best_full_matches(q, NULL, distinct_footage));
END
$$;

COMMENT ON FUNCTION vidmine.count_matches IS
    'The number of full matches: the results of vidmine.search that score above 1.';

CREATE OR REPLACE FUNCTION vidmine.timeline(query text) RETURNS TABLE (day date, videos int)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    q constant vidmine_data.query := vidmine_data.read_query(query);
BEGIN
    RETURN QUERY SELECT (published_at AT TIME ZONE 'UTC')::date, count(*)::int
                 FROM vidmine_data.full_matches(q) GROUP BY 1 ORDER BY 1;
END
$$;

COMMENT ON FUNCTION vidmine.timeline IS
    'The number of a query''s full matches on each day (UTC) that has any. Undated ones come last, '
    'with a null day.';

CREATE OR REPLACE FUNCTION vidmine.search_subtitles(query text, max_results int DEFAULT NULL)
RETURNS TABLE (video_id int, start_seconds real, line text) LANGUAGE plpgsql STABLE AS $$
DECLARE
    q constant vidmine_data.query := vidmine_data.read_query(query);
BEGIN
    RETURN QUERY
    SELECT DISTINCT s.video_id, s.start_seconds, s.line
    FROM vidmine_data.search_lines l
    JOIN vidmine_data.subtitles s USING (video_id, source, position)
    WHERE l.lexemes @@ vidmine_data.within(q.words, '') AND (q.limits IS NULL OR (
        SELECT t.lexemes @@ q.limits FROM vidmine_data.search_texts t
        WHERE t.video_id = l.video_id))
    ORDER BY 1, 2, 3
    LIMIT vidmine_data.in_range('max_results', max_results, 0, optional => true);
END
$$;

COMMENT ON FUNCTION vidmine.search_subtitles IS
    'The lines of subtitles that hold all of a query''s words, by video and then by time. Filters '
    'and excluded words apply to the video.';

CREATE OR REPLACE FUNCTION vidmine.first_moments(query text, video_ids bigint[])
RETURNS TABLE (video_id int, start_seconds real, line text) LANGUAGE plpgsql STABLE AS $$
DECLARE
    q constant vidmine_data.query := vidmine_data.read_query(query);
    all_words constant tsquery := vidmine_data.within(q.words, '');
    any_word constant tsquery := vidmine_data.within(
        (SELECT string_agg(pattern, ' | ') FROM unnest(q.terms)
         WHERE role IN ('word', 'phrase')), '');
BEGIN
    RETURN QUERY
    SELECT DISTINCT ON (s.video_id) s.video_id, s.start_seconds, s.line
    FROM (SELECT * FROM vidmine_data.search_lines t WHERE t.video_id = ANY(video_ids) OFFSET 0) l
    JOIN vidmine_data.subtitles s USING (video_id, source, position)
    WHERE l.lexemes @@ any_word
    ORDER BY s.video_id, l.lexemes @@ all_words DESC, s.start_seconds, s.line;
END
$$;

COMMENT ON FUNCTION vidmine.first_moments IS
    'For each of some videos, its first line of subtitles that holds all of a query''s words, or '
    'else any of them.';

CREATE OR REPLACE FUNCTION vidmine.suggest(query text)
RETURNS TABLE (word text, suggestion text, videos int) LANGUAGE plpgsql STABLE AS $$
DECLARE
    q constant vidmine_data.query := vidmine_data.read_query(query);
BEGIN
    RETURN QUERY
    SELECT unknown.word, near.spelling, near.videos
    FROM (SELECT it, min(place) AS place FROM unnest(q.left_out) WITH ORDINALITY AS u (it, place)
          GROUP BY it) unknown (word, place)
    -- Each word costs a look through the vocabulary, so only the first few get one.
    LEFT JOIN LATERAL (
        SELECT * FROM vidmine_data.near_spellings(trim(vidmine_data.fold(unknown.word)))
            WITH ORDINALITY WHERE unknown.place <= 5) near ON true
    ORDER BY unknown.place, near.ordinality;
END
$$;

COMMENT ON FUNCTION vidmine.suggest IS
    'The words of a query that no video has, and that search therefore leaves out. Each comes with '
    'up to three of the collection''s spellings, likeliest first, or with a null one.';

CREATE OR REPLACE VIEW vidmine.synonyms AS SELECT group_id, entry FROM vidmine_data.synonyms;

COMMENT ON VIEW vidmine.synonyms IS 'Your own synonyms: a search for one finds the others.';
COMMENT ON COLUMN vidmine.synonyms.group_id IS 'The same for entries that mean the same.';
COMMENT ON COLUMN vidmine.synonyms.entry IS 'A word, a name or a phrase.';

-- These functions read private tables for any analyst. They reach each table through an index,
-- for a few hundred rows, whatever the statistics say.
DO $$
DECLARE
    name text;
BEGIN
    FOREACH name IN ARRAY ARRAY['search_explained', 'count_matches', 'timeline', 'suggest',
                                'search_subtitles', 'first_moments']
    LOOP
        EXECUTE format(
            'ALTER FUNCTION vidmine.%I SECURITY DEFINER SET search_path = pg_catalog, pg_temp
             SET jit = off SET work_mem = ''64MB'' SET enable_seqscan = off
             SET enable_mergejoin = off SET plan_cache_mode = force_generic_plan', name);
    END LOOP;
END
$$;
