-- In which folders would dropping the duplicates free most space?
SELECT regexp_replace(path, '/[^/]*$', '') AS folder,
       count(*) AS files,
       pg_size_pretty(sum(bytes)) AS space
FROM vidmine.duplicates
WHERE NOT keep
GROUP BY folder
ORDER BY sum(bytes) DESC
LIMIT 20;
