-- A file that was out of reach when inventories were first taken gets its own once it is back.
CALL vidmine_data.mark_after('{INSERT,UPDATE}', 'videos', 'inventory', $$
    SELECT DISTINCT content_id FROM changed v
    WHERE status = 'ready' AND content_id IS NOT NULL AND location IS NOT NULL
      AND NOT EXISTS (SELECT FROM vidmine_data.inventories i WHERE i.content_id = v.content_id) $$);
