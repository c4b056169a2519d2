"""Entities' names: when two are the same, and where running text has one."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from webcrawl.text.dates import find_dates
from webcrawl.text.normalize import fold, has_digit
from webcrawl.words import pattern

Name = tuple[str, ...]  # its numbers, its words and its Chinese characters

_TOKEN = re.compile(r"\d+|[a-z]+|[^\W_]")
_GLUED_BEFORE, _GLUED_AFTER = re.compile(r"[a-z\d][-/.]?$"), re.compile(r"[-/.]?\d|[-/]?[a-z](?![a-z])")
_LONG_CODE = 30  # characters; a shorter name with a digit is a code
_MIN_WORDY = 4  # tokens of a name without a digit that is looked for in text
_MAX_RUN = 200  # names from a first to a last
_REACH = 80  # characters before a bare number, in which its "Lots" must stand


@lru_cache(maxsize=65536)
def name_of(text: str) -> Name:
    """Lot 7 is 7, and G01号地块 is G01."""
    text = fold(text)
    bare = pattern("stages", "name_after", "{}$").sub(
        "", pattern("stages", "name_before", r"^(?:{}\W*)+").sub("", text)
    )
    return tuple(_TOKEN.findall(bare if has_digit(bare) else text))


def is_code(name: Name) -> bool:
    return sum(map(len, name)) < _LONG_CODE and any(map(str.isdigit, name))


def is_part(part: Name, whole: Name) -> bool:
    return any(whole[start : start + len(part)] == part for start in range(len(whole)))


def shape_of(name: Name) -> Name:
    return tuple("9" if token.isdigit() else token for token in name)


class Names:
    """The names that pages have given to entities, each as it was first written."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.written: dict[Name, str] = {}
        self._lengths: defaultdict[str, set[int]] = defaultdict(set)
        for text in texts:
            name = name_of(text)
            if is_code(name) or len(name) >= _MIN_WORDY:
                self.written.setdefault(name, text)
                self._lengths[name[0]].add(len(name))

    def in_text(self, text: str, *, is_name_cell: bool = False) -> list[Name]:
        """The longest that stand by themselves. A bare number counts after "Lot", or alone in a cell for names."""
        if is_name_cell and name_of(text) in self.written:
            return [name_of(text)]
        return list(dict.fromkeys(self._found(fold(text))))

    def _found(self, text: str) -> Iterator[Name]:
        matches = list(_TOKEN.finditer(text))
        tokens, end = tuple(match[0] for match in matches), 0
        for start, token in enumerate(tokens):
            for length in sorted(self._lengths.get(token, ()), reverse=True) if start >= end else ():
                name = tokens[start : start + length]
                if len(name) < length or name not in self.written:
                    continue
                before, after = text[: matches[start].start()], text[matches[start + length - 1].end() :]
                run, rest = self._run_from(name, after)
                if _stands_alone(name, before, rest):
                    end = start + length
                    yield from run
                    break

    def _run_from(self, first: Name, after: str) -> tuple[list[Name], str]:
        """The names of "G01至G03" or "Lots 7 to 9", or else only the first; and the text after them."""
        if not (first[-1].isdecimal() and (last := _last_of_run(first, after))):
            return [first], after
        numbers = range(int(first[-1]), int(last["number"]) + 1)[:_MAX_RUN]
        run = [(*first[:-1], str(number).zfill(len(first[-1]))) for number in numbers]
        return ([name for name in run if name in self.written], after[last.end() :]) if run else ([first], after)


def _last_of_run(first: Name, after: str) -> re.Match[str] | None:
    """In a code, a hyphen goes on with the code. In "Lot 7 to 8 June" the second number is a day."""
    joint = pattern("stages", "name_range").match(after)
    if joint is None or (joint[0] == "-" and len(first) > 1):
        return None
    if any(date.day and not date.start for date in find_dates(after[joint.end() :][:_REACH])):
        return None
    stem = "".join(rf"{re.escape(token)}\W?" for token in first[:-1])
    return re.compile(rf"(?:{stem})?(?P<number>\d{{1,9}})").match(after, joint.end())


def _stands_alone(name: Name, before: str, after: str) -> bool:
    before = before[-_REACH:]
    if (name[0].isascii() and _GLUED_BEFORE.search(before)) or (name[-1].isascii() and _GLUED_AFTER.match(after)):
        return False
    if len(name) > 1:
        return True
    joint = pattern("stages", "name_list").pattern
    listed = pattern("stages", "name_before", rf"{{}}\W*(?:\d+[a-z]?(?:[ ,]|{joint})+)*$").search(before)
    return bool(listed or pattern("stages", "name_after").match(after))
