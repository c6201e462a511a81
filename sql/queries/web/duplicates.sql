-- Groups of duplicates.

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
