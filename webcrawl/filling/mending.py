"""Undoing what the conversion of a PDF file does to Chinese text: stray spaces, and lines broken in mid-sentence."""

import re

from webcrawl.text.labels import labelled_parts
from webcrawl.words import pattern

_WIDE = r"[\u2160-\u216b\u3000-\u303f\u4e00-\u9fff\uff00-\uffef—“”○㎡]"
_LABEL_AHEAD = r"(?![\u4e00-\u9fff]{2,10} ?[:：])"
_SPACED_NUMBER = re.compile(r"[\u4e00-\u9fff] \d[\d,.]* [\u4e00-\u9fff]|\d 号")
_BESIDE_WIDE = re.compile(rf"(?<={_WIDE}) {_LABEL_AHEAD}| (?={_WIDE}){_LABEL_AHEAD}")
_BESIDE_NARROW = re.compile(rf"(?<={_WIDE}) (?![\u4e00-\u9fff])|(?<![\u4e00-\u9fff]) (?={_WIDE}){_LABEL_AHEAD}")
_SPACED_LABEL = re.compile(r"(?<![\u4e00-\u9fff])(?:[\u4e00-\u9fff] ){1,5}[\u4e00-\u9fff](?= ?[:：])")
_GROUPING = re.compile(r"(?<=\d)，(?=\d{3}(?!\d))")
_PUNCTUATION = re.compile("[，。；]")
_FINISHED = re.compile(r"[。！？；;!?][”）)]?$")
_NUMBERED = re.compile(r"[(（]?(?:\d{1,2}|[一二三四五六七八九十]{1,2}) ?(?:[、)）]|[.．](?!\d))")
_WORD_END = re.compile(r"[\u4e00-\u9fff]")
_FULL_LINE = 25  # characters, short of which no line was broken for lack of room
_MAX_PARAGRAPH = 1000


def is_prose(line: str) -> bool:
    return bool(_PUNCTUATION.search(line))


def is_numbered(line: str) -> bool:
    return bool(_NUMBERED.match(line))


def mended(line: str) -> str:
    """A space between two Chinese words stays, unless the line sets its numbers off by spaces too."""
    line = _GROUPING.sub(",", _SPACED_LABEL.sub(lambda label: label[0].replace(" ", ""), line))
    if " " not in line:
        return line
    if _SPACED_NUMBER.search(line):
        return _BESIDE_WIDE.sub("", line)
    return _BESIDE_NARROW.sub("", line) if is_prose(line) else line


def runs_on(line: str, following: str) -> bool:
    """Whether the two are one paragraph."""
    if not _FULL_LINE <= len(line) <= _MAX_PARAGRAPH or line.isascii() or _FINISHED.search(line):
        return False
    if pattern("prose", "lead_ins", "{}[:：]$").search(line):
        return False
    if is_numbered(following) or not labelled_parts(following)[0][1]:
        return False
    return bool(_WORD_END.fullmatch(following)) or (is_prose(following) and (is_prose(line) or following[0] in "(（"))
