CREATE OR REPLACE VIEW vidmine.sequences AS
SELECT id, video_id, start_seconds, end_seconds, component_id, boilerplate
FROM vidmine_data.sequences;

COMMENT ON VIEW vidmine.sequences IS
    'The vertices of the sequence graph. Linked sequences of one video that overlap are one '
    'vertex, unless they lie in different parts of its frame.';
COMMENT ON COLUMN vidmine.sequences.id IS 'Names the vertex until its video''s links change.';
COMMENT ON COLUMN vidmine.sequences.video_id IS 'The video.';
COMMENT ON COLUMN vidmine.sequences.start_seconds IS 'Where it starts.';
COMMENT ON COLUMN vidmine.sequences.end_seconds IS 'Where it ends.';
COMMENT ON COLUMN vidmine.sequences.component_id IS 'The least id in its connected component.';
COMMENT ON COLUMN vidmine.sequences.boilerplate IS
    'Whether it is only an opening, ident or advert.';

CREATE OR REPLACE VIEW vidmine.sequence_graph AS
SELECT a.component_id, e.sequence_a, e.sequence_b, e.video_a, e.video_b,
       a.start_seconds AS start_a, a.end_seconds AS end_a,
       b.start_seconds AS start_b, b.end_seconds AS end_b,
       e.seconds, e.similarity, e.boilerplate
FROM vidmine_data.sequence_edges e
JOIN vidmine_data.sequences a ON a.id = e.sequence_a
JOIN vidmine_data.sequences b ON b.id = e.sequence_b;

COMMENT ON VIEW vidmine.sequence_graph IS 'One row for each two sequences that are linked.';
COMMENT ON COLUMN vidmine.sequence_graph.component_id IS 'The least sequence id in the component.';
COMMENT ON COLUMN vidmine.sequence_graph.sequence_a IS 'One vertex; see sequences.';
COMMENT ON COLUMN vidmine.sequence_graph.sequence_b IS 'The other vertex.';
COMMENT ON COLUMN vidmine.sequence_graph.video_a IS 'The video of sequence a.';
COMMENT ON COLUMN vidmine.sequence_graph.video_b IS 'The video of sequence b.';
COMMENT ON COLUMN vidmine.sequence_graph.start_a IS 'Where sequence a starts, in seconds.';
COMMENT ON COLUMN vidmine.sequence_graph.end_a IS 'Where it ends.';
COMMENT ON COLUMN vidmine.sequence_graph.start_b IS 'Where sequence b starts.';
COMMENT ON COLUMN vidmine.sequence_graph.end_b IS 'Where it ends.';
COMMENT ON COLUMN vidmine.sequence_graph.seconds IS 'How much of the two is linked.';
COMMENT ON COLUMN vidmine.sequence_graph.similarity IS
    'The mean over their links. Null when a verdict made the link.';
COMMENT ON COLUMN vidmine.sequence_graph.boilerplate IS
    'Whether they share only an opening, ident or advert.';

CREATE OR REPLACE VIEW vidmine.video_graph AS
SELECT component_id, video_a, video_b, seconds, share_a, share_b, layered_a, layered_b
FROM vidmine_data.video_edges;

COMMENT ON VIEW vidmine.video_graph IS
    'One row for each two videos that share footage other than boilerplate.';
COMMENT ON COLUMN vidmine.video_graph.component_id IS 'The least video id in the component.';
COMMENT ON COLUMN vidmine.video_graph.video_a IS 'The video with the lower id.';
COMMENT ON COLUMN vidmine.video_graph.video_b IS 'The other video.';
COMMENT ON COLUMN vidmine.video_graph.seconds IS 'How much footage they share.';
COMMENT ON COLUMN vidmine.video_graph.share_a IS 'The share of a that b shows too, from 0 to 1.';
COMMENT ON COLUMN vidmine.video_graph.share_b IS 'The share of b that a shows too.';
COMMENT ON COLUMN vidmine.video_graph.layered_a IS
    'Whether a has other footage on the screen meanwhile, as a grid or a reaction video does.';
COMMENT ON COLUMN vidmine.video_graph.layered_b IS 'Whether b has.';

CREATE OR REPLACE VIEW vidmine.containment AS
SELECT component_id, video_id, container_id, start_seconds, end_seconds, mutual
FROM vidmine_data.containments;

COMMENT ON VIEW vidmine.containment IS
    'One row for each video and each other video that shows all of it, however altered.';
COMMENT ON COLUMN vidmine.containment.component_id IS 'The least video id in the component.';
COMMENT ON COLUMN vidmine.containment.video_id IS 'The video that is contained.';
COMMENT ON COLUMN vidmine.containment.container_id IS 'The video that contains it.';
COMMENT ON COLUMN vidmine.containment.start_seconds IS 'Where it starts in the container.';
COMMENT ON COLUMN vidmine.containment.end_seconds IS 'Where it ends in the container.';
COMMENT ON COLUMN vidmine.containment.mutual IS
    'Whether each contains the other. There is then a row for each direction.';

CREATE OR REPLACE VIEW vidmine.compilation_parts AS
SELECT compilation_id, position, video_id, start_seconds, end_seconds, part_start, part_end
FROM vidmine_data.compilation_parts;

COMMENT ON VIEW vidmine.compilation_parts IS
    'What compilations are made of: a row for each part and each other video that shows it.';
COMMENT ON COLUMN vidmine.compilation_parts.compilation_id IS 'The compilation.';
COMMENT ON COLUMN vidmine.compilation_parts.position IS
    'Counts its known parts from 1, in order of time.';
