"""One invented video as each platform exports it, and the fields that must be read from that."""

import json
from datetime import UTC, datetime

TITLE, ABOUT, CHANNEL = "Ferry at dawn", "Crossing the strait.", "Sea Films"
TIME = datetime(2024, 3, 5, 15, 4, tzinfo=UTC)
ISO, EARLIER, LATER = "2024-03-05T15:04:00Z", "2024-03-01T09:00:00Z", "2024-06-01T09:00:00Z"
TAGS = ["ferry", "sea"]
WHOLE = {"title": TITLE, "description": ABOUT, "published_at": TIME, "channel": CHANNEL}

TWITCH = {
    "id": "335000111", "stream_id": None, "user_id": "141000222", "user_login": "seafilms",
    "user_name": CHANNEL, "title": TITLE, "description": ABOUT, "created_at": EARLIER,
    "published_at": ISO, "url": "https://www.twitch.tv/videos/335000111",
    "thumbnail_url": "https://cdn.example/thumb.jpg", "viewable": "public", "view_count": 1863,
    "language": "en", "type": "upload", "duration": "3m21s",
    "muted_segments": [{"duration": 30, "offset": 120}],
}  # fmt: skip
PEERTUBE = {
    "id": 42, "uuid": "9c9de5e8-0a1e-484a-b099-e80766180a00", "shortUUID": "2y84q2MQUMWPbiEcxN",
    "url": "https://tube.example/videos/watch/9c9de5e8-0a1e-484a-b099-e80766180a00", "name": TITLE,
    "category": {"id": 6, "label": "Travels"}, "licence": {"id": 2, "label": "Attribution"},
    "description": ABOUT, "duration": 201, "views": 1863, "thumbnailPath": "/thumbnails/a.jpg",
    "embedPath": "/videos/embed/9c9de5e8", "createdAt": EARLIER, "updatedAt": LATER,
    "publishedAt": ISO, "originallyPublishedAt": None, "tags": TAGS,
    "account": {"id": 3, "name": "ann", "displayName": "Ann", "host": "tube.example"},
    "channel": {"id": 5, "name": "sea_films", "displayName": CHANNEL, "host": "tube.example"},
}  # fmt: skip
NICONICO = {
    "contentId": "sm43000111", "title": TITLE, "description": ABOUT, "userId": 1234,
    "channelId": None, "viewCounter": 1863, "lengthSeconds": 201,
    "startTime": "2024-03-06T00:04:00+09:00", "lastCommentTime": LATER, "categoryTags": "旅行",
    "tags": "ferry sea", "genre": "旅行・アウトドア",
}  # fmt: skip
VIMEO = {
    "uri": "/videos/919000111", "name": TITLE, "description": ABOUT, "type": "video",
    "link": "https://vimeo.com/919000111", "player_embed_url": "https://player.example/919000111",
    "duration": 201, "created_time": EARLIER, "modified_time": LATER, "release_time": ISO,
    "tags": [{"uri": f"/tags/{tag}", "name": tag, "tag": tag, "canonical": tag} for tag in TAGS],
    "categories": [{"uri": "/categories/travel", "name": "Travel"}], "stats": {"plays": 1863},
    "user": {"uri": "/users/101", "name": CHANNEL, "link": "https://vimeo.com/seafilms",
             "created_time": "2010-01-01T00:00:00+00:00"},
}  # fmt: skip
DAILYMOTION = {
    "id": "x8u0abc", "title": TITLE, "description": ABOUT, "channel": "travel", "owner": "x1fz4ii",
    "owner.screenname": CHANNEL, "created_time": 1709651040, "tags": TAGS, "views_total": 1863,
    "url": "https://www.dailymotion.com/video/x8u0abc",
}  # fmt: skip
TIKTOK = {
    "id": "6911000000000000001", "text": TITLE, "createTime": 1709651040, "playCount": 1863,
    "authorMeta": {"id": "6700000000000000001", "name": CHANNEL},
    "musicMeta": {"musicName": "original sound"}, "videoMeta": {"duration": 17},
    "webVideoUrl": "https://www.tiktok.com/@seafilms/video/6911000000000000001",
    "hashtags": [{"id": "100", "name": tag, "title": ""} for tag in TAGS],
}  # fmt: skip
STUDIO = f"""Content,Video title,Video publish time,Duration,Views
Total,,,,1863
 -kL9mN1oP2q,{TITLE},"Mar 5, 2024",201,1863
Showing top 500 results,,,,
"""
TAKEOUT = f"""Video ID,Approx Duration (ms),Video Category,Channel ID,Tag 1,Tag 2,Tag 3,\
Video Title (Original),Video Description (Original),Video Create Timestamp,Video Publish Timestamp
Zq1wX2eC3rV,186300,Travel,{CHANNEL},ferry,sea,,{TITLE},{ABOUT},{EARLIER},{ISO}
"""

EXPORTS = {
    "tiktok.json": (
        json.dumps([TIKTOK]),
        WHOLE | {"id": "6911000000000000001", "tags": TAGS, "description": None},
    ),
    "studio.csv": (
        STUDIO,
        {"id": "-kL9mN1oP2q", "title": TITLE, "published_at": TIME.replace(hour=0, minute=0)},
    ),
    "takeout.csv": (TAKEOUT, WHOLE | {"id": "Zq1wX2eC3rV", "tags": TAGS, "category": "Travel"}),
    "twitch.json": (
        json.dumps({"data": [TWITCH], "pagination": {}}),
        WHOLE | {"id": "335000111"},
    ),
    "peertube.json": (
        json.dumps({"total": 1, "data": [PEERTUBE]}),
        WHOLE | {"id": "42", "tags": TAGS, "category": "Travels"},
    ),
    "niconico.json": (
        json.dumps(
            {"meta": {"status": 200, "totalCount": 1, "id": "594513df"}, "data": [NICONICO]}
        ),
        WHOLE
        | {"id": "sm43000111", "channel": "1234", "tags": TAGS, "category": "旅行・アウトドア"},
    ),
    "vimeo.json": (
        json.dumps({"total": 1, "page": 1, "paging": {"next": None}, "data": [VIMEO]}),
        WHOLE | {"id": "https://vimeo.com/919000111", "tags": TAGS, "category": "Travel"},
    ),
    "dailymotion.json": (
        json.dumps({"page": 1, "limit": 10, "has_more": False, "list": [DAILYMOTION]}),
        WHOLE | {"id": "x8u0abc", "tags": TAGS},
    ),
}
