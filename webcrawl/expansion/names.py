"""When two spellings are one name."""

import re
import unicodedata
from functools import lru_cache

from webcrawl.text.normalize import plain_forms
from webcrawl.words import pattern

MAX_NAME = 60  # characters

_MAX_TEXT = 3 * MAX_NAME  # with its marks and remark

_MARKS = re.compile(r"\[[^\]]{0,20}\]|[*†‡§^¹²³⁰⁴-⁹①-⑳]+$|^[\s•·▪*-]+|^(?:\d{1,3}[.、)]\s*(?=[^\d\s]))")
_REMARK = re.compile(r"\s*[(（][^()（）]*[)）]$")
_BRACKETED = re.compile(r"[\[【]([^\]】]+)[\]】]")
_NOT_ALNUM = re.compile(r"(?<!\d)[^\w+#]+|[^\w+#]+(?!\d)|_")  # C# is not C, nor 1-12 11-2
_PADDED = re.compile(r"(?<=[\u4e00-\u9fff]) (?=[\u4e00-\u9fff])")
_CODE = re.compile(r"(?:19|20)\d\d-\d{1,4}|(?=.*[^\W\d_])\S{3,}")  # as a parcel's number is


@lru_cache(maxsize=65536)
def clean_name(text: str) -> str:
    """The text without its bullet, footnote marks and closing remark; empty if it can be no name."""
    if len(text) > _MAX_TEXT:
        return ""
    name = " ".join(text.split())
    name = whole[1] if (whole := _BRACKETED.fullmatch(name)) else name
    name = _MARKS.sub("", _REMARK.sub("", _MARKS.sub("", name).rstrip())).strip(" ,;:，；：、|/")
    if pattern("content", "no_name").fullmatch(name.lower()):
        return ""
    name = name if name.isascii() else _PADDED.sub("", name)
    is_mostly_letters = sum(map(str.isalpha, name)) >= len(name) / 2
    return name if len(name) <= MAX_NAME and (is_mostly_letters or _CODE.fullmatch(name)) else ""


@lru_cache(maxsize=65536)
def key_of(name: str) -> str:
    """The same whatever the case, width, accents, spaces or punctuation."""
    return _NOT_ALNUM.sub("", unicodedata.normalize("NFD", plain_forms(clean_name(name) or name)).casefold())
