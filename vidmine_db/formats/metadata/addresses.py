"""What a web address says: a video's site, its id and part, or that it is signed and secret."""

import re

VIDEO_PAGE = re.compile(
    r"(?:youtube\.com/(?:watch\?(?:\S*&)?v=|shorts/|embed/|live/)|youtu\.be/)([\w-]{11})"
    r"|bilibili\.com/video/(BV\w{10}|av\d+)"
)
URL = re.compile(r"[a-z][a-z0-9+]+://", re.IGNORECASE)
_HOST = re.compile(
    r"(?:https?:)?(?://)?(?:[^/@\s]*@)?(?:(?:www|m|mobile|music|player)\.)?"
    r"([\w-]+(?:\.[\w-]+)+)(?:[:/?#]|$)"
)
_PART = re.compile(r"bilibili\.com/video/[^?]*\?(?:\S*&)?p=(\d+)")
_SIGNED = re.compile(
    r"://[^/@\s]+:[^/@\s]*@|/expire/"
    r"|[?&;][\w-]*(?:sig|sign|signature|token|expires?|policy|hmac|hdnts|auth|key|secret|oe)=",
    re.IGNORECASE,
)
# Searching a long text for an address would take square time, and pages have short ones.
_LONGEST_PAGE = 500


def is_video_page(value: object) -> bool:
    """Whether a value is nothing but the address of a video on a site that we know."""
    return isinstance(value, str) and " " not in value.strip() and id_in(value) is not None


def id_in(address: str) -> str | None:
    """The id in the address of a video on a site that we know."""
    found = VIDEO_PAGE.search(address[:_LONGEST_PAGE])
    return found and (found[1] or found[2])


def part_ending(address: str) -> str:
    """What yt-dlp adds to the id for a later part of an upload, such as `_p2`."""
    found = _PART.search(address[:_LONGEST_PAGE])
    return f"_p{int(found[1])}" if found and int(found[1]) > 1 else ""


def is_signed(text: str) -> bool:
    """Whether text is an address that carries a password or a signature."""
    may_be = "=" in text or "@" in text or "/expire/" in text
    return bool(may_be and URL.match(text) and _SIGNED.search(text))


def host(address: str) -> str | None:
    """The site of a page. A signed address has none, since it leads to a server of files."""
    if _SIGNED.search(address[:_LONGEST_PAGE]) and not id_in(address):
        return None
    found = _HOST.match(address[:_LONGEST_PAGE].strip().lower())
    return found and found[1].replace("youtu.be", "youtube.com")


def folder(address: str) -> str:
    """What lies between the host and the last word of an address, as in `/lectures/3`."""
    path = re.split("[?#]", address[:_LONGEST_PAGE])[0].rstrip("/")
    return "".join(f"/{name}" for name in path.split("/")[3:-1] if name.isprintable())


def same_site(one: str, other: str) -> bool:
    """Whether two sites are one. A row may name a site, as `vimeo`, or give its host."""
    return one == other or one in other.split(".") or other in one.split(".")
