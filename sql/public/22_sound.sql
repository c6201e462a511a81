CREATE OR REPLACE VIEW vidmine.sound_links AS
SELECT l.id + (vidmine_data.pair_number(a.place, b.place) << 31) AS id,
       a.id AS video_a, b.id AS video_b, a.path AS path_a, b.path AS path_b,
       l.start_a, l.end_a, l.start_b, l.end_b, l.kind, l.speed, l.pitch,
       l.min_similarity, l.mean_similarity, l.max_similarity,
       vidmine_data.agreement('picture', l.content_a, l.start_a, l.end_a,
                              l.content_b, l.start_b, l.end_b) AS pictures,
       l.found_at
FROM vidmine_data.links l
JOIN vidmine_data.numbered_videos a ON a.content_id = l.content_a
JOIN vidmine_data.numbered_videos b ON b.content_id = l.content_b
WHERE l.medium = 'sound';

COMMENT ON VIEW vidmine.sound_links IS
    'One row a stretch of sound that two videos share, whatever they show. Files with equal bytes '
    'are not linked here. For one video, use sound_link_sides.';
COMMENT ON COLUMN vidmine.sound_links.id IS 'Names the link. No link of pictures has the same id.';
COMMENT ON COLUMN vidmine.sound_links.video_a IS 'One video, chosen as in links.';
COMMENT ON COLUMN vidmine.sound_links.video_b IS 'The other video.';
COMMENT ON COLUMN vidmine.sound_links.path_a IS 'The file of video a.';
COMMENT ON COLUMN vidmine.sound_links.path_b IS 'The file of video b.';
COMMENT ON COLUMN vidmine.sound_links.start_a IS 'Where the sound starts in a, in seconds.';
COMMENT ON COLUMN vidmine.sound_links.end_a IS 'Where it ends in a.';
COMMENT ON COLUMN vidmine.sound_links.start_b IS 'Where it starts in b.';
COMMENT ON COLUMN vidmine.sound_links.end_b IS 'Where it ends in b.';
COMMENT ON COLUMN vidmine.sound_links.kind IS
    'whole (all of both), a_in_b (all of a), b_in_a, or partial.';
COMMENT ON COLUMN vidmine.sound_links.speed IS 'How fast b plays the sound, if a plays it at 1.';
COMMENT ON COLUMN vidmine.sound_links.pitch IS
    'The semitones by which b sounds higher than a. Negative if lower.';
COMMENT ON COLUMN vidmine.sound_links.min_similarity IS
    'The least Dice coefficient of the two sounds'' peaks, among the seconds that were linked.';
COMMENT ON COLUMN vidmine.sound_links.mean_similarity IS 'The mean of them.';
COMMENT ON COLUMN vidmine.sound_links.max_similarity IS 'The greatest of them.';
COMMENT ON COLUMN vidmine.sound_links.pictures IS
    'What the two show meanwhile: same (for at least half the time), partly or other. Null if that '
    'is not known, as for blank pictures.';
COMMENT ON COLUMN vidmine.sound_links.found_at IS 'When it was first mined.';

CREATE OR REPLACE VIEW vidmine.sound_link_sides AS
SELECT video_a AS video_id, id AS link_id, video_b AS other_id, path_b AS other_path,
       start_a AS start_seconds, end_a AS end_seconds, start_b AS other_start, end_b AS other_end,
       CASE kind WHEN 'a_in_b' THEN 'inside' WHEN 'b_in_a' THEN 'contains' ELSE kind END AS kind,
       speed, pitch, mean_similarity, pictures
FROM vidmine.sound_links
UNION ALL
SELECT video_b, id, video_a, path_a, start_b, end_b, start_a, end_a,
       CASE kind WHEN 'b_in_a' THEN 'inside' WHEN 'a_in_b' THEN 'contains' ELSE kind END,
       (1 / speed)::real, 0::real - pitch, mean_similarity, pictures
FROM vidmine.sound_links;

COMMENT ON VIEW vidmine.sound_link_sides IS 'Each sound link twice: as seen from either video.';
COMMENT ON COLUMN vidmine.sound_link_sides.video_id IS 'The video from which it is seen.';
COMMENT ON COLUMN vidmine.sound_link_sides.link_id IS 'The sound link.';
COMMENT ON COLUMN vidmine.sound_link_sides.other_id IS 'The other video.';
COMMENT ON COLUMN vidmine.sound_link_sides.other_path IS 'Its file.';
COMMENT ON COLUMN vidmine.sound_link_sides.start_seconds IS 'Where the sound starts in this video.';
COMMENT ON COLUMN vidmine.sound_link_sides.end_seconds IS 'Where it ends.';
COMMENT ON COLUMN vidmine.sound_link_sides.other_start IS 'Where it starts in the other.';
COMMENT ON COLUMN vidmine.sound_link_sides.other_end IS 'Where it ends there.';
COMMENT ON COLUMN vidmine.sound_link_sides.kind IS
    'whole, inside (all of this video''s sound is in the other), contains or partial.';
COMMENT ON COLUMN vidmine.sound_link_sides.speed IS 'How fast the other plays it.';
COMMENT ON COLUMN vidmine.sound_link_sides.pitch IS 'The semitones by which the other is higher.';
COMMENT ON COLUMN vidmine.sound_link_sides.mean_similarity IS 'As in sound_links.';
COMMENT ON COLUMN vidmine.sound_link_sides.pictures IS 'As in sound_links.';

CREATE OR REPLACE VIEW vidmine.link_sounds AS
SELECT l.id AS link_id, l.video_a, l.video_b,
       CASE WHEN NOT (a.has_sound OR b.has_sound) THEN 'silent'
            WHEN NOT (a.has_sound AND b.has_sound) THEN 'muted'
            WHEN a.id = b.id THEN 'same'
            ELSE vidmine_data.agreement('sound', a.id, l.start_a, l.end_a, b.id, l.start_b, l.end_b)
       END AS sound
FROM vidmine.links l
JOIN vidmine_data.videos va ON va.id = l.video_a
JOIN vidmine_data.videos vb ON vb.id = l.video_b
JOIN vidmine_data.contents a ON a.id = va.content_id
JOIN vidmine_data.contents b ON b.id = vb.content_id;

COMMENT ON VIEW vidmine.link_sounds IS 'For each row of links, what is heard with those pictures.';
COMMENT ON COLUMN vidmine.link_sounds.link_id IS 'The link.';
COMMENT ON COLUMN vidmine.link_sounds.video_a IS 'As in the link.';
COMMENT ON COLUMN vidmine.link_sounds.video_b IS 'As in the link.';
COMMENT ON COLUMN vidmine.link_sounds.sound IS
    'same (for at least half the time), partly, other, muted (only one video has sound) or silent '
    '(neither has). Null if that is not known, as for a short link, a hum or a file not yet read.';
