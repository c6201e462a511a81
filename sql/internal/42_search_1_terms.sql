-- The first step of reading a query: its terms, and the written forms that each stands for.

DROP TYPE IF EXISTS vidmine_data.term CASCADE;
CREATE TYPE vidmine_data.term AS (
    clause int,   -- Terms that OR joins have the same clause.
    role text,    -- word, stop (a word that need not match), phrase, filter or not
    typed text,
    folded text,
    pattern text
);

-- Cut what stands between two spaces into the words that must each match: at punctuation that
-- links nothing, between Chinese and Latin words, and within Chinese that is several known words.
CREATE OR REPLACE FUNCTION vidmine_data.words_of(chunk text) RETURNS SETOF text
LANGUAGE plpgsql STABLE AS $$
DECLARE
    two constant text := '[' || vidmine_data.unspaced() || ']{2}';
    part text;
    plain text;
    pieces text[];
BEGIN
    FOREACH part IN ARRAY regexp_split_to_array(chunk COLLATE "C",
        '[][;!?/|()、。《》【】]|,(?![0-9])'
        || '|(?<=' || two || ')(?=[A-Za-z])|(?<=[A-Za-z])(?=' || two || ')')
    LOOP
        pieces := NULL;
        IF length(part) >= 4 AND vidmine_data.is_unspaced(part) THEN
            plain := trim(vidmine_data.fold(part));
            IF cardinality(vidmine_data.runs(plain)) = 1
               AND NOT EXISTS (SELECT FROM vidmine_data.spellings WHERE folded = plain)
            THEN
                pieces := vidmine_data.split(plain, true);
            END IF;
        END IF;
        IF (SELECT count(*) FROM unnest(pieces) it WHERE length(it) > 1) > 1 THEN
            RETURN QUERY SELECT unnest(pieces);
        ELSE
            RETURN NEXT part;
        END IF;
    END LOOP;
END
$$;

-- The word itself if folding would lose it, as it would US, U.S. and C++; or else null.
CREATE OR REPLACE FUNCTION vidmine_data.unfolded(typed text) RETURNS text
LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE WHEN typed IN ('US', 'WHO', 'IT', 'U.S', 'U.S.') THEN replace(typed, '.', '')
                WHEN substr(typed, 2) IN ('++', '#') AND ascii(typed) | 32 BETWEEN 97 AND 122
                    THEN chr(ascii(typed) | 32) || substr(typed, 2) END
$$;

-- The pattern for a word or a phrase, in its joined, split and hyphenated forms.
CREATE OR REPLACE FUNCTION vidmine_data.forms(typed text, folded text) RETURNS text
LANGUAGE plpgsql STABLE AS $$
DECLARE
    runs constant text[] := vidmine_data.runs(folded);
    joined constant text := array_to_string(runs, '');
    other text[];
BEGIN
    IF vidmine_data.unfolded(typed) IS NOT NULL THEN
        RETURN format('%L:@', vidmine_data.unfolded(typed));
    ELSIF joined = '' THEN
        RETURN (SELECT string_agg(format('%L:@', it), ' & ') FROM string_to_table(typed, NULL) it
                WHERE ascii(it) BETWEEN 9728 AND 10175 OR ascii(it) BETWEEN 127744 AND 129791);
    END IF;
    IF cardinality(runs) > 1 THEN
        other := vidmine_data.runs(joined);
    ELSIF length(joined) BETWEEN 5 AND 40 AND NOT vidmine_data.is_unspaced(joined) THEN
        other := vidmine_data.split(joined, false);
    END IF;
    RETURN concat_ws(' | ', vidmine_data.pattern(runs),
                     CASE WHEN other <> runs THEN vidmine_data.pattern(other) END);
END
$$;

-- The terms of a query, in order. Nothing is a syntax error: an open quote runs to the end.
CREATE OR REPLACE FUNCTION vidmine_data.terms(query text) RETURNS vidmine_data.term[]
LANGUAGE plpgsql STABLE AS $$
DECLARE
    terms vidmine_data.term[] := '{}';
    term vidmine_data.term;
    clause int := 0;
    it record;
