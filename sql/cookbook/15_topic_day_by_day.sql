-- How did the largest topic unfold, day by day?
SELECT t.name AS topic, days.day, days.videos, days.events
FROM (SELECT id, name FROM vidmine.topics ORDER BY size DESC LIMIT 1) t,
     vidmine.topic_timeline(t.id) days
ORDER BY days.day;
