"""The changes that a notice states, in sentences or in a table of old and new. No column is known here."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from webcrawl.text.normalize import fold, has_digit
from webcrawl.text.quantities import split_unit
from webcrawl.words import pattern, words

_AROUND = " :,\"'“”‘’「」"
_MAX_HEADER = 24  # characters
_MAX_LEAD = 120
_SIGNS = {"decrease": -1, "increase": 1}
_AMOUNT = r"(?i:{})[£$€¥]?\d(?:[^,。;. (]|[.,](?=\d))*(?: (?!(?:and|to|from|for|on|in|as|with)\b)[a-z]+)?"
_CLAUSE_END = re.compile(r"[。;,](?!\d)|\. ")

Cell = tuple[int, int]  # its row and its column


class Change(NamedTuple):
    """`lead` is the text before it, which may name the column. `old` is empty if the notice does not give it."""

    lead: str
    old: str
    new: str
    unit: str | None = None  # of its header
    sign: int = 0  # 1 or -1 if `new` is only the difference


def changes_in(text: str, lead: str = "") -> list[tuple[range, Change]]:
    """Each with the stretch of the text that states it."""
    matches: list[re.Match[str]] = []
    for match in (match for frame in _frames() for match in frame.finditer(text)):
        if not _overlaps(match, matches):
            matches.append(match)
    found, start = [], 0
    for match in sorted(matches, key=re.Match.start):
        old = match.groupdict().get("old") or ""
        first = min(match.start("new"), match.start("old")) if old else match.start("new")
        before = text[start:first]
        change = Change(f"{lead} {before}"[-_MAX_LEAD:].strip(), old.strip(_AROUND), match["new"].strip(_AROUND))
        found.append((range(first, match.end()), change))
        start = match.end()
    return [*_differences(text, lead, matches), *found]


def _differences(text: str, lead: str, taken: list[re.Match[str]]) -> Iterator[tuple[range, Change]]:
    """Only its own clause may name the column."""
    for key, sign in _SIGNS.items():
        for match in pattern("stages", key, _AMOUNT).finditer(text):
            before = _CLAUSE_END.split(f"{lead} {text[: match.start()]}"[-_MAX_LEAD:])[-1]
            clause = before + _CLAUSE_END.split(text[match.start() :])[0]
            if not (_overlaps(match, taken) or pattern("stages", "per_unit").search(fold(clause))):
                yield range(*match.span()), Change(before.strip(), "", match[0], sign=sign)


def _overlaps(match: re.Match[str], others: list[re.Match[str]]) -> bool:
    return any(match.start() < other.end() and other.start() < match.end() for other in others)


def changes_in_table(grid: Sequence[Sequence[str]]) -> dict[Cell, Change]:
    """By the cell of the new value. The words for old and new may head columns or rows."""
    across = dict(_under_headers(grid))
    turned = list(zip(*grid, strict=False))
    return across or {(row, column): change for (column, row), change in _under_headers(turned)}


def _under_headers(grid: Sequence[Sequence[str]]) -> Iterator[tuple[Cell, Change]]:
    pairs: dict[int, int | None] = {}
    headers: list[str] = []
    for number, line in enumerate(grid):
        if found := _old_for_new(line):
            above = grid[number - 1] if number else line
            pairs, headers = found, [" ".join(dict.fromkeys(texts)) for texts in zip(above, line, strict=False)]
        else:
            yield from (((number, new), change) for new, change in _in_line(line, pairs, headers))


def _in_line(line: Sequence[str], pairs: dict[int, int | None], headers: list[str]) -> Iterator[tuple[int, Change]]:
    others = " ".join(text for place, text in enumerate(line) if place not in {*pairs, *pairs.values()})
    for new, old in pairs.items():
        before = "" if old is None else line[old]
        if line[new] not in ("", before):
            unit = next(filter(None, (split_unit(text)[1] for text in (headers[new], *line))), None)
            yield new, Change(f"{others} {headers[new]}"[-_MAX_LEAD:], before, line[new], unit)


def _old_for_new(line: Sequence[str]) -> dict[int, int | None]:
    """If the line is a header: each place of new values, with that of their old ones."""
    olds = _headed(line, "old_header")
    news = [place for place in _headed(line, "new_header") if place not in olds]
    if len(olds) == len(news):
        return dict(zip(news, olds, strict=True))
    if olds:
        return {new: min(olds, key=lambda old: (abs(new - old), old)) for new in news}
    return {} if has_digit("".join(line)) else dict.fromkeys(news)


def _headed(line: Sequence[str], key: str) -> list[int]:
    return [place for place, text in enumerate(line) if _is_header(text, key)]


def _is_header(text: str, key: str) -> bool:
    is_short = len(text) <= _MAX_HEADER and not has_digit(text)
    return is_short and bool(pattern("stages", key).search(fold(text)))


@cache
def _frames() -> list[re.Pattern[str]]:
    return [re.compile(frame) for frame in words("stages", "changes")]
