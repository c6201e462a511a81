"""Tell which of a file's columns hold which fields."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from vidmine_db.errors import UsageError
from vidmine_db.formats.metadata.values import tidy

# For each field, its usual names, best first. Letter case, spaces and punctuation do not count.
# The dotted names are those of nested JSON: the YouTube Data API's and Bilibili's.
_USUAL_NAMES = {
    "id": """external_id video_id id.videoId contentDetails.videoId snippet.resourceId.videoId
        youtube_id yt_id bvid bv bv号 视频id 視頻id 影片id id display_id aid av号 vid
        webpage_url video_url video_link 视频链接 视频地址 影片連結 影片網址
        url link 链接 网址 連結 網址""",
    "title": """title video_title snippet.title fulltitle video_name 标题 视频标题 视频名称 视频名
        作品标题 標題 影片標題 視頻標題 影片名稱 片名 name 名称 名稱""",
    "tags": """tags video_tags snippet.tags tag tag_name tag_names tag_list keywords hashtags
        标签 视频标签 关键词 关键字 標籤 影片標籤 關鍵字 關鍵詞""",
    "published_at": """published_at contentDetails.videoPublishedAt snippet.publishedAt
        video_published_at publish_date published_date publish_time published_time published
        publication_date date_published pubdate pubtime uploaded_at timestamp upload_date
        upload_time date_uploaded uploaded 发布时间 发布日期 上传时间 上传日期 投稿时间 發布時間
        發佈時間 發布日期 發佈日期 上傳時間 上傳日期 created_at create_time created date 日期""",
    "channel": """channel snippet.videoOwnerChannelTitle channel_title snippet.channelTitle
        channel_name uploader owner.name author author_name creator up主 up主名称 up主昵称 up
        up_name 作者 频道 频道名称 上传者 頻道 頻道名稱 上傳者 channel_id uploader_id""",
    "category": """category category_name categories genre 分类 类别 分区 视频分区 子分区 分類 類別
        分區 tname typename rank_tab category_id snippet.categoryId""",
    "path": """path file_path video_path file file_name video_file 路径 文件路径 文件名 文件
        路徑 檔案路徑 檔名 檔案""",
}
FIELDS = tuple(_USUAL_NAMES)

# Names that any program's data may have, and so are no sign of a list of videos.
_COMMON_NAMES = """id external_id url link 链接 网址 連結 網址 title 标题 標題 name 名称 名稱
    keywords timestamp created_at create_time created date 日期 author author_name creator 作者
    up category categories category_id genre 分类 类别 分類 類別 typename
    path file_path file file_name 路径 文件路径 文件名 文件 路徑 檔案路徑 檔名 檔案"""
# In a chart or a crawl, a column with one of the vague names says when the list was made.
_VAGUE_DATES = "date 日期 timestamp created_at create_time created"
_CHART = re.compile("rank|trending|排名|排行|热搜")


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """A column's name without what varies in its spelling."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def _plain_names(names: str) -> list[str]:
    return [plain(name) for name in names.split()]


USUAL = {field: _plain_names(names) for field, names in _USUAL_NAMES.items()}
COMMON = frozenset(_plain_names(_COMMON_NAMES))
VAGUE_DATES = frozenset(_plain_names(_VAGUE_DATES))
VAGUE_TITLES = frozenset(_plain_names("name 名称 名稱"))


@dataclass(frozen=True)
class Layout:
    """Where the fields are among one set of column names."""

    names: tuple[str, ...]
    places: Mapping[str, tuple[int, ...]]
    """For each field that is present, the columns that may hold it, best first."""
    chosen: frozenset[str]
    """The fields whose column the user named."""

    def column(self, field: str) -> str:
        """The plain name of a field's best column, or "" if it has none."""
        return plain(self.names[self.places[field][0]]) if field in self.places else ""

    @property
    def usable(self) -> bool:
        """Whether a row can make a video, or say something of one that is known by its id."""
        fields = self.places
        return "title" in fields or "path" in fields or ("id" in fields and len(fields) > 1)

    @property
    def titled(self) -> bool:
        return "title" in self.chosen or self.column("title") not in {"", *VAGUE_TITLES}

    @property
    def signs_of_video(self) -> int:
        """How many of the fields have a name that few other kinds of data would give them."""
        return sum(f in self.chosen or self.column(f) not in COMMON for f in self.places)


class Columns:
    """Recognises columns by their usual names, or by those that the user chose."""

    def __init__(self, chosen: Mapping[str, str] | None = None) -> None:
        self.chosen = {field.strip().lower(): name for field, name in (chosen or {}).items()}
        for field in self.chosen:
            if field not in FIELDS:
                raise UsageError(
                    f"--column names no field {field!r}; the fields are {', '.join(FIELDS)}"
                )
        self._unseen = {field for field, name in self.chosen.items() if name.strip()}
        self.layout = lru_cache(maxsize=256)(self._layout)

    def _layout(self, names: tuple[str, ...]) -> Layout:
        plain_names = [plain(name) for name in names]
        positions = {name: at for at, name in reversed(list(enumerate(plain_names))) if name}
        chosen = {
            field: positions[plain(name)]
            for field, name in self.chosen.items()
            if plain(name) in positions
        }
        self._unseen -= chosen.keys()
        free = {name: at for name, at in positions.items() if at not in chosen.values()}
        if any(map(_CHART.search, plain_names)):
            free = {name: at for name, at in free.items() if name not in VAGUE_DATES}
        places: dict[str, tuple[int, ...]] = {}
        for field, usual in USUAL.items():
            if field in chosen:
                places[field] = (chosen[field],)
            elif self.chosen.get(field) != "" and (at := [free[n] for n in usual if n in free]):
                places[field] = tuple(at)
        return Layout(names, places, frozenset(chosen))

    def find_header(self, rows: Iterable[Sequence[str]]) -> int | None:
        """Of a table's first rows, the one that names most fields."""
        best, most = None, 0
        for index, row in enumerate(rows):
            layout = self._layout(tuple(row))
            if layout.usable and len(layout.places) > most:
                best, most = index, len(layout.places)
        return best

    def unseen(self) -> list[str]:
        """The user's choices that no file had a column for."""
        return [f"{field}={self.chosen[field]}" for field in sorted(self._unseen)]


def no_columns_message(names: Iterable[str]) -> str:
    shown = ", ".join([tidy(name[:30]) for name in names if name][:12])
    return (
        f"no column holds a title or a path (found: {shown}); "
        "name one with --column title=NAME or --column path=NAME"
    )
