CREATE OR REPLACE VIEW vidmine.keywords AS
SELECT m.video_id, m.keyword, m.weight,
       (SELECT array_agg(name ORDER BY id) FROM vidmine_data.kinds)[m.origin] AS origin,
       CASE WHEN m.kind IN ('person', 'place', 'organisation') THEN m.kind END AS entity,
       m.confidence
FROM vidmine_data.mined_keywords m
WHERE NOT EXISTS (SELECT FROM vidmine_data.keyword_verdicts j
                  WHERE (j.video_id, j.stem) = (m.video_id, m.stem)
                    AND NOT (j.accepted AND m.origin <= 2))
UNION ALL
SELECT video_id, keyword, 1, 'person', NULL, 1 FROM vidmine_data.keyword_verdicts j
WHERE accepted AND NOT EXISTS (SELECT FROM vidmine_data.mined_keywords m
                               WHERE (m.video_id, m.stem) = (j.video_id, j.stem) AND m.origin <= 2);

COMMENT ON VIEW vidmine.keywords IS
    'What each video is about: its own words without noise, and the additions worth showing.';
COMMENT ON COLUMN vidmine.keywords.video_id IS 'The video.';
COMMENT ON COLUMN vidmine.keywords.keyword IS
    'The commonest spelling in the collection, in lower case but for US, WHO and IT. An addition '
    'may be a whole tag of several words.';
COMMENT ON COLUMN vidmine.keywords.weight IS
    'From 0 to 1: the propagated weight, for an own word averaged with the original one.';
COMMENT ON COLUMN vidmine.keywords.origin IS 'title, tag, neighbour, copy or person.';
COMMENT ON COLUMN vidmine.keywords.entity IS
    'person, place or organisation, for Chinese names that the segmenter knows.';
COMMENT ON COLUMN vidmine.keywords.confidence IS
    'From 0.5 to 0.95 for a neighbour''s; the share of footage for a copy''s; 1 for what the '
    'uploader wrote or a person accepted. Null for the additions of text.method paper.';

CREATE OR REPLACE VIEW vidmine.keyword_weights AS
SELECT w.video_id, k.keyword, coalesce(e.original, 0) AS original, e.propagated, e.keyword_id
FROM vidmine_data.keyword_weights w
CROSS JOIN unnest(w.keyword_ids, w.original, w.propagated) AS e (keyword_id, original, propagated)
JOIN vidmine_data.vocabulary k ON k.id = e.keyword_id;

COMMENT ON VIEW vidmine.keyword_weights IS 'The full sparse vectors, each of unit length.';
COMMENT ON COLUMN vidmine.keyword_weights.video_id IS 'The video.';
COMMENT ON COLUMN vidmine.keyword_weights.keyword IS 'As in vidmine.keywords.';
COMMENT ON COLUMN vidmine.keyword_weights.original IS 'TF-IDF of title and tags, without noise.';
COMMENT ON COLUMN vidmine.keyword_weights.propagated IS 'The weight after propagation.';
COMMENT ON COLUMN vidmine.keyword_weights.keyword_id IS 'The id in vidmine.vocabulary.';

CREATE OR REPLACE VIEW vidmine.vocabulary AS
SELECT id, keyword, kind, videos FROM vidmine_data.vocabulary;

COMMENT ON VIEW vidmine.vocabulary IS 'Every keyword that some title or tag holds.';
COMMENT ON COLUMN vidmine.vocabulary.id IS 'It stays the same while any video uses the keyword.';
COMMENT ON COLUMN vidmine.vocabulary.keyword IS 'As in vidmine.keywords.';
COMMENT ON COLUMN vidmine.vocabulary.kind IS
    'word, person, place, organisation, modifier (never shown as an addition) or code (a number '
    'or a camera''s file name: it can be searched, and makes no neighbours).';
COMMENT ON COLUMN vidmine.vocabulary.videos IS 'How many videos have it in their title or tags.';

CREATE OR REPLACE VIEW vidmine.noisy_tags AS
SELECT video_id, tag, max(score) AS score,
       CASE WHEN bool_or(by_person) THEN 1 ELSE max(score / (1 + score)) END::real AS confidence
FROM vidmine_data.noise GROUP BY video_id, tag;

COMMENT ON VIEW vidmine.noisy_tags IS
    'Tags that do not belong on their video. They stay in vidmine.videos and can be searched, and '
    'count in no keywords, events or classes.';
COMMENT ON COLUMN vidmine.noisy_tags.video_id IS 'The video.';
COMMENT ON COLUMN vidmine.noisy_tags.tag IS 'As uploaded.';
COMMENT ON COLUMN vidmine.noisy_tags.score IS 'From 0.8 upwards: the higher, the surer.';
COMMENT ON COLUMN vidmine.noisy_tags.confidence IS 'The same from 0 to 1; 1 if a person said so.';

CREATE OR REPLACE VIEW vidmine.keyword_verdicts AS
SELECT video_id, keyword, accepted FROM vidmine_data.keyword_verdicts;

COMMENT ON VIEW vidmine.keyword_verdicts IS 'What people have said of videos'' keywords and tags.';
COMMENT ON COLUMN vidmine.keyword_verdicts.video_id IS 'The video.';
COMMENT ON COLUMN vidmine.keyword_verdicts.keyword IS 'A keyword or a tag, in lower case.';
COMMENT ON COLUMN vidmine.keyword_verdicts.accepted IS 'Whether it belongs on the video.';

