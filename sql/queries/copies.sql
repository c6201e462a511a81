-- name: recipe
-- What a medium's lists were built under.
SELECT medium, scheme, sentence_length, partitions, id, generation
FROM vidmine_data.recipes WHERE medium = %s;

-- name: join_again
-- Begin a generation. That makes every partition due, and its candidates will be found again.
WITH dropped AS (DELETE FROM vidmine_data.candidates WHERE scheme = %(scheme)s)
UPDATE vidmine_data.recipes SET generation = generation + 1 WHERE scheme = %(scheme)s;

-- name: unindex_signatures
-- This comes before drop_lists, to wait for any signature that is being removed.
UPDATE vidmine_data.signatures SET indexed = false WHERE indexed AND scheme = %(scheme)s;

-- name: drop_lists
-- Other sentences need other lists.
WITH retired AS (DELETE FROM vidmine_data.retired_signatures WHERE scheme = %(scheme)s),
     arrivals AS (DELETE FROM vidmine_data.arrivals WHERE scheme = %(scheme)s),
     candidates AS (DELETE FROM vidmine_data.candidates WHERE scheme = %(scheme)s),
     blocks AS (DELETE FROM vidmine_data.list_blocks WHERE recipe_id = %(id)s)
DELETE FROM vidmine_data.list_partitions WHERE scheme = %(scheme)s;

-- name: start_lists
-- Begin a medium's next generation, with empty lists.
WITH recipe AS (
    INSERT INTO vidmine_data.recipes AS r (medium, scheme, sentence_length, partitions, generation)
    VALUES (%(medium)s, %(scheme)s, %(sentence_length)s, %(partitions)s, 1)
    ON CONFLICT (medium) DO UPDATE
    SET (scheme, sentence_length, partitions, generation) =
        (excluded.scheme, excluded.sentence_length, excluded.partitions, r.generation + 1)
    RETURNING *)
INSERT INTO vidmine_data.list_partitions (scheme, partition, generation)
SELECT scheme, partition, generation FROM recipe, generate_series(0, partitions - 1) partition;

-- name: index_backlog
-- The bytes of signatures that wait to enter or leave the lists, in so many shares.
SELECT content_id %% %(shares)s, sum(length(glocal))
FROM (SELECT scheme, content_id, glocal FROM vidmine_data.signatures WHERE NOT indexed
      UNION ALL
      SELECT scheme, content_id, glocal FROM vidmine_data.retired_signatures) waiting
WHERE scheme = %(scheme)s
GROUP BY 1;

-- name: take_unindexed
-- Mark a batch of signatures as indexed, and return them. As an array, the batch is worked out once.
-- Statistics may say that none waits, and a join would then work it out again for each that does.
WITH next AS (
    SELECT content_id,
           sum(length(glocal) / greatest(width, 1))
               OVER (ORDER BY content_id ROWS UNBOUNDED PRECEDING EXCLUDE CURRENT ROW) AS before
    FROM (SELECT content_id, width, glocal FROM vidmine_data.signatures
          WHERE scheme = %(scheme)s AND NOT indexed AND content_id %% %(parts)s = %(part)s
          ORDER BY content_id LIMIT 300) waiting)
UPDATE vidmine_data.signatures s SET indexed = true
WHERE scheme = %(scheme)s AND NOT indexed
  AND content_id = ANY (ARRAY(SELECT content_id FROM next WHERE coalesce(before, 0) < %(keyframes)s))
RETURNING s.content_id, s.width, s.seconds, s.glocal;

-- name: take_retired
-- Forget a batch of removed contents' signatures, and return them.
WITH next AS (
    SELECT content_id,
           sum(length(glocal) / greatest(width, 1))
               OVER (ORDER BY content_id ROWS UNBOUNDED PRECEDING EXCLUDE CURRENT ROW) AS before
    FROM vidmine_data.retired_signatures
    WHERE scheme = %(scheme)s AND content_id %% %(parts)s = %(part)s)
