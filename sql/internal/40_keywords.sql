-- What keywords are made from, and the triggers that tell the text stages what is due.

-- The kinds of text and of edge, numbered from 1 without gaps. A weight multiplies the count of a
-- text's words, or an edge's similarity. A keyword's stored origin is one of these numbers.
CREATE OR REPLACE VIEW vidmine_data.kinds (id, of, name, weight) AS
VALUES (1, 'text', 'title', 1::real), (2, 'text', 'tag', 1),
       (3, 'edge', 'copy', 1), (4, 'edge', 'neighbour', 1), (5, 'text', 'person', 1);

-- Each video's texts of each kind. A change to one must mark the video for `words`, as below.
CREATE OR REPLACE VIEW vidmine_data.texts (video_id, kind, texts) AS
SELECT id, 1, ARRAY[title] FROM vidmine_data.videos
UNION ALL SELECT id, 2, tags FROM vidmine_data.videos
UNION ALL SELECT video_id, 5, array_agg(keyword ORDER BY stem) FROM vidmine_data.keyword_verdicts
          WHERE accepted AND tags = '{}' GROUP BY video_id;

-- The keywords that the miner would show: words of the texts and of copies, and additions.
CREATE OR REPLACE VIEW vidmine_data.mined_keywords AS
SELECT w.video_id, k.stem, k.keyword, k.kind, e.origin,
       CASE WHEN e.original > 0 THEN (e.original + e.propagated) / 2::real ELSE e.propagated END
           AS weight,
       CASE WHEN e.original > 0 THEN 1::real
            WHEN e.origin = 3 THEN (SELECT max(share) FROM vidmine_data.copy_edges c
                                    WHERE c.video_id = w.video_id) END AS confidence
FROM vidmine_data.keyword_weights w
CROSS JOIN unnest(w.origins, w.keyword_ids[:cardinality(w.origins)],
                  w.original, w.propagated[:cardinality(w.origins)])
    AS e (origin, keyword_id, original, propagated)
JOIN vidmine_data.vocabulary k ON k.id = e.keyword_id
WHERE e.origin > 0 AND e.origin <> 5
UNION ALL
SELECT a.video_id, a.stem, coalesce(k.keyword, a.keyword), k.kind, 4,
       (SELECT max(w.propagated[array_position(w.keyword_ids, id)])
        FROM vidmine_data.keyword_weights w, unnest(a.keyword_ids) id
        WHERE w.video_id = a.video_id),
       a.confidence
FROM vidmine_data.additions a LEFT JOIN vidmine_data.vocabulary k USING (stem);

-- The tags that are noise. A person outranks the miner.
CREATE OR REPLACE VIEW vidmine_data.noise AS
SELECT video_id, place, tag, score, false AS by_person FROM vidmine_data.noisy_tags n
WHERE NOT EXISTS (SELECT FROM vidmine_data.keyword_verdicts j
                  WHERE j.video_id = n.video_id AND n.tag = ANY(j.tags))
UNION ALL
SELECT j.video_id, t.place::int, t.tag, 1000, true
FROM vidmine_data.keyword_verdicts j JOIN vidmine_data.videos v ON v.id = j.video_id,
     unnest(v.tags) WITH ORDINALITY AS t (tag, place)
WHERE NOT j.accepted AND t.tag = ANY(j.tags);

CALL vidmine_data.mark_after('{INSERT}', 'videos', 'words', 'SELECT id FROM changed');
CALL vidmine_data.mark_after('{UPDATE}', 'videos', 'words', $$
    SELECT id FROM former o JOIN changed n USING (id)
    WHERE (o.title, o.tags, o.channel, o.published_at)
          IS DISTINCT FROM (n.title, n.tags, n.channel, n.published_at) $$);
CALL vidmine_data.mark_after('{UPDATE}', 'videos', 'noise', $$
    SELECT DISTINCT time_window
    FROM former o JOIN changed n USING (id) JOIN vidmine_data.video_words ON video_id = id
    WHERE o.description IS DISTINCT FROM n.description $$);
CALL vidmine_data.mark_after('{INSERT,DELETE}', 'videos', 'lexicon',
    'SELECT DISTINCT vidmine_data.time_window(published_at, id) FROM changed');
CALL vidmine_data.mark_after('{UPDATE}', 'videos', 'lexicon', $$
    SELECT DISTINCT vidmine_data.time_window(n.published_at, id)
    FROM former o JOIN changed n USING (id)
    WHERE (o.title, o.tags, o.channel) IS DISTINCT FROM (n.title, n.tags, n.channel) $$);