CREATE OR REPLACE VIEW vidmine.neighbours AS
SELECT n.video_id, e.neighbour_id, e.similarity,
       (SELECT array_agg(name ORDER BY id) FROM vidmine_data.kinds)[n.kind] AS origin
FROM vidmine_data.neighbours n
CROSS JOIN unnest(n.neighbour_ids, n.similarities) AS e (neighbour_id, similarity)
WHERE EXISTS (SELECT FROM vidmine_data.videos v WHERE v.id = e.neighbour_id)
UNION ALL
SELECT video_id, source_id, share, 'copy' FROM vidmine_data.copy_edges;

COMMENT ON VIEW vidmine.neighbours IS 'The graph along which keywords are propagated.';
COMMENT ON COLUMN vidmine.neighbours.video_id IS 'The video that receives keywords.';
COMMENT ON COLUMN vidmine.neighbours.neighbour_id IS 'The video that gives them.';
COMMENT ON COLUMN vidmine.neighbours.similarity IS
    'The cosine of their words, or for a copy the share of footage in common.';
COMMENT ON COLUMN vidmine.neighbours.origin IS 'neighbour, by words and dates; or copy.';

CREATE OR REPLACE VIEW vidmine.keyword_sources AS
SELECT w.video_id, k.keyword, n.origin, n.neighbour_id AS source_id, n.similarity
FROM vidmine_data.keyword_weights w
CROSS JOIN unnest(w.origins, w.keyword_ids[:cardinality(w.origins)]) AS e (origin, keyword_id)
JOIN vidmine_data.vocabulary k ON k.id = e.keyword_id
JOIN vidmine.neighbours n ON n.video_id = w.video_id
    AND n.origin = (SELECT array_agg(name ORDER BY id) FROM vidmine_data.kinds)[e.origin]
JOIN vidmine_data.keyword_weights source ON source.video_id = n.neighbour_id
WHERE e.origin IN (3, 4) AND e.keyword_id = ANY(source.keyword_ids[:cardinality(source.original)])
UNION ALL
SELECT a.video_id, coalesce(k.keyword, a.keyword), 'neighbour', v.id, n.similarity
FROM vidmine_data.additions a LEFT JOIN vidmine_data.vocabulary k USING (stem)
JOIN vidmine_data.videos v ON v.id = ANY(a.source_ids)
LEFT JOIN vidmine.neighbours n
    ON n.video_id = a.video_id AND n.origin = 'neighbour' AND n.neighbour_id = v.id;

COMMENT ON VIEW vidmine.keyword_sources IS
    'For each added keyword, the neighbours or copies whose title or tags hold it.';
COMMENT ON COLUMN vidmine.keyword_sources.video_id IS 'The video that gained the keyword.';
COMMENT ON COLUMN vidmine.keyword_sources.keyword IS 'As in vidmine.keywords.';
COMMENT ON COLUMN vidmine.keyword_sources.origin IS 'neighbour or copy.';
COMMENT ON COLUMN vidmine.keyword_sources.source_id IS 'The video that it came from.';
COMMENT ON COLUMN vidmine.keyword_sources.similarity IS
    'As in vidmine.neighbours. Null for a video of the same channel that is no neighbour.';

CREATE OR REPLACE VIEW vidmine.keyword_counts AS
SELECT video_id, cardinality(original) AS own,
       cardinality(array_positions(origins, 3)) + cardinality(array_positions(origins, 4))
           + (SELECT count(*)::int FROM vidmine_data.additions a WHERE a.video_id = w.video_id)
           AS added,
       cardinality(keyword_ids) AS weights
FROM vidmine_data.keyword_weights w;

COMMENT ON VIEW vidmine.keyword_counts IS 'How many keywords each video has; quick to add up.';
COMMENT ON COLUMN vidmine.keyword_counts.video_id IS 'The video.';
COMMENT ON COLUMN vidmine.keyword_counts.own IS 'Words of its title and tags, without noise.';
COMMENT ON COLUMN vidmine.keyword_counts.added IS 'Additions shown in vidmine.keywords.';
COMMENT ON COLUMN vidmine.keyword_counts.weights IS 'Rows in vidmine.keyword_weights.';

CREATE OR REPLACE VIEW vidmine.dictionary AS SELECT entry, stop FROM vidmine_data.dictionary;

COMMENT ON VIEW vidmine.dictionary IS 'Your own dictionary and stop list.';
COMMENT ON COLUMN vidmine.dictionary.entry IS 'A word, a name or a phrase.';
COMMENT ON COLUMN vidmine.dictionary.stop IS 'True to drop it, false to keep it whole.';

CREATE OR REPLACE VIEW vidmine.learnt_words AS SELECT word, uses FROM vidmine_data.learnt_words;

COMMENT ON VIEW vidmine.learnt_words IS
    'Words and names that were learnt from titles and tags, and are kept whole.';
COMMENT ON COLUMN vidmine.learnt_words.word IS 'In lower case, or in simplified characters.';
COMMENT ON COLUMN vidmine.learnt_words.uses IS
    'How often it stood in distinct titles and tags, when it was last counted.';