DELETE FROM vidmine_data.retired_signatures s
WHERE scheme = %(scheme)s
  AND content_id = ANY (ARRAY(SELECT content_id FROM next WHERE coalesce(before, 0) < %(keyframes)s))
RETURNING s.content_id, s.width, s.seconds, s.glocal;

-- name: join_backlog
-- The bytes of postings that each partition has yet to join.
SELECT partition, sum(bytes) FROM vidmine_data.unjoined WHERE scheme = %(scheme)s
GROUP BY partition;

-- name: partition
-- The generation in which a partition was joined, and how it is laid out.
SELECT generation, depth, round, rows, postings FROM vidmine_data.list_partitions
WHERE scheme = %s AND partition = %s;

-- name: postings_held_and_waiting
-- What the lists hold, and about what the signatures that wait will add, at 30 a keyframe.
SELECT (SELECT coalesce(sum(postings), 0)::bigint FROM vidmine_data.list_partitions
        WHERE scheme = %(scheme)s),
       (SELECT coalesce(sum(length(glocal) / greatest(width, 1)), 0) * 30
        FROM vidmine_data.signatures WHERE scheme = %(scheme)s AND NOT indexed);

-- name: any_under_way
-- Whether postings or candidates are addressed to the present partitions.
SELECT EXISTS (SELECT FROM vidmine_data.arrivals WHERE scheme = %(scheme)s)
    OR EXISTS (SELECT FROM vidmine_data.candidates WHERE scheme = %(scheme)s);

-- name: split_partitions
-- Cut each partition into 2 ^ doublings. Its blocks stay as they are, and its counts are shared out.
WITH recipe AS (
    UPDATE vidmine_data.recipes SET partitions = partitions << %(doublings)s
    WHERE scheme = %(scheme)s)
INSERT INTO vidmine_data.list_partitions (scheme, partition, generation, depth, round, rows, postings)
SELECT scheme, (partition::int << %(doublings)s) + share, generation, depth - %(doublings)s, round,
       (rows + share) >> %(doublings)s, (postings + share) >> %(doublings)s
FROM vidmine_data.list_partitions, generate_series(0, (1 << %(doublings)s) - 1) share
WHERE scheme = %(scheme)s
ON CONFLICT (scheme, partition) DO UPDATE
SET (generation, depth, round, rows, postings) =
    (excluded.generation, excluded.depth, excluded.round, excluded.rows, excluded.postings);

-- name: save_partition
-- Mark a partition as joined.
UPDATE vidmine_data.list_partitions
SET (generation, depth, round, rows, postings) = (%s, %s, %s, %s, %s)
WHERE scheme = %s AND partition = %s;

-- name: take_arrivals
-- Remove a partition's oldest arrivals, up to about so many bytes, and return them.
WITH next AS (
    SELECT id, sum(length(postings)) OVER (ORDER BY id) - length(postings) AS before
    FROM vidmine_data.arrivals WHERE scheme = %(scheme)s AND partition = %(partition)s)
DELETE FROM vidmine_data.arrivals
WHERE scheme = %(scheme)s AND partition = %(partition)s
  AND id = ANY (ARRAY(SELECT id FROM next WHERE before < %(bytes)s))
RETURNING leaving, widths, postings;

-- name: plan_for_blocks
-- Reach blocks only through their index. The table grows within the transaction that queries it,
-- so statistics cannot guide the planner. Only a bitmap scan asks the disk for many pages at once,
-- on the systems that allow it. That makes lists which are not in memory five times as fast to read.
SELECT set_config('effective_io_concurrency', '128', true)
WHERE current_setting('effective_io_concurrency') <> '0';
SET LOCAL enable_indexscan = off;
SET LOCAL enable_seqscan = off;
SET LOCAL enable_hashjoin = off;
SET LOCAL enable_mergejoin = off;
SET LOCAL enable_memoize = off;
SET LOCAL enable_sort = off;
SET LOCAL max_parallel_workers_per_gather = 0;
SET LOCAL work_mem = '64MB';

