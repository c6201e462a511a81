-- The signatures that the pictures' lists are built from.
CREATE OR REPLACE VIEW vidmine_data.current_signatures AS
SELECT s.content_id, s.scheme, s.indexed, s.width, s.seconds, s.glocal, s.trace
FROM vidmine_data.signatures s
WHERE s.scheme = (SELECT scheme FROM vidmine_data.recipes WHERE medium = 'picture');

-- The number that some bytes of a string spell, lowest byte first. They start after `skipped`.
CREATE OR REPLACE FUNCTION vidmine_data.number_at(data bytea, skipped int, width int) RETURNS bigint
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN get_byte(data, skipped)::bigint
    | CASE WHEN width > 1 THEN get_byte(data, skipped + 1)::bigint << 8 ELSE 0 END
    | CASE WHEN width > 2 THEN get_byte(data, skipped + 2)::bigint << 16 ELSE 0 END
    | CASE WHEN width > 3 THEN get_byte(data, skipped + 3)::bigint << 24 ELSE 0 END
    | CASE WHEN width > 4 THEN get_byte(data, skipped + 4)::bigint << 32 ELSE 0 END
    | CASE WHEN width > 5 THEN get_byte(data, skipped + 5)::bigint << 40 ELSE 0 END
    | CASE WHEN width > 6 THEN get_byte(data, skipped + 6)::bigint << 48 ELSE 0 END
    | CASE WHEN width > 7 THEN get_byte(data, skipped + 7)::bigint << 56 ELSE 0 END;

-- The inverted lists, a row for each posting.
CREATE OR REPLACE VIEW vidmine_data.postings AS
SELECT b.block, b.recipe_id,
       vidmine_data.number_at(posting, 0, w.sentence) AS sentence,
       vidmine_data.number_at(posting, w.sentence, w.content) AS content_id,
       vidmine_data.number_at(posting, w.sentence + w.content, w.keyframe) AS keyframe
FROM vidmine_data.list_blocks b,
     LATERAL (SELECT get_byte(widths, 0), get_byte(widths, 1), get_byte(widths, 2),
                     get_byte(widths, 0) + get_byte(widths, 1) + get_byte(widths, 2)
                         + get_byte(widths, 3),
                     postings || ''  -- This reads a long value once, and not for each posting.
              OFFSET 0) w (sentence, content, keyframe, total, postings),
     LATERAL (SELECT substring(w.postings, generate_series(1, length(w.postings), w.total), w.total)
     ) p (posting);

-- What each partition has yet to join: its arrivals, and all of it in a new generation.
CREATE OR REPLACE VIEW vidmine_data.unjoined AS
SELECT scheme, partition, length(postings) AS bytes, leaving FROM vidmine_data.arrivals
UNION ALL
SELECT scheme, partition, 16 * postings, false
FROM vidmine_data.list_partitions p JOIN vidmine_data.recipes r USING (scheme)
WHERE p.generation < r.generation;

-- How far each scheme's indexed signatures have got.
CREATE OR REPLACE VIEW vidmine_data.mining_progress AS
SELECT scheme, medium, generation, joined,
       joined AND NOT EXISTS (SELECT FROM vidmine_data.candidates WHERE scheme = r.scheme) AS linked
FROM vidmine_data.recipes r, LATERAL (
    SELECT NOT EXISTS (SELECT FROM vidmine_data.unjoined WHERE scheme = r.scheme AND NOT leaving)
) AS progress (joined);

-- Links that a new recipe did not find again. One whose file cannot be decoded anew is not among
-- them: an unplugged drive loses nothing.
CREATE OR REPLACE VIEW vidmine_data.outdated_links AS
SELECT l.id
FROM vidmine_data.mining_progress r
-- OFFSET makes this a look-up by generation, which finds nothing at once when all are new.
CROSS JOIN LATERAL (SELECT * FROM vidmine_data.links
                    WHERE r.linked AND medium = r.medium AND generation < r.generation OFFSET 0) l
JOIN vidmine_data.signatures a ON (a.content_id, a.scheme) = (l.content_a, r.scheme) AND a.indexed
JOIN vidmine_data.signatures b ON (b.content_id, b.scheme) = (l.content_b, r.scheme) AND b.indexed;

-- A removed content's postings are found by the sentences of its signature, so keep that a while.
CREATE OR REPLACE FUNCTION vidmine_data.retire_signature() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    INSERT INTO vidmine_data.retired_signatures (scheme, content_id, width, seconds, glocal)
    VALUES (OLD.scheme, OLD.content_id, OLD.width, OLD.seconds, OLD.glocal);
    RETURN NULL;
END
$$;

CREATE OR REPLACE TRIGGER retire AFTER DELETE ON vidmine_data.signatures
FOR EACH ROW WHEN (OLD.indexed) EXECUTE FUNCTION vidmine_data.retire_signature();

CREATE OR REPLACE FUNCTION vidmine_data.set_bits(bits bytea) RETURNS int[]
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
RETURN ARRAY(SELECT i FROM generate_series(0, 8 * length(bits) - 1) i WHERE get_bit(bits, i) = 1);

-- A sentence of the paper scheme is a number whose digits, in base 512, are its words.
CREATE OR REPLACE FUNCTION vidmine_data.sentence_words(sentence bigint, words int) RETURNS int[]
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
RETURN ARRAY(SELECT ((sentence >> (9 * i)) & 511)::int FROM generate_series(words - 1, 0, -1) i);