BEGIN
    FOR it IN
        SELECT m[1] = '-' AS negated, lower(m[2] COLLATE "C") AS filter, m[3] IS NOT NULL AS quoted,
               coalesce(m[3], m[4]) COLLATE "default" AS text,  -- That of the indexes.
               m = '{"",NULL,NULL,OR}' AS is_or,
               coalesce(lag(m) OVER () = '{"",NULL,NULL,OR}', false) AS after_or,
               coalesce(lead(m) OVER () = '{"",NULL,NULL,OR}', false) AS before_or
        FROM regexp_matches(
            translate(normalize(replace(query, '™', ' '), NFKC), '“”„', '"""') COLLATE "C",
            '(-?)(?:(channel|category):)?(?:"([^"]*)"?|([^\s"]+))', 'gi') m
    LOOP
        CONTINUE WHEN it.is_or;
        FOREACH term.typed IN ARRAY CASE
            WHEN it.negated OR it.quoted OR it.filter IS NOT NULL OR it.after_or OR it.before_or
            THEN ARRAY[it.text] ELSE ARRAY(SELECT vidmine_data.words_of(it.text)) END
        LOOP
            term.folded := trim(vidmine_data.fold(term.typed));
            term.pattern := CASE WHEN it.filter IS NULL
                THEN vidmine_data.forms(term.typed, term.folded)
                ELSE quote_literal(it.filter || '='
                    || left(array_to_string(vidmine_data.runs(term.folded), ''), 200)) END;
            CONTINUE WHEN term.pattern IS NULL;
            term.role := CASE
                WHEN it.negated THEN 'not'
                WHEN it.filter IS NOT NULL THEN 'filter'
                WHEN it.quoted THEN 'phrase'
                WHEN it.after_or OR it.before_or OR vidmine_data.unfolded(term.typed) IS NOT NULL
                    THEN 'word'
                WHEN vidmine_data.is_stop_word(term.folded) THEN 'stop'
                ELSE 'word' END;
            clause := clause + (NOT it.after_or AND term.role NOT IN ('not', 'filter'))::int;
            -- A video has one channel and one category, so two of them can only mean either.
            term.clause := CASE it.filter WHEN 'channel' THEN -1 WHEN 'category' THEN -2
                                ELSE clause END;
            terms := terms || term;
        END LOOP;
    END LOOP;
    RETURN terms;
END
$$;

-- A person's synonyms for some folded words.
CREATE OR REPLACE FUNCTION vidmine_data.synonyms_of(folded text) RETURNS text[]
LANGUAGE plpgsql STABLE AS $$
DECLARE
    wanted text;
BEGIN
    IF NOT EXISTS (SELECT FROM vidmine_data.synonyms) THEN
        RETURN NULL;
    END IF;
    wanted := vidmine_data.stem_key(folded);
    RETURN ARRAY(SELECT other.entry
                 FROM vidmine_data.synonyms own JOIN vidmine_data.synonyms other USING (group_id)
                 WHERE own.key = wanted AND other.key <> wanted ORDER BY other.key);
END
$$;

-- What may stand in for a term, or for it and its neighbours together: a synonym, or the one
-- keyword that they make, such as spiderman or silicon valley.
CREATE OR REPLACE FUNCTION vidmine_data.substitutes(terms vidmine_data.term[])
RETURNS TABLE (place int, typed text, folded text) LANGUAGE plpgsql STABLE AS $$
DECLARE
    words text;
    substitutes text[];
BEGIN
    FOR head IN 1 .. cardinality(terms) LOOP
        words := NULL;
        FOR tail IN head .. least(head + 4, cardinality(terms)) LOOP
            EXIT WHEN terms[tail].role = 'filter' OR tail > head AND (
                terms[tail].clause <> terms[tail - 1].clause + 1
                OR NOT ARRAY[terms[head].role, terms[tail].role] <@ '{word,stop}');
            words := concat_ws(' ', words, terms[tail].folded);
            substitutes := vidmine_data.synonyms_of(words);
            IF tail > head AND NOT vidmine_data.is_unspaced(words) THEN
                substitutes := substitutes || ARRAY(
                    SELECT DISTINCT s.folded FROM vidmine_data.spellings s
                    WHERE s.folded IN (words, replace(words, ' ', '')));
            END IF;
            CONTINUE WHEN coalesce(cardinality(substitutes), 0) = 0;
            RETURN QUERY SELECT i, it, trim(vidmine_data.fold(it))
                         FROM generate_series(head, tail) i, unnest(substitutes) it;
        END LOOP;
    END LOOP;
END
$$;