-- name: self_join
-- Each block that this round added to meets all its rows, the new one included, and so each new
-- list meets every list of its sentence. Returns whether postings are earlier ones, them, and the
-- rows that they lie in, where the pieces of a long one count once.
SELECT round < %(round)s, widths, string_agg(postings, ''),
       count(*) FILTER (WHERE round %% %(pieces)s = 0)
FROM vidmine_data.list_blocks
-- As an array, the join's keys are all known before the one scan that fetches their rows.
WHERE recipe_id = %(recipe)s AND block = ANY (ARRAY(
    SELECT block FROM vidmine_data.list_blocks
    WHERE block = ANY (%(blocks)s::int[]) AND (recipe_id, round) = (%(recipe)s, %(round)s)))
GROUP BY 1, 2;

-- name: take_blocks
-- Remove the earlier rounds of some blocks, and return their postings.
DELETE FROM vidmine_data.list_blocks
WHERE block = ANY (%(blocks)s::int[]) AND recipe_id = %(recipe)s AND round < %(round)s
RETURNING widths, postings;

-- name: take_range
-- The same for a range of blocks.
WITH taken AS (
    DELETE FROM vidmine_data.list_blocks
    WHERE block BETWEEN %(first)s AND %(last)s AND recipe_id = %(recipe)s AND round < %(round)s
    RETURNING widths, postings)
SELECT widths, string_agg(postings, '') FROM taken GROUP BY widths;

-- name: precedence
-- What ranks contents, packed: id, detail and the start of the digest, four bytes each.
SELECT string_agg(int4send(id) || float4send(detail) || substring(digest || int4send(0), 1, 4), '')
FROM vidmine_data.contents
WHERE id = ANY (%s::int[]);

-- name: signature_sizes
-- The bytes that fetching each signature takes.
SELECT content_id, length(glocal) + length(trace)
FROM vidmine_data.signatures
WHERE scheme = %s AND content_id = ANY (%b::int[]);

-- name: signatures
-- Signatures, each with the length of its video. Skimmed pictures are left out: they cannot link.
SELECT c.id, c.seconds, s.width, s.seconds, s.glocal, CASE WHEN %s THEN s.trace ELSE '' END
FROM vidmine_data.signatures s
JOIN vidmine_data.contents c ON c.id = s.content_id
    AND (NOT c.skimmed OR s.scheme IN (SELECT scheme FROM vidmine_data.recipes WHERE medium = 'sound'))
WHERE s.scheme = %s AND s.content_id = ANY (%b::int[]);

-- name: keyframe_rows
-- Single keyframes, in the order asked. The columns are stored uncompressed, so little is read.
SELECT substring(s.glocal, keyframe * s.width + 1, s.width), substring(s.trace, 1, %s)
FROM unnest(%s::int[], %s::int[]) WITH ORDINALITY AS k (id, keyframe, place)
LEFT JOIN vidmine_data.signatures s ON s.content_id = k.id AND s.scheme = %s
ORDER BY place;

-- name: link_backlog
-- The bytes of candidates in each shard, once take_candidates would hand them over.
SELECT shard, sum(length(pairs)) FROM vidmine_data.candidates
WHERE scheme = %(scheme)s
  AND (SELECT joined FROM vidmine_data.mining_progress WHERE scheme = %(scheme)s)
GROUP BY shard;

-- name: take_candidates
-- Remove and return some shards' candidates. A pair's come from every partition, so while any
-- partition is behind there are none to take.
DELETE FROM vidmine_data.candidates
WHERE scheme = %(scheme)s AND shard = ANY (%(shards)s)
  AND (SELECT joined FROM vidmine_data.mining_progress WHERE scheme = %(scheme)s)
RETURNING pairs;

-- name: linked_spans
-- The links that some contents have to better ones, with their own first and last keyframes.
SELECT l.content_a, l.content_b, k.keyframes_b[1], k.keyframes_b[cardinality(k.keyframes_b)]
FROM vidmine_data.links l
JOIN vidmine_data.keyframe_pairs k ON k.link_id = l.id
WHERE l.content_b = ANY (%s::int[]) AND l.medium = %s AND l.generation = %s;

