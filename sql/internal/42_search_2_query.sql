-- The second step of reading a query: the keywords of its terms, and what a match must hold.

DROP TYPE IF EXISTS vidmine_data.query, vidmine_data.query_keyword CASCADE;

CREATE TYPE vidmine_data.query_keyword AS (
    place int,      -- That of its term.
    id int,
    name text,
    relation text,  -- same, substitute, part or translation
    weight float8
);

CREATE TYPE vidmine_data.query AS (
    terms vidmine_data.term[],
    keywords vidmine_data.query_keyword[],
    left_out text[],   -- The words that no video has, and those on the user's stop list.
    words text,        -- The pattern of a full match, but for the limits.
    limits tsquery,    -- The filters and the excluded words.
    phrases tsquery,
    fields text,       -- The weights that count: all if it is empty.
    since timestamptz,
    until timestamptz,
    enriched boolean,
    paper boolean
);

-- The keywords that some folded words are. An inflection that no video uses is known by its stem.
CREATE OR REPLACE FUNCTION vidmine_data.keyword_ids(words text) RETURNS int[]
LANGUAGE plpgsql STABLE AS $$
DECLARE
    ids int[] := (SELECT array_agg(DISTINCT keyword_id) FROM vidmine_data.spellings
                  WHERE folded IN (words, replace(words, ' ', '')));
    root text;
BEGIN
    IF ids IS NULL THEN
        root := vidmine_data.stem(words);
        ids := (SELECT array_agg(id) FROM vidmine_data.vocabulary WHERE stem = root);
    END IF;
    RETURN ids;
END
$$;

-- The keywords for a term, each with the share of the term's meaning that it carries.
CREATE OR REPLACE FUNCTION vidmine_data.term_keywords(term vidmine_data.term, translated boolean)
RETURNS TABLE (id int, relation text, share float8) LANGUAGE plpgsql STABLE AS $$
DECLARE
    same constant int[] := vidmine_data.keyword_ids(
        coalesce(vidmine_data.unfolded(term.typed), term.folded));
    runs constant text[] := vidmine_data.runs(term.folded);
    glossed constant text := vidmine_data.stem(replace(term.folded, ' ', ''));
BEGIN
    RETURN QUERY SELECT unnest(same), 'same', 1::float8;
    IF cardinality(runs) > 1 OR length(term.folded) > 2 AND vidmine_data.is_unspaced(runs[1]) THEN
        -- One known character of an unknown Chinese word is no match for it.
        RETURN QUERY
        SELECT DISTINCT it, 'part', CASE WHEN same IS NULL THEN 1 ELSE 0.3 END::float8
        FROM unnest(runs) run,
             unnest(CASE WHEN vidmine_data.is_unspaced(run)
                         THEN vidmine_data.split(run, true) END || run) piece,
             unnest(vidmine_data.keyword_ids(piece)) it
        WHERE length(piece) > 1 AND it <> ALL(coalesce(same, '{}'));
    END IF;
    IF translated THEN
        RETURN QUERY
        SELECT g.keyword_id, 'translation', g.weight::float8
        FROM vidmine_data.glosses g,
             LATERAL (SELECT videos, stem FROM vidmine_data.vocabulary k
                      WHERE k.id = g.keyword_id OFFSET 0) k
        WHERE g.word = glossed
        ORDER BY g.weight * ln(2 + k.videos) DESC, k.stem COLLATE "C" LIMIT 6;
    END IF;
END
$$;

