-- From typed text to what the index holds of it, as `algorithms/search/lexemes.py` does for videos.

-- The scripts without spaces, for a regular expression's brackets.
CREATE OR REPLACE FUNCTION vidmine_data.unspaced() RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT '\u3007\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U0003ffff'
           '\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3041-\u30ff\uac00-\ud7a3'
$$;

CREATE OR REPLACE FUNCTION vidmine_data.is_unspaced(word text) RETURNS boolean
LANGUAGE sql IMMUTABLE AS $$
    SELECT word COLLATE "C" ~ ('^[' || vidmine_data.unspaced() || ']')
$$;

-- Fold text as `algorithms/keywords/letters.py` does. All but letters and digits become spaces.
CREATE OR REPLACE FUNCTION vidmine_data.fold(typed text) RETURNS text LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        SELECT coalesce(string_agg(
            CASE WHEN code BETWEEN 55296 AND 63743 OR code BETWEEN 65536 AND 131071 OR code > 262143
                     THEN ' '
                 ELSE coalesce((SELECT folded FROM vidmine_data.letters WHERE point = code), letter)
            END, ''), '')
        FROM string_to_table(normalize(replace(typed, '™', ' '), NFKC), NULL) letter,
             ascii(letter) code);
END
$$;

-- The runs of letters, of digits and of unspaced characters in folded text. The three traditional
-- characters are those that are simplified in some words only.
CREATE OR REPLACE FUNCTION vidmine_data.runs(folded text) RETURNS text[]
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN ARRAY(SELECT (regexp_matches(
        translate(folded, '瞭藉著', '了借着') COLLATE "C",
        '[' || vidmine_data.unspaced() || ']+|[0-9]+|[^\x01-\x60{-\x7f' || vidmine_data.unspaced()
            || ']+', 'g'))[1]);
END
$$;

-- By this a synonym, or a user's stop word, is known in any of its forms.
CREATE OR REPLACE FUNCTION vidmine_data.stem_key(folded text) RETURNS text
LANGUAGE sql IMMUTABLE AS $$
    SELECT string_agg(vidmine_data.stem(run), '') FROM unnest(vidmine_data.runs(folded)) run
$$;

-- A pattern is the text of a `tsquery`, in which @ stands for the weights that a match must have.
-- This one finds some runs in a row.
CREATE OR REPLACE FUNCTION vidmine_data.pattern(runs text[]) RETURNS text
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    run text;
    pattern text := '';
    gap text := '';
BEGIN
    FOREACH run IN ARRAY runs LOOP
        IF NOT vidmine_data.is_unspaced(run) THEN
            pattern := pattern || gap || format('%L:@', vidmine_data.stem(left(run, 64)));
            gap := ' <-> ';
        ELSIF length(run) = 1 THEN
            pattern := pattern || gap || format('%L:*@', run);
            gap := ' <-> ';
        ELSE
            FOR i IN 1 .. length(run) - 1 LOOP
                pattern := pattern || gap || format('%L:@', substr(run, i, 2));
                gap := ' <-> ';
            END LOOP;
            gap := ' <2> ';  -- The last character has a position too.
        END IF;
    END LOOP;
    RETURN nullif(pattern, '');
END
$$;

-- The query for a pattern in some fields: A title, B tags, C channel, D description and subtitles.
CREATE OR REPLACE FUNCTION vidmine_data.within(pattern text, weights text) RETURNS tsquery
LANGUAGE sql STABLE AS $$
    SELECT replace(pattern, '@', weights)::tsquery
$$;

CREATE OR REPLACE FUNCTION vidmine_data.is_stop_word(folded text) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN EXISTS (SELECT FROM vidmine_data.stop_words WHERE word = folded);
END
$$;

-- The likeliest way to write a run as words of the collection: spiderman as spider and man. With
-- `gaps`, a character may stand for itself. Null if there is no way but the run itself.
CREATE OR REPLACE FUNCTION vidmine_data.split(run text, gaps boolean) RETURNS text[]
LANGUAGE plpgsql STABLE AS $$
DECLARE
    -- For each beginning of the run: the least cost of its words, and those words.
    costs float8[] := array_fill('infinity'::float8, ARRAY[length(run)]);
    best text[];
    it record;
BEGIN
    costs[0] := 0;
    best[0] := '';
    FOR it IN
        SELECT first, last, piece, 20 - ln(coalesce(uses, 0.01)) AS cost
        FROM generate_series(1, length(run)) first,
             generate_series(first + (NOT gaps)::int,
                             least(first + CASE WHEN gaps THEN 7 ELSE 15 END, length(run))) last,
             substr(run, first, last - first + 1) piece,
             LATERAL (SELECT sum(uses)::float8 FROM vidmine_data.spellings
                      WHERE folded = piece) known (uses)
        -- A stop word may only link two others, as in lordoftherings.
        WHERE piece <> run AND (uses > 0 OR first = last OR (
            first > 1 AND last < length(run)
            AND (SELECT true FROM vidmine_data.stop_words WHERE word = piece)))
        ORDER BY last, first
    LOOP
        IF costs[it.first - 1] + it.cost < costs[it.last] THEN
            costs[it.last] := costs[it.first - 1] + it.cost;
            best[it.last] := best[it.first - 1] || ' ' || it.piece;
        END IF;
    END LOOP;
    RETURN string_to_array(ltrim(best[length(run)]), ' ');
END
$$;
