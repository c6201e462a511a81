"""Postings packed narrowly, in blocks that keep their numbers when a partition is split."""

from vidmine_db.db.migrate import run_script

revision = "0024"
down_revision = "0023"

SCRIPT = r"""
-- Analysts' views may depend on this one, so it stays. sql/public gives it its rows again.
DO $$ BEGIN
    IF to_regclass('vidmine.buckets') IS NOT NULL THEN
        CREATE OR REPLACE VIEW vidmine.buckets AS
        SELECT 0::bigint AS sentence, NULL::int[] AS words, 0::bigint AS size WHERE false;
    END IF;
END $$;
DROP VIEW IF EXISTS vidmine_data.inverted_lists;

CREATE FUNCTION vidmine_data.with_sentences(sentences bigint[], bounds int[], postings bytea)
RETURNS bytea LANGUAGE sql AS $$
    SELECT coalesce(string_agg(little_endian || substring(postings, 16 * place + 1, 16), ''), '')
    FROM unnest(sentences, trim_array(bounds, 1), bounds[2:]) list (sentence, start, stop),
         LATERAL (SELECT string_agg(substring(int8send(sentence), i, 1), '')
                  FROM generate_series(8, 1, -1) i) bytes (little_endian),
         generate_series(start, stop - 1) place
$$;

-- A block was numbered within its partition, one of 32, and is now numbered by where it starts.
CREATE FUNCTION vidmine_data.block_start(block int, recipe int) RETURNS int LANGUAGE sql AS $$
    SELECT (block >> 26 << 26) + (block % (1 << 26) << 26 - p.depth)
    FROM vidmine_data.list_partitions p JOIN vidmine_data.recipes r USING (scheme)
    WHERE r.id = recipe AND p.partition = block >> 26
$$;

ALTER TABLE vidmine_data.list_blocks
    ALTER block TYPE int USING vidmine_data.block_start(block, recipe_id),
    ALTER postings TYPE bytea USING vidmine_data.with_sentences(sentences, bounds, postings),
    ALTER postings SET STORAGE EXTERNAL;
ALTER TABLE vidmine_data.list_blocks
    DROP sentences, DROP bounds, ADD widths bytea NOT NULL DEFAULT '\x08040408';
ALTER TABLE vidmine_data.list_blocks ALTER widths DROP DEFAULT;
ALTER TABLE vidmine_data.arrivals ADD widths bytea NOT NULL DEFAULT '\x08040408';
ALTER TABLE vidmine_data.arrivals ALTER widths DROP DEFAULT;
ALTER TABLE vidmine_data.signatures SET (toast_tuple_target = 256);
DROP FUNCTION vidmine_data.with_sentences, vidmine_data.block_start;

-- Candidates are now packed too. Any that were waiting are found by joining the lists again.
WITH dropped AS (DELETE FROM vidmine_data.candidates RETURNING scheme)
UPDATE vidmine_data.list_partitions SET generation = generation - 1
WHERE scheme IN (SELECT scheme FROM dropped);
"""


def upgrade() -> None:
    run_script(SCRIPT)