CALL vidmine_data.mark_after('{INSERT,UPDATE,DELETE}', 'copy_edges', 'noise',
    'SELECT DISTINCT time_window FROM changed JOIN vidmine_data.video_words USING (video_id)');

-- The marks whose items are time windows. Inserting here makes a mark.
CREATE OR REPLACE VIEW vidmine_data.due_windows AS
SELECT item AS time_window, stage AS step
FROM vidmine_data.due_marks WHERE stage IN ('noise', 'neighbours', 'propagation');

-- Thirty days to a window. Undated videos go by id, in windows numbered beyond any date.
CREATE OR REPLACE FUNCTION vidmine_data.time_window(published_at timestamptz, video_id int)
RETURNS int LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT coalesce(floor(date_part('epoch', published_at) / (30 * 86400))::int,
                    10000000 + video_id / 16384)
$$;

-- Show each of these keywords by its commonest spelling.
CREATE OR REPLACE FUNCTION vidmine_data.name_keywords(ids int[]) RETURNS void
LANGUAGE plpgsql SET plan_cache_mode = force_custom_plan AS $$
BEGIN
    UPDATE vidmine_data.vocabulary k SET keyword = s.spelling
    FROM (SELECT DISTINCT ON (keyword_id) keyword_id, spelling
          FROM vidmine_data.spellings WHERE keyword_id = ANY(ids)
          ORDER BY keyword_id, uses DESC, spelling COLLATE "C") s
    WHERE k.id = s.keyword_id AND k.keyword <> s.spelling;
END
$$;

-- These windows and those within reach; or all, in a collection so small that they cost seconds.
CREATE OR REPLACE FUNCTION vidmine_data.windows_near(numbers int[]) RETURNS SETOF int
LANGUAGE sql STABLE AS $$
    SELECT number
    FROM vidmine_data.time_windows,
         coalesce((SELECT ceil(nullif(value, 'auto')::numeric / 30)::int
                   FROM vidmine_data.adopted_settings WHERE name = 'text.neighbour_days'), 1) reach
    WHERE (SELECT sum(videos) FROM vidmine_data.time_windows) <= 10000 OR number = ANY(numbers)
       OR EXISTS (SELECT FROM unnest(numbers) n WHERE abs(n - number) <= reach AND n < 10000000)
$$;

-- The windows that took words from some videos whatever the dates, each with its first step to do
-- again: those of their copies, and of their neighbours where one of the two is undated. `numbers`
-- are the videos' own windows.
CREATE OR REPLACE FUNCTION vidmine_data.windows_that_took_from(ids int[], numbers int[])
RETURNS TABLE (number int, step text) LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan AS $$
DECLARE
    any_undated boolean := 10000000 <= ANY(numbers);
BEGIN
    RETURN QUERY
    SELECT w.time_window, 'noise'
    FROM vidmine_data.video_words w JOIN vidmine_data.copy_edges e USING (video_id)
    WHERE e.source_id IN (SELECT unnest(ids))
    UNION
    SELECT t.number, 'neighbours' FROM vidmine_data.time_windows t
    WHERE (any_undated OR t.number >= 10000000)
      AND t.number NOT IN (SELECT time_window FROM vidmine_data.due_windows d WHERE d.step = 'noise')
      AND EXISTS (SELECT FROM vidmine_data.video_words w
                  JOIN vidmine_data.neighbours n USING (video_id)
                  WHERE w.time_window = t.number
                    AND EXISTS (SELECT FROM unnest(n.neighbour_ids) id
                                WHERE (id IN (SELECT unnest(ids))) IS TRUE));
END
$$;

-- The first stage whose result a verdict changes, when it is given or undone. Null if none.
CREATE OR REPLACE FUNCTION vidmine_data.first_step_after(video int, its_stem text, accepted boolean,
                                                         tags text[]) RETURNS text
LANGUAGE sql STABLE AS $$
    SELECT CASE
        -- The word is one more text of the video.
        WHEN accepted AND tags = '{}' THEN 'words'
        WHEN accepted THEN (SELECT 'neighbours' FROM vidmine_data.noisy_tags
                            WHERE video_id = video AND tag = ANY(tags) LIMIT 1)
        WHEN tags <> '{}' OR EXISTS (
            SELECT FROM vidmine_data.video_words w
            JOIN vidmine_data.spellings s ON s.id = ANY(w.spelling_ids)
            JOIN vidmine_data.vocabulary k ON k.id = s.keyword_id
            WHERE w.video_id = video AND k.stem = its_stem) THEN 'neighbours'
        -- The word came from other videos, and a rejection keeps it from this one alone.
        ELSE 'propagation' END
$$;

CALL vidmine_data.mark_after('{INSERT,DELETE}', 'keyword_verdicts', 'words', $$
    SELECT video_id FROM changed
    WHERE vidmine_data.first_step_after(video_id, stem, accepted, tags) = 'words' $$);
