-- Search, and the list of all videos.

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
