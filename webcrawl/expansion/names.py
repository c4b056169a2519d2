"""When two spellings are one name."""

import re
import unicodedata
from functools import lru_cache

MAX_NAME = 60  # characters

_MARKS = re.compile(r"\[[^\]]{0,20}\]|[*†‡§#^¹²³⁰⁴-⁹①-⑳]+$|^[\s•·▪*-]+|^(?:\d{1,3}[.、)]\s*(?=[^\d\s]))")
_REMARK = re.compile(r"\s*[(（][^()（）]*[)）]$")
_BRACKETED = re.compile(r"[\[【]([^\]】]+)[\]】]")
_NOT_ALNUM = re.compile(r"[\W_]+")


@lru_cache(maxsize=65536)
def clean_name(text: str) -> str:
    """The text without its bullet, footnote marks and closing remark; empty if it can be no name."""
    if len(text) > 3 * MAX_NAME:
        return ""
    name = " ".join(text.split())
    name = whole[1] if (whole := _BRACKETED.fullmatch(name)) else name
    name = _MARKS.sub("", _REMARK.sub("", _MARKS.sub("", name).rstrip())).strip(" ,;:，；：、|/")
    letters = sum(map(str.isalpha, name))
    is_code = letters > 0 and " " not in name and len(name) > 4  # as a parcel's number is
    long_enough = len(name) > 1 or not name.isascii()
    return name if long_enough and len(name) <= MAX_NAME and (2 * letters >= len(name) or is_code) else ""


@lru_cache(maxsize=65536)
def key_of(name: str) -> str:
    """The same whatever the case, width, accents, spaces or punctuation."""
    return _NOT_ALNUM.sub("", unicodedata.normalize("NFKD", clean_name(name) or name).casefold())
