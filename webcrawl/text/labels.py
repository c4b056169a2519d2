"""Labels: the words that name the value after them, as in "Area: 12 ha"."""

import re
from functools import lru_cache

from webcrawl.text.normalize import fold, has_digit
from webcrawl.words import pattern

__all__ = ["ends_in_colon", "is_known_label", "label_in", "labelled_parts"]

_CHINESE = r"[\u4e00-\u9fff]{2,10}(?:[(（][\u4e00-\u9fff]{1,4}[)）][\u4e00-\u9fff]{1,6})?"  # as 中标（成交）金额
_SPACED = r"[^\W\d_][^\W\d_.]{1,15}\.?(?: [^\W\d_]{1,12}\.?){0,2}"
_LABEL = rf"(?:{_CHINESE}|{_SPACED})(?: ?[(（][^()（）]{{1,12}}[)）])?"
_LABELLED = re.compile(
    rf"(?:^|(?<=[\s|;；,，。、])|(?<=^[(（][一二三四五六七八九十\d][)）]))({_LABEL}) ?(?:：|:(?!//))\s*"
)
_ONLY_LABEL = re.compile(rf"({_LABEL}) ?[:：]")
_UNIT = re.compile(r" ?\([^()]*\)$")
_MAX_LABEL = 36  # bytes
_AROUND_VALUE = " |;；,，。"


def ends_in_colon(text: str) -> bool:
    return text.endswith((":", "："))


def label_in(text: str) -> str | None:
    """The label, if the text is one with its colon and no more."""
    match = _ONLY_LABEL.fullmatch(text) if ends_in_colon(text) else None
    return match[1] if match else None


def labelled_parts(text: str) -> list[tuple[str | None, str]]:
    """What stands before the first label, under None; then each label with its value."""
    found = list(_LABELLED.finditer(text)) if ":" in text or "：" in text else []
    starts = [*(match.start() for match in found), len(text)]
    values = ((match[1], text[match.end() : end]) for match, end in zip(found, starts[1:], strict=True))
    return [(label, value.strip(_AROUND_VALUE)) for label, value in [(None, text[: starts[0]]), *values]]


@lru_cache(maxsize=4096)
def is_known_label(text: str) -> bool:
    """Whether the text ends as labels do, by words/labels.toml."""
    words = _UNIT.sub("", fold(text).rstrip(" :"))
    words = words if words.isascii() else words.replace(" ", "")
    return (
        len(words.encode()) <= _MAX_LABEL
        and not has_digit(words)
        and bool(pattern("labels", "endings", "{}$").search(words))
    )
