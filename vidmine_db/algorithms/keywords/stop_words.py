"""Words that say nothing of a subject. The lists are short: `world`, `fire` and `UK` are news."""

_ENGLISH = """
    a about after again all also am an and any are as at be because been before being between both
    but by can could did do does doing during each for from had has have having he her here hers him
    his how i if in into is it its me more most my no nor not of off on once only or other our
    out over own s same she should so some such than that the their them then there these they this
    those through to too under until up us very was we were what when where which while who whom why
    will with would you your amp com http https vs www
"""
_CHINESE = """
    是 有 没有 不是 就是 还是 不 也 都 就 还 又 很 太 最 更 再 才 没 会 能 要 让 说 到 来 去 做 看
    想 上 下 中 里 后 前 个 一 一个 人 时 大 小 多 好 可以 什么 怎么 如何 为何 为什么
"""
STOP_WORDS = frozenset(_ENGLISH.split() + _CHINESE.split())

# In capitals these are names and no stop words.
ACRONYMS = frozenset({"US", "WHO", "IT"})

# What cameras, phones and editors call a file. They can be searched, and are no subject.
_PLACEHOLDERS = """
    img image vid video videos dsc dscf dscn dcim mov mvi gopr pxl dji cimg pict mah clip clips
    untitled copy file mp4 mkv avi webm wmv flv mpg mts
"""
PLACEHOLDERS = frozenset(_PLACEHOLDERS.split())
