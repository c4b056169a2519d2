"""The one reader of numbers as people write them."""

import re

__all__ = ["read_count"]

_COUNT = re.compile(
    r"(\d{1,3}(?:[,. \xa0\u202f]\d{3})+(?![\d.,]*\s?[kKmM万千w])|\d{1,12}(?:[.,]\d{1,3})?)"
    r" ?([kKmMw](?![a-zA-Z])|[万千亿])?"
)
_SCALES = {"k": 1e3, "千": 1e3, "w": 1e4, "万": 1e4, "m": 1e6, "亿": 1e8}


def read_count(text: str) -> int | None:
    """The first whole number in a text: 1,997 and 1.997 are 1997, 2K is 2000, 1.2万 is 12000."""
    match = _COUNT.search(text)
    if not match:
        return None
    if match[2]:
        return round(float(re.sub(r"\s", "", match[1]).replace(",", ".")) * _SCALES[match[2].lower()])
    return int(re.sub(r"[.,]\d\d?$|\D", "", match[1]))