COMMENT ON COLUMN vidmine.compilation_parts.video_id IS 'A video that shows this part.';
COMMENT ON COLUMN vidmine.compilation_parts.start_seconds IS
    'Where the part starts in the compilation.';
COMMENT ON COLUMN vidmine.compilation_parts.end_seconds IS 'Where it ends there.';
COMMENT ON COLUMN vidmine.compilation_parts.part_start IS 'Where it starts in the other video.';
COMMENT ON COLUMN vidmine.compilation_parts.part_end IS 'Where it ends there.';

CREATE OR REPLACE VIEW vidmine.compilations AS
SELECT compilation_id AS video_id, count(*)::int AS parts,
       sum(end_seconds - start_seconds) AS seconds
FROM (SELECT DISTINCT compilation_id, position, start_seconds, end_seconds
      FROM vidmine_data.compilation_parts) parts
GROUP BY compilation_id;

COMMENT ON VIEW vidmine.compilations IS
    'Videos in which cuts set off two or more parts that come from different videos.';
COMMENT ON COLUMN vidmine.compilations.video_id IS 'The compilation.';
COMMENT ON COLUMN vidmine.compilations.parts IS 'How many of its parts are found in other videos.';
COMMENT ON COLUMN vidmine.compilations.seconds IS 'Their length together.';

CREATE OR REPLACE VIEW vidmine.reused_sequences AS
SELECT id AS passage_id, uses, videos, end_seconds - start_seconds AS seconds, boilerplate,
       video_id, start_seconds, end_seconds
FROM vidmine_data.passages;

COMMENT ON VIEW vidmine.reused_sequences IS
    'One row a passage: a stretch of footage that several videos show. Order by uses for the '
    'most reused.';
COMMENT ON COLUMN vidmine.reused_sequences.passage_id IS
    'Names it in occurrences and provenance, until the links change.';
COMMENT ON COLUMN vidmine.reused_sequences.uses IS
    'In how many videos it is, if versions of one video count once.';
COMMENT ON COLUMN vidmine.reused_sequences.videos IS 'In how many videos it is.';
COMMENT ON COLUMN vidmine.reused_sequences.seconds IS 'Its length.';
COMMENT ON COLUMN vidmine.reused_sequences.boilerplate IS
    'Whether it is an opening, ident or advert.';
COMMENT ON COLUMN vidmine.reused_sequences.video_id IS
    'The video that shows it with the least else.';
COMMENT ON COLUMN vidmine.reused_sequences.start_seconds IS 'Where it starts in that video.';
COMMENT ON COLUMN vidmine.reused_sequences.end_seconds IS 'Where it ends there.';

CREATE OR REPLACE VIEW vidmine.occurrences AS
SELECT passage_id, video_id, start_seconds, end_seconds, boilerplate
FROM vidmine_data.occurrences;

COMMENT ON VIEW vidmine.occurrences IS
    'Every place where a video shows a passage of reused_sequences.';
COMMENT ON COLUMN vidmine.occurrences.passage_id IS 'The passage.';
COMMENT ON COLUMN vidmine.occurrences.video_id IS 'The video.';
COMMENT ON COLUMN vidmine.occurrences.start_seconds IS 'Where it starts.';
COMMENT ON COLUMN vidmine.occurrences.end_seconds IS 'Where it ends.';
COMMENT ON COLUMN vidmine.occurrences.boilerplate IS 'Whether it is an opening, ident or advert.';

CREATE OR REPLACE VIEW vidmine.boilerplate AS
SELECT passage_id, video_id, start_seconds, end_seconds
FROM vidmine_data.occurrences
WHERE boilerplate;

COMMENT ON VIEW vidmine.boilerplate IS
    'Openings, idents and adverts: short passages that recur in three or more videos that are '
    'otherwise unrelated, at their ends or within one channel or series. They join no groups and '
    'pass no keywords.';
COMMENT ON COLUMN vidmine.boilerplate.passage_id IS 'The same for each time that it recurs.';
COMMENT ON COLUMN vidmine.boilerplate.video_id IS 'The video.';
COMMENT ON COLUMN vidmine.boilerplate.start_seconds IS 'Where it starts.';
COMMENT ON COLUMN vidmine.boilerplate.end_seconds IS 'Where it ends.';

CREATE OR REPLACE VIEW vidmine.versions AS
SELECT footage_id, video_id, versions
FROM vidmine_data.footage_versions;

COMMENT ON VIEW vidmine.versions IS
    'Videos that are copies or long excerpts of one piece of footage, however altered. A video '
    'without a row is the only version.';
COMMENT ON COLUMN vidmine.versions.footage_id IS 'The least video id among the versions.';
COMMENT ON COLUMN vidmine.versions.video_id IS 'The video.';
COMMENT ON COLUMN vidmine.versions.versions IS 'How many there are, this one included.';

CREATE OR REPLACE VIEW vidmine.verdicts AS
SELECT a.id AS video_a, b.id AS video_b,
       CASE WHEN v.same THEN 'same' ELSE 'different' END AS verdict
FROM vidmine_data.verdicts v
JOIN vidmine_data.videos a ON a.content_id = v.content_a
JOIN vidmine_data.videos b ON b.content_id = v.content_b
WHERE v.content_a <> v.content_b OR a.id < b.id;

COMMENT ON VIEW vidmine.verdicts IS
    'What people have said of pairs of videos. A verdict holds for all files with the same bytes.';
COMMENT ON COLUMN vidmine.verdicts.video_a IS
    'One video. It need not be the one with the lower id.';
COMMENT ON COLUMN vidmine.verdicts.video_b IS 'The other video.';
COMMENT ON COLUMN vidmine.verdicts.verdict IS 'same or different.';
