-- Spellings for a word that no video has.

-- LIKE patterns for the words one slip away: a letter too many, too few, wrong or swapped.
CREATE OR REPLACE FUNCTION vidmine_data.slips(word text) RETURNS SETOF text
LANGUAGE sql IMMUTABLE AS $$
    SELECT DISTINCT left(word, i) || ending
    FROM generate_series(0, length(word)) i, substr(word, i + 1) rest,
         unnest(ARRAY[substr(rest, 2), '_' || rest, '_' || substr(rest, 2),
                      reverse(left(rest, 2)) || substr(rest, 3)]) ending
$$;

-- The commonest spellings one slip away. If there is none, a long word may have two after its
-- first letter. Of two characters, one is too little to go by.
CREATE OR REPLACE FUNCTION vidmine_data.near_spellings(word text)
RETURNS TABLE (spelling text, videos int) LANGUAGE plpgsql STABLE AS $$
DECLARE
    patterns text[] := ARRAY(SELECT vidmine_data.slips(word));
BEGIN
    FOR slips IN 1 .. CASE WHEN length(word) NOT BETWEEN 3 AND 24 THEN 0
                           WHEN length(word) BETWEEN 7 AND 16 THEN 2 ELSE 1 END LOOP
        IF slips = 2 THEN
            patterns := ARRAY(SELECT DISTINCT vidmine_data.slips(it) FROM unnest(patterns) it);
        END IF;
        RETURN QUERY
        SELECT (array_agg(s.spelling ORDER BY s.uses DESC, s.spelling))[1], k.videos
        FROM (SELECT * FROM vidmine_data.spellings
              WHERE abs(length(folded) - length(word)) <= slips AND length(folded) > 2
                AND (slips = 1 OR ascii(folded) = ascii(word)) OFFSET 0) s
        JOIN vidmine_data.vocabulary k ON k.id = s.keyword_id
        WHERE s.folded LIKE ANY (patterns)
        GROUP BY k.id ORDER BY sum(s.uses) DESC, 1 LIMIT 3;
        EXIT WHEN FOUND;
    END LOOP;
END
$$;
