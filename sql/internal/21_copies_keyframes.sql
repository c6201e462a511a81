-- The signatures that the pictures' lists are built from.
CREATE OR REPLACE VIEW vidmine_data.current_signatures AS
SELECT s.content_id, s.scheme, s.indexed, s.width, s.seconds, s.glocal, s.trace
FROM vidmine_data.signatures s
WHERE s.scheme = (SELECT scheme FROM vidmine_data.recipes WHERE medium = 'picture');

-- The inverted lists. A sentence has a row for each round of arrivals that added to its list.
CREATE OR REPLACE VIEW vidmine_data.inverted_lists AS
SELECT b.block, b.round, b.sentences[i] AS sentence,
       b.bounds[i + 1] - b.bounds[i] AS size,
       substring(b.postings, 16 * b.bounds[i] + 1, 16 * (b.bounds[i + 1] - b.bounds[i])) AS postings,
       b.recipe_id
FROM vidmine_data.list_blocks b, generate_subscripts(b.sentences, 1) i;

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
