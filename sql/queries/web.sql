-- What the explorer asks. It reads public views only, so that an analyst may serve it.

-- name: video
-- One video, with what is known of its subject and its fate.
SELECT v.*, p.category AS predicted, d.group_id, d.keep
FROM vidmine.videos v
LEFT JOIN vidmine.predictions p ON p.video_id = v.id
LEFT JOIN vidmine.duplicates d ON d.video_id = %(id)s::bigint
WHERE v.id = %(id)s::bigint;

-- name: file
-- Where a video's file was.
SELECT location, bytes FROM vidmine.files WHERE video_id = %(id)s::bigint;

-- name: picture
-- The stored picture that is nearest to a time code.
SELECT jpeg FROM vidmine.pictures
WHERE video_id = %(id)s::bigint
ORDER BY abs(seconds - %(at)s), position
LIMIT 1;

-- name: picture_times
-- Which moments of some videos have a stored picture.
SELECT video_id, seconds FROM vidmine.pictures
WHERE video_id = ANY (%(ids)s::bigint[])
ORDER BY video_id, position;

-- name: sizes
-- The figures at the top of the overview.
SELECT count(*) AS videos, count(path) AS files, coalesce(sum(seconds::float8), 0) AS seconds,
       count(*) FILTER (WHERE status = 'pending') AS pending,
       count(*) FILTER (WHERE status = 'missing') AS missing,
       (SELECT count(*) FROM vidmine.video_graph) AS pairs,
       (SELECT coalesce(sum(added), 0) FROM vidmine.keyword_counts) AS added,
       (SELECT count(*) FROM vidmine.events WHERE size > 1) AS events,
       EXISTS (SELECT FROM vidmine.videos WHERE external_id = 'synthetic-01') AS synthetic
FROM vidmine.videos;

-- name: videos_a_day
-- Of the whole collection.
SELECT published_at::date AS day, count(*) AS videos
FROM vidmine.videos
WHERE published_at IS NOT NULL
GROUP BY 1;

-- name: failures
-- A page of what could not be read or done.
SELECT *, count(*) OVER () AS total FROM vidmine.failures
ORDER BY kind, path, line, reason
LIMIT %(limit)s OFFSET %(offset)s;

-- name: newest
-- A page of all videos. Dates that are left out mean no bound.
WITH page AS (
    SELECT id, published_at FROM vidmine.videos
    WHERE (%(since)s::date IS NULL OR published_at >= %(since)s::date)
      AND (%(until)s::date IS NULL OR published_at < %(until)s::date + 1)
      AND (NOT %(fold)s OR NOT EXISTS (
          SELECT FROM vidmine.versions WHERE video_id = id AND footage_id <> id))
    ORDER BY published_at DESC NULLS LAST, id
    LIMIT %(limit)s OFFSET %(offset)s)
SELECT v.*, coalesce((SELECT versions FROM vidmine.versions WHERE video_id = v.id), 1) AS versions
FROM page JOIN vidmine.videos v USING (id)
ORDER BY page.published_at DESC NULLS LAST, id;

-- name: search
-- A page of results, each with where its matching keywords come from.
SELECT v.*, s.versions,
       (SELECT coalesce(jsonb_object_agg(keyword, origin), '{}') FROM vidmine.keywords
        WHERE video_id = v.id AND keyword = ANY (s.matched_keywords)) AS origins,
       s.matched_keywords, s.added_keywords
FROM (SELECT * FROM vidmine.search(
          %(query)s, %(most)s::int, %(since)s::date, %(until)s::date + 1, %(fold)s) WITH ORDINALITY
      LIMIT %(limit)s OFFSET %(offset)s) s
JOIN vidmine.videos v ON v.id = s.video_id
ORDER BY s.ordinality;

-- name: found
-- The results of a query, for their graph.
SELECT video_id FROM vidmine.search(
    %(query)s, %(most)s::int, %(since)s::date, %(until)s::date + 1);

-- name: sharers
-- A page of the videos that share footage with one, in order of time.
SELECT v.*, s.links, s.total
FROM (SELECT other_id, jsonb_agg(to_jsonb(l) ORDER BY start_seconds) AS links,
             count(*) OVER () AS total,
             round(sum(end_seconds - start_seconds)) AS shared,
             floor(min(start_seconds) / 2) AS first
      FROM vidmine.links_of(%(id)s) l
      GROUP BY other_id
      ORDER BY first, shared DESC, other_id
      LIMIT %(limit)s OFFSET %(offset)s) s
