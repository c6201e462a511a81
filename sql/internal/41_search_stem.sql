-- The Snowball English stemmer, by the rules of PyStemmer 3.1, which stems the stored texts.
-- PostgreSQL's own has other rules, and they differ from one version of the server to the next.

-- Replace the longest of some endings, if it starts after `region` letters. Each rule is an ending,
-- a slash and what it becomes; after another slash come the letters of which one must precede it.
CREATE OR REPLACE FUNCTION vidmine_data.replace_ending(word text, region int, rules text[])
RETURNS text LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    rule text;
    rest text;
BEGIN
    FOREACH rule IN ARRAY rules LOOP
        CONTINUE WHEN word NOT LIKE '%' || split_part(rule, '/', 1);
        rest := left(word, 1 - strpos(rule, '/'));
        RETURN CASE WHEN length(rest) >= region AND (
                        split_part(rule, '/', 3) = ''
                        OR strpos(split_part(rule, '/', 3), right(rest, 1)) > 0)
                    THEN rest || split_part(rule, '/', 2) ELSE word END;
    END LOOP;
    RETURN word;
END
$$;

-- Whether a word ends in a short syllable, as hop does and hoop does not.
CREATE OR REPLACE FUNCTION vidmine_data.ends_short(word text) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT word COLLATE "C" ~ '(^[aeiouy][^aeiouy]|[^aeiouy][aeiouy][^aeiouywxY]|past)$'
$$;

-- Take off -ed and -ing, and mend what is left: hoping is hope, and hopping is hop.
CREATE OR REPLACE FUNCTION vidmine_data.without_tense(word text, r1 int) RETURNS text
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    rest text := vidmine_data.replace_ending(word, 0, '{ingly/,edly/,ing/,ed/}');
BEGIN
    RETURN CASE
        WHEN rest = word OR translate(rest, 'aeiouy', '') = rest THEN word
        WHEN word IN ('proceed', 'exceed', 'succeed', 'proceedly', 'exceedly', 'succeedly',
                      'inning', 'outing', 'canning', 'herring', 'earring', 'evening') THEN word
        WHEN word LIKE '%eed' OR word LIKE '%eedly'
            THEN vidmine_data.replace_ending(word, r1, '{eedly/ee,eed/ee}')
        WHEN word LIKE '_ying' THEN left(word, 1) || 'ie'
        WHEN right(rest, 2) IN ('at', 'bl', 'iz') THEN rest || 'e'
        WHEN right(rest, 2) IN ('bb', 'dd', 'ff', 'gg', 'mm', 'nn', 'pp', 'rr', 'tt')
            THEN CASE WHEN left(rest, -2) IN ('a', 'e', 'o') THEN rest ELSE left(rest, -1) END
        WHEN length(rest) = r1 AND vidmine_data.ends_short(rest) THEN rest || 'e'
        ELSE rest END;
END
$$;

-- The stem of a folded word. Anything but a to z stays whole.
CREATE OR REPLACE FUNCTION vidmine_data.stem(folded text) RETURNS text
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    irregular constant jsonb := '{
        "skis": "ski", "skies": "sky", "idly": "idl", "gently": "gentl", "ugly": "ugli",
        "early": "earli", "only": "onli", "singly": "singl", "sky": "sky", "news": "news",
        "howe": "howe", "atlas": "atlas", "cosmos": "cosmos", "bias": "bias", "andes": "andes"}';
    word text COLLATE "C" := folded;
    -- An ending goes only if it lies beyond the first syllable, or for some beyond the second.
    r1 int;
    r2 int;
BEGIN
    IF length(word) < 3 OR ltrim(word, 'abcdefghijklmnopqrstuvwxyz') <> '' OR irregular ? word THEN
        RETURN coalesce(irregular ->> word, word);
    END IF;
    -- Y is a y that is a consonant.
    word := regexp_replace(word, '(^|[aeiouy])y', '\1Y', 'g');
    r1 := length(coalesce(
        substring(word FROM '^(?:arsen|commun|emerg|gener|inter|later|organ|past|univers)'),
        substring(word FROM '^[^aeiouy]*[aeiouy]+[^aeiouy]'), word));
    r2 := r1 + length(coalesce(
        substring(substr(word, r1 + 1) FROM '^[^aeiouy]*[aeiouy]+[^aeiouy]'), word));

    word := CASE
        WHEN right(word, 3) IN ('ies', 'ied')
            THEN left(word, CASE WHEN length(word) > 4 THEN -2 ELSE -1 END)
        WHEN word LIKE '%sses' THEN left(word, -2)
        WHEN word ~ '[aeiouy].*[^us]s$' THEN left(word, -1)
        ELSE word END;
    word := vidmine_data.without_tense(word, r1);
    word := regexp_replace(word, '(.[^aeiouy])[yY]$', '\1i');
    word := vidmine_data.replace_ending(word, r1, '{
        ization/ize, ational/ate, fulness/ful, ousness/ous, iveness/ive, tional/tion, biliti/ble,
        lessli/less, entli/ent, ation/ate, alism/al, aliti/al, ousli/ous, iviti/ive, fulli/ful,
        ogist/og, enci/ence, anci/ance, abli/able, izer/ize, ator/ate, alli/al, bli/ble, ogi/og/l,
        li//cdeghkmnrt}');
    word := vidmine_data.replace_ending(
        word, CASE WHEN word LIKE '%ative' THEN r2 ELSE r1 END,
        '{ational/ate, tional/tion, alize/al, icate/ic, iciti/ic, ative/, ical/ic, ness/, ful/}');
    word := vidmine_data.replace_ending(word, r2, '{
        ement/, ance/, ence/, able/, ible/, ment/, ant/, ent/, ism/, ate/, iti/, ous/, ive/, ize/,
        ion//st, al/, er/, ic/}');
    word := vidmine_data.replace_ending(
        word, CASE WHEN word LIKE '%e' AND NOT vidmine_data.ends_short(left(word, -1))
                   THEN r1 ELSE r2 END, '{e/, l//l}');
    RETURN replace(word, 'Y', 'y');
END
$$;
