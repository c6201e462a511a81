-- Which other columns did my exports bring, and what do their values look like?
SELECT key AS name, count(*) AS videos, left(min(value), 60) AS example
FROM vidmine.videos, jsonb_each_text(extra)
GROUP BY key
ORDER BY videos DESC, name
LIMIT 100;
