-- The tracks, chapters and tags inside files.

-- name: store
-- Keep a content's inventory, unless the content has gone meanwhile.
INSERT INTO vidmine_data.inventories (bit_depth, hdr, tracks, chapters, tags, content_id)
SELECT %s, %s, %s, %s, %s, id FROM vidmine_data.contents WHERE id = %s FOR KEY SHARE
ON CONFLICT DO NOTHING;

-- name: files
-- The files of those of some contents that have no inventory.
SELECT content_id, location, size, modified_ns
FROM vidmine_data.videos v
WHERE content_id = ANY (%s::int[]) AND status = 'ready' AND location IS NOT NULL
  AND NOT EXISTS (SELECT FROM vidmine_data.inventories i WHERE i.content_id = v.content_id);
