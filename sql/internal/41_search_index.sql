-- What keeps the search index: the triggers that say what is due, and helpers of its stages.

-- A change of title, tags, channel or date has the video's words read again.
CALL vidmine_data.mark_after('{INSERT}', 'video_words', 'search', 'SELECT video_id FROM changed');
CALL vidmine_data.mark_after('{UPDATE}', 'videos', 'search', $$
    SELECT id FROM former o JOIN changed n USING (id)
    WHERE (o.description, o.category) IS DISTINCT FROM (n.description, n.category) $$);
CALL vidmine_data.mark_after('{INSERT,DELETE}', 'subtitles', 'search',
    'SELECT DISTINCT video_id FROM changed');
CALL vidmine_data.mark_after('{INSERT}', 'vocabulary', 'glosses', 'SELECT id FROM changed');

-- The lines and sentences of a description. Equal ones on one channel have equal digests.
CREATE OR REPLACE FUNCTION vidmine_data.sentences(description text, channel text)
RETURNS TABLE (sentence text, digest bigint) LANGUAGE sql IMMUTABLE AS $$
    SELECT trim(it), hashtextextended(trim(it), hashtextextended(channel, 0))
    -- Some exports write a line break as a backslash and an n.
    FROM regexp_split_to_table(description COLLATE "C", '\n|\\n|[.!?] |[。！？]') it
    WHERE trim(it) <> ''
$$;

-- New entries of a GIN index wait in a list that every query reads. Only its owner may merge them.
CREATE OR REPLACE FUNCTION vidmine_data.tidy_search_index() RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT gin_clean_pending_list('vidmine_data.search_texts_lexemes_idx'),
           gin_clean_pending_list('vidmine_data.search_lines_lexemes_idx')
$$;

-- The heaviest postings of a keyword in a range of windows: about `most_held` videos that have it
-- themselves, and `most_added` that were given it. The range's two ends are read in full, because
-- only a part of them may be wanted.
CREATE OR REPLACE FUNCTION vidmine_data.postings(
    keyword int, first_window int, last_window int, most_held int, most_added int
) RETURNS TABLE (video_id int, weight real, time_window int) LANGUAGE sql STABLE AS $$
    SELECT unnest(b.video_ids), unnest(b.weights), b.time_window
    -- The blocks are put in order without their arrays, which are large.
    FROM (SELECT address, held, at_end, sum(videos) OVER (
                     PARTITION BY held, at_end ORDER BY best DESC, time_window DESC, block
                 ) - videos AS before
          FROM (SELECT ctid AS address, time_window, block, weights[1] AS best,
                       weights[1] > 1 AS held, cardinality(weights) AS videos,
                       time_window IN (first_window, last_window) AS at_end
                FROM vidmine_data.posting_blocks
                WHERE keyword_id = keyword AND time_window BETWEEN first_window AND last_window
                OFFSET 0) blocks) ordered,
         LATERAL (SELECT * FROM vidmine_data.posting_blocks WHERE ctid = address OFFSET 0) b
    WHERE at_end OR before < CASE WHEN held THEN most_held ELSE most_added END
$$;
