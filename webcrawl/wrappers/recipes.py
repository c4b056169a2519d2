"""How a request follows from a row: learned from a few rows that were clicked, and filled in for the others."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Self
from urllib.parse import quote, quote_plus

from webcrawl.fetch import Fetch
from webcrawl.text.normalize import fold
from webcrawl.urls import without_anchor
from webcrawl.wrappers.listing import Listing, Opening, Role, Row

Record = dict[str, str | None]
Values = dict[str, str]
Pattern = list[str | list[str]]  # fixed texts, and pairs of a value's name and its spelling
_Spelled = dict[tuple[str, str], list[str]]  # by such a pair, how each row has it

_SPELLINGS: dict[str, Callable[[str], str]] = {
    "json": lambda value: json.dumps(value, ensure_ascii=False)[1:-1],
    "component": lambda value: quote(value, safe="!*'()", errors="replace"),
    "form": lambda value: quote_plus(value, errors="replace"),
    "address": lambda value: quote(value, safe="!*'();/?:@&=+$,#%", errors="replace"),
}
_DATE = re.compile(r"(\d{4})\D(\d\d)\D(\d\d)")
_MAX_VALUE = 500  # characters
_COMPARED = 20  # characters of a cell, since a page may cut it short


@dataclass(frozen=True)
class Recipe:
    """`link` is what people see, if rows have such an address. The rest is the request for the notice."""

    link: Pattern | None
    url: Pattern
    method: str = "GET"
    body: Pattern = field(default_factory=list)
    headers: dict[str, str] = field(default_factory=dict)

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Self:
        return cls(**saved)

    def opening(self, values: Values) -> Opening | None:
        """None if the row lacks a value."""
        url, body = filled(self.url, values), filled(self.body, values)
        if url is None or body is None or not url.startswith(("http://", "https://")):
            return None
        fetch = Fetch(without_anchor(url), self.method, body, self.headers)
        return Opening(fetch, filled(self.link, values) if self.link else None)


def values_of(listing: Listing, row: Row, records: Sequence[Record] = ()) -> Values:
    """All that a request may be made of, the most lasting first. `records` are those of the JSON behind the page."""
    shifting = {column.name for column in listing.columns if column.role in (Role.ORDINAL, Role.COUNTER)}
    cells = {f"cell {name}": cell for name, cell in row.fields.items() if name not in shifting}
    own = _record_behind(row, records) | row.handles | cells if row.elements else row.fields
    values = {name: value for name, value in own.items() if value and len(value) <= _MAX_VALUE}
    return values | _parts_of_dates(values)


def _parts_of_dates(values: Values) -> Values:
    parts: Values = {}
    for name, value in values.items():
        if day := _DATE.match(value):
            year, month, _ = day.groups()
            parts |= {f"{name} day": "".join(day.groups()), f"{name} month": year + month, f"{name} year": year}
    return parts


def _record_behind(row: Row, records: Sequence[Record]) -> Record:
    """The one that has more of the row's text than any other."""
    cells = [fold(cell).rstrip(".…")[:_COMPARED] for cell in row.fields.values() if cell]

    def shared(record: Record) -> tuple[int, int]:
        values = [fold(value) for value in record.values() if value]
        whole = sum(fold(cell) in values for cell in row.fields.values() if cell)
        return sum(len(cell) for cell in cells if any(cell in value for value in values)), whole

    scores = list(map(shared, records))
    best = max(scores, default=(0, 0))
    return records[scores.index(best)] if best[0] and scores.count(best) == 1 else {}


def filled(pattern: Pattern, values: Values) -> str | None:
    if not all(isinstance(part, str) or part[0] in values for part in pattern):
        return None
    return "".join(part if isinstance(part, str) else _SPELLINGS[part[1]](values[part[0]]) for part in pattern)


def pattern_of(texts: Sequence[str], rows: Sequence[Values]) -> Pattern | None:
    """What makes each row's text of its values. None if they differ in anything else."""
    spelled = _spelled(rows, is_json=texts[0][:1] in ("{", "["))
    pattern: Pattern = []
    rests, fixed = list(texts), ""
    while any(rests):
        if part := _next_value(spelled, rests, fixed):
            pattern += [fixed, list(part)]
            rests, fixed = [rest[len(word) :] for rest, word in zip(rests, spelled[part], strict=True)], ""
        elif len({rest[:1] for rest in rests}) == 1:
            rests, fixed = [rest[1:] for rest in rests], fixed + rests[0][0]
        else:
            return None
    return [*pattern, fixed]


def _spelled(rows: Sequence[Values], *, is_json: bool) -> _Spelled:
    spellings = [how for how in _SPELLINGS if (how == "json") == is_json]
    names = [name for name in rows[0] if all(name in row for row in rows)]
    return {(name, how): [_SPELLINGS[how](row[name]) for row in rows] for name in names for how in spellings}


def _next_value(spelled: _Spelled, rests: list[str], before: str) -> tuple[str, str] | None:
    fitting = [part for part, words in spelled.items() if _stands_next(part[0], words, rests, before)]
    return max(fitting, key=lambda part: len(spelled[part][0]), default=None)


def _stands_next(name: str, words: list[str], rests: list[str], before: str) -> bool:
    """A value that the rows share may be there by chance, unless it is a date or stands under its own name."""
    if not all(map(str.startswith, rests, words)):
        return False
    is_named = before.lower().rstrip('"=: ').endswith(name.lower()) and not rests[0][len(words[0]) :][:1].isalnum()
    is_dated = name.endswith((" day", " month", " year")) and before[-1:] in "/=t_"
    return len(set(words)) > 1 or is_named or is_dated
