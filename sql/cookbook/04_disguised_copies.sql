-- Which copies were mirrored, turned or retimed, as if to slip past a filter?
SELECT path_a, path_b, mirrored, round(angle) AS angle, round(speed::numeric, 2) AS speed
FROM vidmine.links
WHERE mirrored OR abs(angle) >= 2 OR abs(speed - 1) > 0.05
ORDER BY end_a - start_a DESC
LIMIT 20;
