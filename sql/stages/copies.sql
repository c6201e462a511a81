-- name: store_signature
-- Keep what decoding made of a content.
INSERT INTO vidmine_data.signatures (content_id, scheme, width, seconds, glocal, trace)
VALUES (%s, %s, %s, %b::real[], %b, %b)
ON CONFLICT DO NOTHING;
