CREATE OR REPLACE FUNCTION vidmine_data.fill_in(jsonb, jsonb) RETURNS jsonb
LANGUAGE sql IMMUTABLE STRICT AS 'SELECT $2 || $1';

-- The members of several JSON objects in one. Of those with one name, the first stays.
CREATE OR REPLACE AGGREGATE vidmine_data.merged(jsonb) (SFUNC = vidmine_data.fill_in, STYPE = jsonb);

-- The videos whose files have tags or subtitles inside them, or had subtitles before they changed.
CREATE OR REPLACE VIEW vidmine_data.videos_with_insides AS
SELECT v.id, v.content_id
FROM vidmine_data.videos v
JOIN vidmine_data.inventories i USING (content_id)
WHERE v.status = 'ready' AND (
    i.tracks @> '[{"kind": "subtitle"}]'
    OR (v.key IS NULL
        AND EXISTS (SELECT FROM jsonb_object_keys(i.tags) name WHERE name ~ 'title|date|creation'))
    OR EXISTS (SELECT FROM vidmine_data.subtitles WHERE video_id = v.id AND source ^@ 'track '));

CALL vidmine_data.mark_after('{INSERT}', 'inventories', 'inside',
    'SELECT id FROM changed JOIN vidmine_data.videos_with_insides USING (content_id)');
CALL vidmine_data.mark_after('{UPDATE}', 'videos', 'inside', $$
    SELECT id FROM former o JOIN changed n USING (id) JOIN vidmine_data.videos_with_insides USING (id)
    WHERE n.content_id IS NOT NULL
      AND (o.content_id, o.status) IS DISTINCT FROM (n.content_id, n.status) $$);
