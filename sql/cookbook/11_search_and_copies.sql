-- What do we have on a subject, without repeats, and in which other videos does it appear?
SELECT s.title, s.versions, s.matched_keywords,
       ARRAY(SELECT DISTINCT other_id FROM vidmine.links_of(s.video_id) ORDER BY 1) AS also_in
FROM vidmine.search('flood', distinct_footage => true) s
ORDER BY s.score DESC;
