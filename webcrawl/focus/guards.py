"""Signs of traps. They lower a link's priority, and never forbid it."""

import re

_VALUES = re.compile(r"\d+|(?<==)[^&]+")
_CALENDAR = re.compile(r"calendar|[?&](?:month|year|date|day|week)=", re.IGNORECASE)
_NO_TEXT = re.compile(
    r"\.(?:gif|jpe?g|png|svg|webp|ico|bmp|tiff?|css|js|mp[34g]|avi|mov|wav|au|zip|rar|7z|gz|z|tar|tgz|exe|dmg|iso|ps|xlsx?|pptx?)$",
    re.IGNORECASE,
)


def pattern_of(url: str) -> str:
    """What the pages of one script share: the URL less its numbers and values. A plain name counts as its folder."""
    if "?" not in url:
        url = url.rstrip("/").rpartition("/")[0] if url.count("/") > 3 else url.rpartition("/")[0]
    return _VALUES.sub("", url)


def doubt_about(url: str) -> float:
    """From a URL alone: endless parameters, endless folders, a calendar, or a file with no text."""
    doubt = 20.0 if _NO_TEXT.search(url, len(url) - 6) else 0.0
    if (depth := url.count("/") - 2) > 4:
        folders = url.split("/")[3:]
        doubt += max(0, depth - 8) + 1.5 * max(0, len(folders) - len(set(folders)) - 1)
    if "?" in url or "alendar" in url:
        doubt += max(0, url.count("&") - 2) + 2.0 * bool(_CALENDAR.search(url)) + len(url) // 300
    return doubt
