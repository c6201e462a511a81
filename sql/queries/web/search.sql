-- Search, and the list of all videos.

-- name: newest
-- A page of all videos. Dates that are left out mean no bound. Folded, a piece of footage is shown
-- by the first of its versions that is within the dates.
WITH dated AS NOT MATERIALIZED (
    SELECT id, published_at FROM vidmine.videos
    WHERE (%(since)s::date IS NULL OR published_at >= %(since)s::date)
      AND (%(until)s::date IS NULL OR published_at < %(until)s::date + 1)
), page AS (
    SELECT * FROM dated v
    WHERE NOT %(fold)s OR NOT EXISTS (
        SELECT FROM vidmine.versions own
        JOIN vidmine.versions other USING (footage_id) JOIN dated ON dated.id = other.video_id
        WHERE own.video_id = v.id AND other.video_id < v.id)
    ORDER BY published_at DESC NULLS LAST, id
    LIMIT %(limit)s OFFSET %(offset)s)
SELECT v.*, coalesce((SELECT versions FROM vidmine.versions WHERE video_id = v.id), 1) AS versions
FROM page JOIN vidmine.videos v USING (id)
ORDER BY page.published_at DESC NULLS LAST, id;

-- name: search
-- A page of results, each with its reasons and the first moment at which the words are said.
WITH page AS MATERIALIZED (
    SELECT * FROM vidmine.search_explained(
        %(query)s, least(%(offset)s::bigint + %(limit)s, 2147483647)::int,
        %(since)s::date, %(until)s::date + 1, %(fold)s) WITH ORDINALITY
    OFFSET %(offset)s)
SELECT v.*, s.versions, s.reasons, s.ordinality AS place, m.start_seconds, m.line
FROM page s
JOIN vidmine.videos v ON v.id = s.video_id
LEFT JOIN vidmine.first_moments(%(query)s, ARRAY(SELECT video_id FROM page)) m USING (video_id)
ORDER BY s.ordinality;

-- name: count
-- The number of full matches.
SELECT vidmine.count_matches(%(query)s, %(since)s::date, %(until)s::date + 1, %(fold)s) AS matches;

-- name: found
-- The results of a query, for their graph.
SELECT video_id FROM vidmine.search(
    %(query)s, %(most)s::int, %(since)s::date, %(until)s::date + 1);
