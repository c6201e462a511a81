CREATE OR REPLACE FUNCTION vidmine.is_mined(video_ids bigint[]) RETURNS boolean
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    WITH listed AS NOT MATERIALIZED (
        SELECT content_id FROM vidmine_data.videos WHERE video_ids IS NULL OR id = ANY (video_ids))
    SELECT NOT EXISTS (SELECT FROM vidmine_data.mining_progress WHERE medium = 'picture' AND NOT linked)
       AND NOT EXISTS (
           SELECT FROM listed JOIN vidmine_data.due_marks ON stage = 'graphs' AND item = content_id)
       AND NOT EXISTS (SELECT FROM listed JOIN vidmine_data.contents ON id = content_id AND skimmed)
       AND NOT EXISTS (
           SELECT FROM listed
           WHERE content_id IS NOT NULL AND NOT EXISTS (
               SELECT FROM vidmine_data.current_signatures s
               WHERE s.content_id = listed.content_id AND s.indexed))
$$;

COMMENT ON FUNCTION vidmine.is_mined IS
    'Whether the links and groups of these videos are complete, as far as their files have been '
    'read. False if one is only skimmed. Null stands for all videos.';

CREATE OR REPLACE FUNCTION vidmine.rerank(video_ids bigint[], group_ids bigint[] DEFAULT NULL)
RETURNS TABLE (rank int, video_id int, title text, group_id int, versions int, old_rank int)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT vidmine_data.in_range('The length of group_ids', cardinality(group_ids),
                                 cardinality(video_ids), cardinality(video_ids), optional => true);

    WITH listed AS (
        SELECT DISTINCT ON (v.id) v.id, v.title, l.place,
               CASE WHEN group_ids IS NULL THEN f.footage_id ELSE l.footage END AS footage
        FROM unnest(video_ids, group_ids) WITH ORDINALITY AS l (id, footage, place)
        JOIN vidmine_data.videos v ON v.id = l.id
        LEFT JOIN vidmine_data.footage_versions f ON f.video_id = v.id
        ORDER BY v.id, l.place),
    grouped AS (
        SELECT id, title, place, first_value(id) OVER same AS leader, count(*) OVER same AS versions
        FROM listed
        WINDOW same AS (PARTITION BY footage, CASE WHEN footage IS NULL THEN id END ORDER BY place
                        ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING))
    -- Much-copied footage moves up: with three versions, from 30th place to about 10th.
    SELECT row_number() OVER (
               ORDER BY id <> leader,
                        CASE WHEN id = leader THEN (place + 10) / (1 + ln(versions)) END, place
           )::int,
           id, title, leader, versions::int, place::int
    FROM grouped
    ORDER BY 1
$$;

COMMENT ON FUNCTION vidmine.rerank IS
    'Put a list of videos, best first, in a new order: one version of each piece of footage, '
    'moved up by its number of versions in the list, and then the other versions. group_id is the '
    'version that came first. The groups are the stored ones, unless group_ids gives others.';
