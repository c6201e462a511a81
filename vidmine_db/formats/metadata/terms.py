"""Reduce a column's name to terms. `Video publish time` and `发布时间` are both publish, time."""

import re
import unicodedata
from functools import lru_cache

UNKNOWN = "?"
"""The term of a word that is not listed here."""

# Each term, and the words that mean it, commonest first. Letter case and spaces do not count.
_WORDS = {
    "video": "video videos vídeo vidéo youtube yt 视频 視頻 影片 動画 동영상 видео",
    "post": """post aweme tiktok clip reel episode media content item resource 作品 笔记 内容 內容
        コンテンツ 콘텐츠 contenido contenu conteúdo inhalt""",
    "id": "id identifier 号",
    "external": "external",
    "bv": "bv bvid",
    "av": "av aid vid",
    "uuid": "uuid guid shortcode",
    "address": "url link permalink 链接 地址 网址 連結 網址",
    "page": "page web webpage share watch 分享",
    "title": "title 标题 標題 片名 タイトル 제목 titel titre título titolo название заголовок",
    "name": "name names label 名 名称 名稱",
    "display": "display full",
    "nickname": "nickname screenname login handle 昵称 暱稱",
    "text": "text caption message 文案 正文",
    "description": """description desc synopsis summary intro 描述 简介 簡介 介绍 说明 說明 説明
        설명 beschreibung descripción descrição описание""",
    "tags": "tags tag 标签 標籤 タグ 태그 теги etiquetas",
    "keywords": "keywords hashtag hashtags 关键词 关键字 關鍵字 關鍵詞",
    "original": "original",
    "list": "list",
    "publish": """publish published publication pub public posted 发布 發布 發佈 公開 게시
        veröffentlichung veröffentlichungs veröffentlicht publicación publicação публикации""",
    "release": "release released",
    "upload": "upload uploaded 上传 上傳 投稿 업로드",
    "create": "create created creation 创建",
    "start": "start",
    "taken": "taken phototaken recorded 拍摄",
    "time": "at on time datetime 时间 時間 時刻 日時 시간 zeitpunkt hora heure horário время",
    "timestamp": "timestamp ts",
    "date": "date 日期 日 datum fecha дата",
    "channel": "channel 频道 頻道 チャンネル 채널 kanal canal chaîne канал",
    "uploader": "uploader up主 上传者 上傳者 投稿者",
    "owner": "owner",
    "by": "by",
    "author": "author creator up 作者",
    "user": "user account 用户 账号",
    "category": "category categories 分类 类别 分類 類別 カテゴリ kategorie categoría catégorie",
    "genre": "genre typename",
    "section": "分区 子分区 分區 tname",
    "chart": "ranktab",
    "file": "file 文件 檔案 檔",
    "path": "path 路径 路徑",
    "site": "site website platform 平台 网站 網站",
    "extractor": "extractor iekey",
    # These say that a column is about something else, whatever other words it has.
    "other": """playlist album series season music song track game thumbnail cover image comment
        comments reply parent related chapter job count length number type language
        source origin copy duplicate reference""",
    # These change nothing.
    "": """the of to de del des do du la の snippet details contentdetails meta
        metadata info attributes node utc gmt iso""",
}
_TERMS = {word: term for term, words in _WORDS.items() for word in words.split()}
_PLACES = {word: at for words in _WORDS.values() for at, word in enumerate(words.split())}
_KNOWN = re.compile("|".join([*sorted(_TERMS, key=len, reverse=True), r"\d+"]))


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """A column's name without what varies in its spelling."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


@lru_cache(maxsize=4096)
def terms(name: str) -> frozenset[str]:
    """What the words of a name mean. A number has the term `nth`."""
    found = _terms_of_run(plain(name))
    if UNKNOWN in found:
        words = re.split(r"[\W_]+|(?<=[a-z])(?=[A-Z])", name)
        found = {term for word in words for term in _terms_of_run(plain(word))}
    return frozenset(found - {""})


@lru_cache(maxsize=4096)
def rarity(name: str) -> tuple[int, int]:
    """Of two names that mean the same, the better has fewer words, or commoner ones."""
    words = _KNOWN.findall(plain(name))
    return len(words), sum(_PLACES.get(word, 0) for word in words)


def _terms_of_run(letters: str) -> set[str]:
    """The terms of words that are written without spaces, if all of them are known."""
    words = _KNOWN.findall(letters)
    return {_TERMS.get(word, "nth") for word in words} if "".join(words) == letters else {UNKNOWN}
