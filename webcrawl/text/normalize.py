"""The forms in which texts are shown and compared."""

import re
import unicodedata

# Raised, lowered and circled digits and fractions, which NFKC would make part of a number that they touch.
_SMALL = "[²³¹⁰⁴-⁻₀-₉①-⑳⓪㉑-㉟㊱-㊿¼-¾⅐-⅞]"
_ANY_SMALL = re.compile(_SMALL)
_BESIDE_NUMBER = re.compile(rf"((?<=\d){_SMALL}++|(?<!{_SMALL}){_SMALL}++(?=\d))")


def squeeze(text: str) -> str:
    """The text with each run of white space as one space, and none at the ends."""
    return " ".join(text.split())


def plain_forms(text: str) -> str:
    """NFKC, except that an exponent or a footnote's mark never joins a number: m² is m2, but 10⁴ is not 104."""
    if unicodedata.is_normalized("NFKC", text):
        return text
    parts = _BESIDE_NUMBER.split(text) if _ANY_SMALL.search(text) else [text]
    parts[::2] = [unicodedata.normalize("NFKC", part) for part in parts[::2]]
    return "".join(parts)


def fold(text: str) -> str:
    """The form in which texts are compared: without case, width or extra white space."""
    return squeeze(plain_forms(text).casefold())


def has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def byte_size(text: str) -> int:
    """The length in UTF-8, by which Chinese and English texts that say as much are about as long."""
    return len(text.encode("utf-8", "replace"))
