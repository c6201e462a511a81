"""What particular sites and downloaders do that no reading of names and values could tell."""

import html
import re
from typing import Any

_YOUTUBE_VIDEOS = ("youtube#video", "youtube#playlistItem", "youtube#searchResult")
# How yt-dlp's extractors of lists are named, and the addresses of YouTube's lists.
_LIST_EXTRACTOR = re.compile("(?:Tab|Playlist|Channel|User|Album|Series|Season|Collection)$")
_LIST_PAGE = re.compile(r"youtube\.com/(?:playlist\?|channel/|@)")
_SEARCH_MARK = re.compile('<em class="keyword">(.*?)</em>')


def is_no_video(item: dict[str, Any]) -> bool:
    """Whether an object that has a title is a playlist, a channel or a category."""
    if isinstance(kind := item.get("id.kind") or item.get("kind"), str) and "youtube#" in kind:
        return kind not in _YOUTUBE_VIDEOS
    if (kind := item.get("_type")) in ("url", "url_transparent"):
        extractor, address = str(item.get("ie_key")), str(item.get("url"))
        return bool(_LIST_EXTRACTOR.search(extractor) or _LIST_PAGE.search(address))
    return kind in ("playlist", "multi_video")


def mend(item: dict[str, Any]) -> None:
    """Make an object's members, with dotted names for nested ones, mean what they seem to."""
    kind = item.get("kind")
    if kind == "youtube#searchResult":
        # Only this reply escapes its text for HTML.
        for key in ("snippet.title", "snippet.channelTitle", "snippet.description"):
            if isinstance(item.get(key), str):
                item[key] = html.unescape(item[key])
    elif kind == "youtube#playlistItem":
        # These say who added the video to the playlist, and when.
        for key in ("snippet.publishedAt", "snippet.channelTitle", "snippet.channelId"):
            item.pop(key, None)
    elif "photoTakenTime" in item:
        # Google Photos gives the file's name as the title.
        item["title"] = None
    elif "viewCounter" in item and isinstance(item.get("tags"), str):
        # Niconico joins tags by spaces, which elsewhere belong to a tag.
        item["tags"] = item["tags"].split()


def unmarked(title: str) -> str:
    """A title without the marks that Bilibili's search puts around the words that it found."""
    return (
        html.unescape(_SEARCH_MARK.sub(r"\1", title)) if '<em class="keyword">' in title else title
    )