JOIN vidmine.videos v ON v.id = s.other_id
ORDER BY s.first, s.shared DESC, v.id;

-- name: keywords
-- A video's keywords, each added one with the nearest video that holds it.
SELECT k.keyword, k.origin, s.source_id, v.title AS source
FROM vidmine.keywords k
LEFT JOIN (SELECT DISTINCT ON (keyword) keyword, source_id FROM vidmine.keyword_sources
           WHERE video_id = %(id)s::bigint
           ORDER BY keyword, similarity DESC, source_id) s USING (keyword)
LEFT JOIN vidmine.videos v ON v.id = s.source_id
WHERE k.video_id = %(id)s::bigint
ORDER BY k.weight DESC, k.keyword;

-- name: noisy_tags
-- Of one video.
SELECT tag FROM vidmine.noisy_tags WHERE video_id = %(id)s::bigint ORDER BY score DESC, tag;

-- name: related
-- Videos on the same subject.
SELECT v.*
FROM vidmine.related(%(id)s, %(limit)s::int) WITH ORDINALITY r
JOIN vidmine.videos v ON v.id = r.video_id
ORDER BY r.ordinality;

-- name: event_of
-- The event that a video is in.
SELECT e.* FROM vidmine.event_videos m JOIN vidmine.events e ON e.id = m.event_id
WHERE m.video_id = %(id)s::bigint;

-- name: pairs
-- A page of the pairs of videos that share footage.
SELECT g.video_a, g.video_b, g.seconds AS shared, g.share_a, g.share_b, s.at_a, s.at_b,
       a.title AS title_a, b.title AS title_b, a.seconds AS seconds_a, b.seconds AS seconds_b,
       (SELECT verdict FROM vidmine.verdicts j
        WHERE (j.video_a, j.video_b) IN ((a.id, b.id), (b.id, a.id)) LIMIT 1) AS verdict
FROM (SELECT * FROM vidmine.video_graph ORDER BY video_a, video_b
      LIMIT %(limit)s OFFSET %(offset)s) g
JOIN vidmine.videos a ON a.id = g.video_a
JOIN vidmine.videos b ON b.id = g.video_b
LEFT JOIN LATERAL (
    -- The middle of their longest shared sequence, for the pictures.
    SELECT CASE video_a WHEN a.id THEN start_a + end_a ELSE start_b + end_b END / 2 AS at_a,
           CASE video_a WHEN a.id THEN start_b + end_b ELSE start_a + end_a END / 2 AS at_b
    FROM vidmine.sequence_graph
    WHERE (video_a, video_b) IN ((a.id, b.id), (b.id, a.id))
    ORDER BY boilerplate, seconds DESC LIMIT 1) s ON true
ORDER BY g.video_a, g.video_b;

-- name: judged_pairs
-- A page of the verdicts. A pair that was judged different has no link left to be found by.
SELECT j.video_a, j.video_b, NULL AS shared, NULL AS at_a, NULL AS at_b, j.verdict,
       a.title AS title_a, b.title AS title_b, a.seconds AS seconds_a, b.seconds AS seconds_b
FROM (SELECT * FROM vidmine.verdicts ORDER BY video_a, video_b
      LIMIT %(limit)s OFFSET %(offset)s) j
JOIN vidmine.videos a ON a.id = j.video_a
JOIN vidmine.videos b ON b.id = j.video_b
ORDER BY j.video_a, j.video_b;

-- name: links_between
-- Seen from a.
SELECT * FROM vidmine.links_of(%(a)s) WHERE other_id = %(b)s::bigint;

-- name: review
-- The verdict on a pair, whether we may change it, and the pair that follows it in the list.
SELECT (SELECT verdict FROM vidmine.verdicts
        WHERE (video_a, video_b) IN ((%(a)s::int, %(b)s::int), (%(b)s::int, %(a)s::int))
        LIMIT 1) AS verdict,
       (SELECT ARRAY[video_a, video_b] FROM vidmine.video_graph
        WHERE (video_a, video_b) > (least(%(a)s::int, %(b)s::int), greatest(%(a)s::int, %(b)s::int))
        ORDER BY video_a, video_b LIMIT 1) AS next;