CALL vidmine_data.mark_after('{INSERT,DELETE}', 'keyword_verdicts', 'neighbours', $$
    SELECT number
    FROM (SELECT array_agg(video_id), array_agg(DISTINCT time_window)
          FROM changed JOIN vidmine_data.video_words USING (video_id)
          WHERE vidmine_data.first_step_after(video_id, stem, accepted, tags) = 'neighbours'
          HAVING count(*) > 0) judged (ids, numbers),
         LATERAL (SELECT number FROM vidmine_data.windows_that_took_from(ids, numbers)
                  UNION SELECT vidmine_data.windows_near(numbers)) near $$);
CALL vidmine_data.mark_after('{INSERT,DELETE}', 'keyword_verdicts', 'propagation', $$
    SELECT DISTINCT time_window FROM changed JOIN vidmine_data.video_words USING (video_id)
    WHERE vidmine_data.first_step_after(video_id, stem, accepted, tags) = 'propagation' $$);

-- Videos have come to or left these windows, so those near them are due. So is any window whose
-- word frequencies are out of date: the collection has since changed by a quarter, which keeps the
-- total work linear.
CREATE OR REPLACE FUNCTION vidmine_data.resize_windows(numbers int[], changes int[]) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    total int;
BEGIN
    INSERT INTO vidmine_data.time_windows AS w (number, videos, collection_size)
    SELECT number, change, 0 FROM unnest(numbers, changes) AS c (number, change)
    ON CONFLICT (number) DO UPDATE SET videos = w.videos + excluded.videos;
    total := (SELECT sum(videos) FROM vidmine_data.time_windows);

    WITH due AS (
        UPDATE vidmine_data.time_windows w SET collection_size = total
        WHERE abs(total - collection_size) > collection_size / 4
           OR number IN (SELECT vidmine_data.windows_near(numbers))
        RETURNING number
    )
    INSERT INTO vidmine_data.due_windows (time_window, step) SELECT number, 'noise' FROM due;

    UPDATE vidmine_data.time_windows SET collection_size = total
    WHERE collection_size <> total
      AND number IN (SELECT time_window FROM vidmine_data.due_windows WHERE step = 'noise');
    DELETE FROM vidmine_data.time_windows WHERE videos = 0;
END
$$;

-- A video's words have gone, with the video or to be replaced.
CREATE OR REPLACE FUNCTION vidmine_data.forget_words() RETURNS trigger
LANGUAGE plpgsql SET plan_cache_mode = force_custom_plan AS $$
DECLARE
    touched int[];
BEGIN
    IF NOT EXISTS (SELECT FROM gone) THEN
        RETURN NULL;
    END IF;
    PERFORM pg_advisory_xact_lock(Lock.VOCABULARY, 0);

    WITH uses AS (
        SELECT g.video_id, s.id, s.keyword_id
        FROM (SELECT video_id, unnest(spelling_ids) AS id FROM gone) g
        JOIN vidmine_data.spellings s USING (id)
    ), spellings AS (
        UPDATE vidmine_data.spellings s SET uses = s.uses - u.uses
        FROM (SELECT id, count(*) AS uses FROM uses GROUP BY id) u WHERE u.id = s.id
    ), keywords AS (
        UPDATE vidmine_data.vocabulary k SET videos = k.videos - u.videos
        FROM (SELECT keyword_id, count(DISTINCT video_id) AS videos FROM uses GROUP BY 1) u
        WHERE u.keyword_id = k.id
        RETURNING k.id
    )
    SELECT array_agg(id) INTO touched FROM keywords;
    DELETE FROM vidmine_data.spellings WHERE keyword_id = ANY(touched) AND uses = 0;
    DELETE FROM vidmine_data.vocabulary WHERE id = ANY(touched) AND videos = 0;
    PERFORM vidmine_data.name_keywords(touched);

    PERFORM vidmine_data.resize_windows(array_agg(time_window), array_agg(-videos))
    FROM (SELECT time_window, count(*)::int AS videos FROM gone GROUP BY 1) w;

    INSERT INTO vidmine_data.due_windows (time_window, step)
    SELECT * FROM vidmine_data.windows_that_took_from(
        ARRAY(SELECT video_id FROM gone), ARRAY(SELECT DISTINCT time_window FROM gone));
    RETURN NULL;
END
$$;

CREATE OR REPLACE TRIGGER forget_words AFTER DELETE ON vidmine_data.video_words
REFERENCING OLD TABLE AS gone
FOR EACH STATEMENT EXECUTE FUNCTION vidmine_data.forget_words();
