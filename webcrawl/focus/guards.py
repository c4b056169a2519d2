"""Signs of traps. They lower a link's priority, and never forbid it."""

import re

_VALUES = re.compile(r"\d+|(?<==)[^&]+")
_CALENDAR = re.compile(r"calendar|[?&](?:month|year|date|day|week)=", re.IGNORECASE)
_NO_TEXT = re.compile(
    r"\.(?:gif|jpe?g|png|svg|webp|ico|bmp|tiff?|css|js|mp[34g]|avi|mov|wav|au|zip|rar|7z|gz|z|tar|tgz|exe|dmg|iso|ps|xlsx?|pptx?)$",
    re.IGNORECASE,
)
_ENDING = 6  # characters, in which a file's ending is looked for
_SHALLOW, _DEEP = 4, 8  # folders
_USUAL_PARAMETERS = 3
_LONG_QUERY = 300  # characters of a URL that has one

# What a link's priority loses for each sign.
PENALTIES = {"no_text": 20.0, "depth": 1.0, "repeated_folder": 1.5, "parameter": 1.0, "calendar": 2.0, "length": 1.0}


def pattern_of(url: str) -> str:
    """What the pages of one script share: the URL less its numbers and values. A plain name counts as its folder."""
    if "?" not in url:
        url = url.rstrip("/").rpartition("/")[0] if url.count("/") > 3 else url.rpartition("/")[0]
    return _VALUES.sub("", url)


def trap_penalty(url: str) -> float:
    """From a URL alone: endless parameters, endless folders, a calendar, or a file with no text."""
    penalty = PENALTIES["no_text"] if _NO_TEXT.search(url, len(url) - _ENDING) else 0.0
    if (depth := url.count("/") - "://".count("/")) > _SHALLOW:
        folders = url.split("/")[-depth:]
        penalty += PENALTIES["depth"] * max(0, depth - _DEEP)
        penalty += PENALTIES["repeated_folder"] * max(0, len(folders) - len(set(folders)) - 1)
    if "?" in url or "alendar" in url:
        penalty += PENALTIES["parameter"] * max(0, url.count("&") + 1 - _USUAL_PARAMETERS)
        penalty += PENALTIES["calendar"] * bool(_CALENDAR.search(url))
        penalty += PENALTIES["length"] * (len(url) // _LONG_QUERY)
    return penalty