-- name: may_write
-- An analyst may not even see the private schema, and a standby takes no writes from anyone.
SELECT has_schema_privilege('vidmine_data', 'USAGE') AND NOT pg_is_in_recovery() AS allowed;

-- name: groups
-- A page of the groups of duplicates, those that free most first, with the totals of all.
SELECT g.*, v.title, v.seconds
FROM (SELECT group_id, videos, bytes_freed, count(*) OVER () AS all_groups,
             sum(bytes_freed) OVER ()::bigint AS all_bytes
      FROM vidmine.duplicate_groups
      ORDER BY bytes_freed DESC, group_id
      LIMIT %(limit)s OFFSET %(offset)s) g
JOIN vidmine.videos v ON v.id = g.group_id
ORDER BY g.bytes_freed DESC, g.group_id;

-- name: videos
-- By id.
SELECT * FROM vidmine.videos WHERE id = ANY (%(ids)s::bigint[]);

-- name: components
-- A page of a graph's components, those with most edges first. graphs_views.sql has the edges.
SELECT component_id FROM ({edges}) edges
GROUP BY component_id
ORDER BY count(*) DESC, component_id
LIMIT %(limit)s OFFSET %(offset)s;

-- name: component_of
-- The components that a video has a vertex in.
SELECT DISTINCT component_id FROM ({edges}) edges
WHERE video_a = %(id)s::bigint OR video_b = %(id)s::bigint;

-- name: component_edges
-- The edges of some components.
SELECT source, target, video_a, video_b FROM ({edges}) edges
WHERE component_id = ANY (%(ids)s::bigint[]);

-- name: event
-- By id.
SELECT * FROM vidmine.events WHERE id = %(id)s::bigint;

-- name: topic
-- By id.
SELECT * FROM vidmine.topics WHERE id = %(id)s::bigint;

-- name: events
-- A page of the events of more than one video, or of all those of a topic.
SELECT e.*, v.seconds
FROM (SELECT id FROM vidmine.events
      WHERE (%(topic)s::bigint IS NULL AND size > 1 OR topic_id = %(topic)s::bigint)
        AND (%(since)s::date IS NULL OR last_at >= %(since)s::date)
        AND (%(until)s::date IS NULL OR first_at < %(until)s::date + 1)
      ORDER BY {order}
      LIMIT %(limit)s OFFSET %(offset)s) page
JOIN vidmine.events e USING (id)
LEFT JOIN vidmine.videos v ON v.id = e.typical_video_id
ORDER BY {order};

-- name: topics
-- Likewise, each with its videos a day.
SELECT e.*, v.seconds,
       ARRAY(SELECT day FROM vidmine.topic_timeline(e.id) ORDER BY day) AS days,
       ARRAY(SELECT videos FROM vidmine.topic_timeline(e.id) ORDER BY day) AS counts
FROM (SELECT id FROM vidmine.topics
      WHERE size > 1
        AND (%(since)s::date IS NULL OR last_at >= %(since)s::date)
        AND (%(until)s::date IS NULL OR first_at < %(until)s::date + 1)
      ORDER BY {order}
      LIMIT %(limit)s OFFSET %(offset)s) page
JOIN vidmine.topics e USING (id)
LEFT JOIN vidmine.videos v ON v.id = e.typical_video_id
ORDER BY {order};

-- name: event_timeline
-- Videos a day.
SELECT day, videos FROM vidmine.event_timeline(%(id)s);

-- name: topic_timeline
-- Likewise.
SELECT day, videos FROM vidmine.topic_timeline(%(id)s);

-- name: event_videos
-- A page of an event's videos, in order of time.
SELECT v.*
FROM vidmine.event_videos m
JOIN vidmine.videos v ON v.id = m.video_id
WHERE m.event_id = %(id)s::bigint
  AND (%(since)s::date IS NULL OR v.published_at >= %(since)s::date)
  AND (%(until)s::date IS NULL OR v.published_at < %(until)s::date + 1)
ORDER BY v.published_at, v.id
LIMIT %(limit)s OFFSET %(offset)s;