-- The keywords of a query's terms, weighted by how rare they are, as a vector of unit length.
CREATE OR REPLACE FUNCTION vidmine_data.query_keywords(
    q vidmine_data.query, places int[], substitutes text[]
) RETURNS vidmine_data.query_keyword[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    -- The default method counts 100 more videos than there are, as `Corpus.vectors` does.
    total constant float8 := (SELECT sum(videos) FROM vidmine_data.time_windows)
                             + CASE WHEN q.paper THEN 1 ELSE 101 END;
BEGIN
    RETURN ARRAY(
        WITH found AS (
            SELECT t.ordinality::int AS place, k.*
            FROM unnest(q.terms) WITH ORDINALITY t,
                 vidmine_data.term_keywords(q.terms[t.ordinality], q.enriched AND NOT q.paper) k
            WHERE t.role IN ('word', 'phrase') AND NOT (q.paper AND k.share < 1)
            UNION
            SELECT place, unnest(vidmine_data.keyword_ids(folded)), 'substitute', 1
            FROM unnest(places, substitutes) AS s (place, folded)
            WHERE q.terms[place].role IN ('word', 'phrase')
        ), weighted AS (
            -- The translations of a word are as common as all of them together.
            SELECT f.*, k.keyword, f.share * ln(total / least(total - 0.5, 0.5 + CASE
                       WHEN relation = 'translation'
                       THEN sum(k.videos * f.share) OVER (PARTITION BY place, relation)
                       ELSE k.videos END)) AS weight
            FROM found f,
                 LATERAL (SELECT * FROM vidmine_data.vocabulary WHERE id = f.id OFFSET 0) k
        )
        SELECT (place, id, keyword, relation, weight / sqrt(sum(weight ^ 2) OVER ())
               )::vidmine_data.query_keyword
        FROM weighted ORDER BY place, weight DESC, keyword COLLATE "C");
END
$$;

-- The pattern for all the clauses that have only these roles.
CREATE OR REPLACE FUNCTION vidmine_data.all_of(terms vidmine_data.term[], VARIADIC roles text[])
RETURNS text LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN (SELECT string_agg(clause, ' & ') FROM (
        SELECT '(' || string_agg(pattern, ' | ') || ')' AS clause
        FROM unnest(terms) t WHERE role IN ('word', 'phrase', 'filter')
        GROUP BY t.clause HAVING bool_and(role = ANY(roles)) ORDER BY t.clause) clauses);
END
$$;

-- A query of stop words alone asks for a name, such as The Who. Chinese ones are just looked for.
CREATE OR REPLACE FUNCTION vidmine_data.as_name(terms vidmine_data.term[])
RETURNS vidmine_data.term[] LANGUAGE sql STABLE AS $$
    SELECT ARRAY(
        SELECT t FROM unnest(terms) t WHERE role <> 'stop'
        UNION ALL
        SELECT (clause, 'word', typed, folded, pattern)::vidmine_data.term
        FROM unnest(terms) WHERE role = 'stop' AND vidmine_data.is_unspaced(folded)
        UNION ALL
        SELECT (min(clause), 'word', string_agg(typed, ' '), '',
                format('%L:@', '=' || string_agg(folded, ' ')))::vidmine_data.term
        FROM unnest(terms) WHERE role = 'stop' AND NOT vidmine_data.is_unspaced(folded)
        HAVING count(*) > 0)
$$;

CREATE OR REPLACE FUNCTION vidmine_data.read_query(
    typed text, since timestamptz DEFAULT NULL, until timestamptz DEFAULT NULL,
    enriched boolean DEFAULT true
) RETURNS vidmine_data.query LANGUAGE plpgsql STABLE AS $$
DECLARE
    q vidmine_data.query;
    terms vidmine_data.term[];
    places int[];
    substitutes text[];
    wanted tsquery;
    it record;
BEGIN
    IF length(normalize(left(typed, 501), NFKC)) > 500 THEN
        RAISE 'A query may have 500 characters at most.' USING ERRCODE = 'invalid_parameter_value';
    END IF;
    q.since := since;
    q.until := until;
    q.enriched := enriched;
    q.fields := CASE WHEN enriched THEN '' ELSE 'AB' END;
    q.paper := EXISTS (
        SELECT FROM vidmine_data.adopted_settings WHERE name = 'text.method' AND value = 'paper');

    terms := vidmine_data.terms(typed);
    IF NOT EXISTS (SELECT FROM unnest(terms) WHERE role IN ('word', 'phrase')) THEN
        terms := vidmine_data.as_name(terms);
    END IF;
    FOR it IN SELECT * FROM vidmine_data.substitutes(terms) LOOP
        terms[it.place].pattern := concat_ws(
            ' | ', terms[it.place].pattern, vidmine_data.forms(it.typed, it.folded));
        places := places || it.place;
        substitutes := substitutes || it.folded;
    END LOOP;
    q.terms := terms;
    q.keywords := vidmine_data.query_keywords(q, places, substitutes);

    FOR it IN
        SELECT * FROM unnest(terms) WITH ORDINALITY t
        WHERE role = 'word' AND t.ordinality NOT IN (SELECT place FROM unnest(q.keywords))
    LOOP
        wanted := vidmine_data.within(it.pattern, q.fields);
        CONTINUE WHEN NOT vidmine_data.is_stop_word('~' || vidmine_data.stem_key(it.folded)) AND (
            EXISTS (SELECT FROM vidmine_data.search_texts WHERE lexemes @@ wanted)
            OR EXISTS (SELECT FROM vidmine_data.search_lines WHERE lexemes @@ wanted));
        terms[it.ordinality].role := 'stop';
        q.left_out := q.left_out || it.typed;
    END LOOP;
    q.terms := terms;
    q.words := vidmine_data.all_of(terms, 'word', 'phrase');
    q.phrases := vidmine_data.within(vidmine_data.all_of(terms, 'phrase'), q.fields);
    q.limits := vidmine_data.within(nullif(concat_ws(' & ',
        vidmine_data.all_of(terms, 'filter'),
        (SELECT string_agg('!(' || pattern || ')', ' & ') FROM unnest(terms) WHERE role = 'not')
    ), ''), '');
    RETURN q;
END
$$;
