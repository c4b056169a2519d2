"""The records of a JSON or XML reply. Their keys are the column names."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import chain
from math import log, prod
from typing import Self

from webcrawl.dom.json_values import Json, Path, at, dumps, is_named, json_of, leaves, opened
from webcrawl.jsonlists.arrays import SAMPLE, has_records, header_of, records_in, records_path
from webcrawl.jsonlists.groups import EACH, gathered
from webcrawl.page import Page
from webcrawl.text.dates import read_date
from webcrawl.text.epochs import epoch_day, is_epoch
from webcrawl.words import pattern
from webcrawl.wrappers.listing import Column, Listing, Role, Row, carried_names
from webcrawl.wrappers.roles import named_role, role_of

_MAX_COLUMNS = 500
_TITLE_SAMPLE = 5
_MIN_DATES = 3  # that show an order
_ENOUGH_TITLE = 60  # bytes; more make a column no likelier
_MAX_TITLE = 300  # bytes; a longer text is rather a summary
_TITLE_FACTORS = {"is_address_or_json": 0.0, "is_long": 0.5}
_ADDRESS = re.compile(r"(?:https?:|\.{0,2}/)\S+|\S+\.s?html?")

Cells = dict[str, str | None]


def infer_json_wrapper(page: Page, rows: str | None = None) -> "JsonWrapper | None":
    """`rows` is the path to the array, as in data.list."""
    data = json_of(page)
    path = _path_in(rows, data) if rows else records_path(data, page.url)
    records = [] if path is None else records_in(gathered(data, path))
    return JsonWrapper(path or (), header=header_of(data, records)) if records else None


def _path_in(rows: str, data: Json) -> Path:
    """In days.*.events a star stands for every group, and in list[*] for every record."""
    path = tuple(re.findall(r"[^.\[\]/]+", rows.removeprefix("$")))
    readings = (path, path[:-1]) if path[-1:] == (EACH,) else (path,)
    return next((one for one in readings if gathered(data, one)), tuple(key for key in path if key != EACH))


@dataclass(frozen=True, slots=True)
class JsonListing(Listing):
    path: Path = ()  # to the records


@dataclass
class JsonWrapper:
    path: Path
    columns: list[Column] = field(default_factory=list)
    link: str | None = None
    names: dict[str, str] = field(default_factory=dict)  # of keys whose columns are called as in an earlier layout
    header: list[str] = field(default_factory=list)  # the keys for records that are arrays

    def apply(self, page: Page) -> Listing | None:
        data = json_of(page)
        found = gathered(data, self.path)
        if found is None:
            return JsonListing(self.columns, [], self._outer_path) if self._is_empty_list(data) else None
        records = self._records(found)
        if records is None:
            return None
        header = self.header and (header_of(data, records) or self.header)
        rows = [self._renamed(_cells(record, header)) for record in records if record != header]
        names = dict.fromkeys(chain.from_iterable(rows))
        if self._has_other_columns(names):
            return None
        self._add_columns(list(names), rows)
        return JsonListing(self.columns, [self._row(page, cells) for cells in rows], self._outer_path)

    @property
    def _outer_path(self) -> Path:
        """To the records, or to the array of their groups."""
        return self.path[: self.path.index(EACH)] if EACH in self.path[:-1] else self.path

    def inherit(self, old: list[Column], listing: Listing, known: dict[int, Cells]) -> None:
        """Take over the names of an earlier wrapper's columns. `known` has old cells of rows, by their places."""
        self.names = carried_names(old, listing, known, named={column.name for column in self.columns})
        self.columns = [Column(self.names[column.name], column.role) for column in self.columns]
        self.link = self.link and self.names[self.link]

    def to_json(self) -> str:
        columns = [[column.name, column.role] for column in self.columns]
        return json.dumps([self.path, columns, self.link, self.names, *filter(None, [self.header])])

    @classmethod
    def from_json(cls, text: str) -> Self:
        path, columns, *rest = json.loads(text)
        return cls(tuple(path), [Column(name, Role(role)) for name, role in columns], *rest)

    def _records(self, found: Json) -> list[Json] | None:
        """In XML, and in JSON that was made of it, a lone record stands in no array."""
        if isinstance(found, dict) and found:
            is_lone = self.columns and not self._has_other_columns(self._renamed(_cells(found, [])))
            return [found] if is_lone else records_in(found) or None
        return records_in(found) if isinstance(found, list | dict) else None

    def _is_empty_list(self, data: Json) -> bool:
        """An empty list may be sent as null, or with its key left out."""
        holder = at(data, self._outer_path[:-1])
        return bool(self.path) and (not holder or isinstance(holder, dict)) and not has_records(data)

    def _renamed(self, cells: Cells) -> Cells:
        return {self.names.get(key, key): value for key, value in cells.items()} if self.names else cells

    def _has_other_columns(self, names: Collection[str]) -> bool:
        shared = sum(column.name in names for column in self.columns)
        return shared < min(len(names), len(self.columns)) / 2

    def _row(self, page: Page, cells: Cells) -> Row:
        fields = {column.name: cells.get(column.name) for column in self.columns}
        return Row(fields, page.link(cells.get(self.link or "")))

    def _add_columns(self, names: list[str], rows: list[Cells]) -> None:
        known = {column.name for column in self.columns}
        values = {name: _values(name, rows) for name in names if name not in known}
        roles = {name: _role(name, texts) for name, texts in values.items()}
        if not known:
            roles |= dict.fromkeys(_positions(values, roles), Role.ORDINAL)
            self.link = _link_column(values)
            if title := _title_column(values, roles, self.link):
                roles[title] = Role.TITLE
        self.columns = [*self.columns, *(Column(name, role) for name, role in roles.items())][:_MAX_COLUMNS]