-- name: hold_contents
-- Keep contents from being removed while their links are stored, and say which are still there.
SELECT id FROM vidmine_data.contents WHERE id = ANY (%b::int[]) ORDER BY id FOR KEY SHARE;

-- name: delete_links
-- Make way for the new links of some pairs, and return what those may take over.
DELETE FROM vidmine_data.links l
USING unnest(%b::int[], %b::int[]) AS pair (a, b)
WHERE (l.content_a, l.content_b) = (pair.a, pair.b) AND l.medium = %s
RETURNING id, found_at, content_a, start_a, end_a, content_b, start_b, end_b;

-- name: new_link_ids
-- Ids and dates for so many links, taken ahead so that their keyframe pairs can be copied in too.
SELECT nextval('vidmine_data.links_id_seq'), now() FROM generate_series(1, %s);

-- name: sweep_due
-- The one part, if mining under a new recipe has finished without finding some link again.
SELECT ARRAY(SELECT 'all' FROM vidmine_data.outdated_links LIMIT 1);

-- name: sweep_links
-- Remove such links.
DELETE FROM vidmine_data.links WHERE id IN (SELECT id FROM vidmine_data.outdated_links);

-- name: files
-- Those of a list of videos that have been read, in the list's order.
SELECT v.id, v.content_id, v.path, c.seconds, v.channel
FROM unnest(%b::int[]) WITH ORDINALITY AS listed (id, place)
JOIN vidmine_data.videos v USING (id)
JOIN vidmine_data.contents c ON c.id = v.content_id
ORDER BY listed.place;

-- name: judged_different
-- The pairs among some contents that a person has told apart, both ways round.
SELECT a, b
FROM vidmine_data.verdicts, LATERAL (VALUES (content_a, content_b), (content_b, content_a)) p (a, b)
WHERE NOT same AND ARRAY[a, b] <@ %b::int[];

-- name: depths
-- How finely each partition is cut into blocks.
SELECT array_agg(depth ORDER BY partition) FROM vidmine_data.list_partitions WHERE scheme = %s;

-- name: look_up
-- The postings of some blocks.
SELECT widths, string_agg(postings, '') FROM vidmine_data.list_blocks
WHERE block = ANY (%s::int[]) AND recipe_id = %s
GROUP BY widths;

-- name: file_stamps
-- Where a content's files are, and what shows that they have not changed.
SELECT location, size, modified_ns FROM vidmine_data.videos
WHERE content_id = %s AND status = 'ready' AND location IS NOT NULL
ORDER BY id;

-- name: matched_videos
-- The videos of the contents that a file matched, and those with its very bytes. If its bytes are
-- known, the verdicts on them hold.
WITH own AS (SELECT id FROM vidmine_data.contents WHERE digest = %(digest)s)
SELECT v.id, v.path, v.content_id, v.content_id IN (SELECT id FROM own)
FROM vidmine_data.videos v
WHERE v.content_id = ANY (%(contents)b::int[] || ARRAY(SELECT id FROM own))
  AND NOT EXISTS (
      SELECT FROM own, vidmine_data.verdicts d
      WHERE (d.content_a, d.content_b) = (least(own.id, v.content_id), greatest(own.id, v.content_id))
        AND own.id <> v.content_id AND NOT d.same);

-- name: videos_against
-- The videos that lie in a folder or are of a channel, each with its content or else 0.
SELECT id, coalesce(content_id, 0) FROM vidmine_data.videos
WHERE starts_with(path, %(folder)s) OR lower(channel) = lower(%(channel)s);

-- name: unmatchable
-- How many videos were read, and yet are not in the pictures' lists.
SELECT count(*) FROM vidmine_data.videos v
WHERE content_id IS NOT NULL AND NOT EXISTS (
    SELECT FROM vidmine_data.current_signatures s WHERE s.content_id = v.content_id AND s.indexed);
