"""From a PDF's characters to lines, and from wrapped lines back to their text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple
from unicodedata import normalize

from webcrawl.documents.pdf_pages import Char
from webcrawl.documents.writing import CHINESE

# Shares of a character's size
_SAME_LINE = 0.55
_WORD_GAP = 0.15
_CHINESE_GAP = 0.6  # Word sets Chinese a little apart from digits
_COLUMN_GAP = 0.9
_OVERPRINT = 0.3  # of its width: bold is faked by printing twice

_IS_CHINESE = re.compile(f"[{CHINESE}]")
_WHOLE_VALUE = re.compile(r"\d{4}[-/.]\d\d?[-/.]\d\d$|%$")
_DATE = re.compile(r"\d{4}[-/.年]\d\d?[-/.月]\d\d?日?")
_TIME = re.compile(r"\d\d:\d\d")
_DIGIT = re.compile(r"\d")
_DECIMAL = re.compile(r"\d\.\d+$")
_OWN_START = re.compile(r"[\d,]+\.\d|\d\d?:\d\d")
# Fonts give Kangxi radicals for the characters that look the same, and ligatures for letters.
_PLAIN_FORMS = {code: normalize("NFKC", chr(code)) for code in (*range(0x2F00, 0x2FD6), *range(0xFB00, 0xFB07))}


class Span(NamedTuple):
    """Text with no wide gap in it."""

    left: float
    right: float
    text: str


@dataclass
class Line:
    spans: list[Span]
    y: float
    size: float
    first_width: float  # of its first character
    ends_in_space: bool

    @property
    def text(self) -> str:
        return " ".join(span.text for span in self.spans)

    @property
    def left(self) -> float:
        return self.spans[0].left

    @property
    def right(self) -> float:
        return self.spans[-1].right


def lines_of(chars: Iterable[Char]) -> list[Line]:
    rows: list[list[Char]] = []
    for char in sorted(chars, key=attrgetter("y")):
        if not rows or char.y - rows[-1][0].y > _SAME_LINE * max(char.size, rows[-1][0].size):
            rows.append([])
        rows[-1].append(char)
    return [_line(sorted(row)) for row in rows if not all(char.text.isspace() for char in row)]


def _line(chars: list[Char]) -> Line:
    inked = [char for char in chars if not char.text.isspace()]
    first = inked[0]
    spans, left, text, last, spaced = [], first.left, first.text, first, False
    for char in chars[chars.index(first) + 1 :]:
        if char.text.isspace():
            spaced = True
        elif not _is_overprint(last, char):
            if char.left - last.right > _COLUMN_GAP * char.size:
                spans.append(Span(left, last.right, text.translate(_PLAIN_FORMS)))
                left, text = char.left, ""
            elif spaced or _is_word_gap(last, char):
                text += " "
            text, last, spaced = text + char.text, char, False
    spans.append(Span(left, last.right, text.translate(_PLAIN_FORMS)))
    middle = inked[len(inked) // 2]
    return Line(spans, middle.y, middle.size, first.right - first.left, spaced)


def _is_overprint(last: Char, char: Char) -> bool:
    return char.text == last.text and char.left - last.left < _OVERPRINT * (last.right - last.left)


def _is_word_gap(last: Char, char: Char) -> bool:
    gap = char.left - last.right
    if gap <= _WORD_GAP * char.size:
        return False
    return gap > _CHINESE_GAP * char.size or not _IS_CHINESE.search(last.text + char.text)


def joint(line: Line, following: Line, *, is_full: bool) -> str:
    """What stood between two lines: a space or nothing. A full line has no room for one more character."""
    end, start = line.text.rpartition(" ")[2], following.text.partition(" ")[0]
    if _IS_CHINESE.match(end[-1:]):
        return ""
    if _IS_CHINESE.match(start):
        return "" if is_full else " "
    if line.ends_in_space or _stand_apart(end, start):
        return " "
    is_cut_code = is_full and end == line.text and bool(_DIGIT.search(end + start))
    return "" if is_cut_code or end.endswith(("-", "/")) else " "


def _stand_apart(end: str, start: str) -> bool:
    return are_two_values(end, start) or bool(_TIME.match(start))


def is_date_and_time(first: str, second: str) -> bool:
    return bool(_DATE.fullmatch(first) and _TIME.match(second))


def are_two_values(end: str, start: str) -> bool:
    """Whether they cannot be the halves of one number or date."""
    return bool(_WHOLE_VALUE.search(end) or (_DECIMAL.search(end) and _OWN_START.match(start)))