def _values(name: str, rows: list[Cells]) -> list[str]:
    return [value for row in rows if (value := row.get(name))]


def _positions(values: dict[str, list[str]], roles: dict[str, Role]) -> list[str]:
    """Codes that count up from the top of a list that has its newest first. Real ids would fall with the dates."""
    if not any(_run_back(values[name]) for name, role in roles.items() if role is Role.DATE):
        return []
    return [name for name, role in roles.items() if role is Role.CODE and _counts_from_top(values[name])]


def _counts_from_top(values: list[str]) -> bool:
    return any(values == [str(first + place) for place in range(len(values))] for first in (0, 1))


def _run_back(dates: list[str]) -> bool:
    read = (epoch_day(text, "") or ((span := read_date(text)) and span.day) for text in dates)
    days = [day for day in read if day]
    return len(days) >= _MIN_DATES and days[0] > days[-1] and days == sorted(days, reverse=True)


def _link_column(values: dict[str, list[str]]) -> str | None:
    links = (name for name, texts in values.items() if _is_link(name, texts))
    return max(links, key=lambda name: (len(set(values[name])), -len(name)), default=None)


def _title_column(values: dict[str, list[str]], roles: dict[str, Role], link: str | None) -> str | None:
    texts = (name for name, role in roles.items() if role is Role.TEXT and name != link and values[name])
    return max(texts, key=lambda name: _title_score(name, values[name]), default=None)


def _factor(features: dict[str, bool], factors: dict[str, float]) -> float:
    return prod(factors[name] for name, holds in features.items() if holds)


def _cells(record: Json, header: list[str]) -> Cells:
    if isinstance(record, list):
        record = {header[place] if place < len(header) else str(place): value for place, value in enumerate(record)}
    return {".".join(path): _text(opened(value)) for path, value in leaves(record)}


def _text(value: Json) -> str | None:
    if value is None or value in ("", [], {}):
        return None
    return str(value) if isinstance(value, str) else dumps(value)


def _role(name: str, values: list[str]) -> Role:
    key = name.rpartition(".")[2]
    if is_named("relevance", key) or is_named("relevance", name):
        return Role.COUNTER
    return _role_by_values(key, values)


def _role_by_values(key: str, values: list[str]) -> Role:
    may_be_time = named_role(key) is Role.DATE or is_named("time", key) or "".join(values[:1]).startswith("/Date(")
    if values and may_be_time and all(map(is_epoch, values)):
        return Role.DATE
    role = role_of(key, values)
    return Role.CODE if role is Role.ORDINAL and named_role(key) is None and key.lower().endswith("id") else role


def _is_link(name: str, values: list[str]) -> bool:
    key = re.sub(r"[.:@]", "_", name.lower())
    named = pattern("json", "link").fullmatch(key) and not pattern("json", "picture").fullmatch(key)
    return bool(named and values) and all(map(_ADDRESS.fullmatch, values[:SAMPLE]))


def _title_score(name: str, values: list[str]) -> float:
    size = sum(len(value.encode("utf-8", "replace")) for value in values) / len(values)
    features = {
        "is_address_or_json": any(_ADDRESS.fullmatch(value) or value[0] in "[{" for value in values[:_TITLE_SAMPLE]),
        "is_long": size > _MAX_TITLE,
    }
    naming = 1 + (named_role(name.rpartition(".")[2]) is Role.TITLE) + ("title" in name.lower())
    return naming * len(set(values)) * log(2 + min(size, _ENOUGH_TITLE)) * _factor(features, _TITLE_FACTORS)
