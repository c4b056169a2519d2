"""The array of records in a JSON reply. Its keys are the column names."""

import json
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import chain
from math import log, prod
from typing import Self

from webcrawl.dom.json_values import MAX_DEPTH, Json, Path, at, dumps, json_of, leaves, opened
from webcrawl.page import Page
from webcrawl.words import pattern
from webcrawl.wrappers.listing import Column, Listing, Role, Row, carried_names
from webcrawl.wrappers.roles import named_role, role_of

_MAX_COLUMNS = 500
_SAMPLE = 10  # records or values, by which an array or a column is judged
_TITLE_SAMPLE = 5
_MAX_WRAPPING = 2  # records; so short an array may only wrap the real one
_ENOUGH_RECORDS = 20  # more make an array no likelier
_ENOUGH_TITLE = 60  # bytes; more make a column no likelier
_MAX_TITLE = 300  # bytes; a longer text is rather a summary
_ARRAY_FACTORS = {"named_as_records": 3.0, "named_as_aside": 0.1}
_TITLE_FACTORS = {"is_address_or_json": 0.0, "is_long": 0.5}
_EPOCH = re.compile(r"1\d{9}(?:\d{3})?")
_ADDRESS = re.compile(r"(?:https?:|\.{0,2}/)\S+|\S+\.s?html?")

Cells = dict[str, str | None]


def infer_json_wrapper(page: Page, rows: str | None = None) -> "JsonWrapper | None":
    """`rows` is the path to the array, as in data.list."""
    data = json_of(page)
    if rows:
        path = tuple(re.findall(r"[^.\[\]/$*]+", rows))
    else:
        path, _ = max(_arrays(data, ()), key=lambda found: _score(*found), default=((), None))
    records = _records(at(data, path))
    return JsonWrapper(path) if records else None


@dataclass
class JsonWrapper:
    path: Path
    columns: list[Column] = field(default_factory=list)
    link: str | None = None
    names: dict[str, str] = field(default_factory=dict)  # of keys whose columns are called as in an earlier layout

    def apply(self, page: Page) -> Listing | None:
        data = json_of(page)
        found = at(data, self.path)
        if found is None:
            return Listing(self.columns, []) if self._is_empty_list(data) else None
        if not isinstance(found, list):
            return None
        rows = [self._renamed(_cells(record)) for record in _records(found)]
        names = dict.fromkeys(chain.from_iterable(rows))
        if self._has_other_columns(names):
            return None
        self._add_columns(list(names), rows)
        return Listing(self.columns, [self._row(page, cells) for cells in rows])

    def inherit(self, old: list[Column], listing: Listing, known: dict[int, Cells]) -> None:
        """Take over the names of an earlier wrapper's columns. `known` has old cells of rows, by their places."""
        self.names = carried_names(old, listing, known, named={column.name for column in self.columns})
        self.columns = [Column(self.names[column.name], column.role) for column in self.columns]
        self.link = self.link and self.names[self.link]

    def to_json(self) -> str:
        return json.dumps([self.path, [[column.name, column.role] for column in self.columns], self.link, self.names])

    @classmethod
    def from_json(cls, text: str) -> Self:
        path, columns, link, names = json.loads(text)
        return cls(tuple(path), [Column(name, Role(role)) for name, role in columns], link, names)

    def _is_empty_list(self, data: Json) -> bool:
        """An empty list may be sent as null, or with its key left out."""
        holder = at(data, self.path[:-1])
        return bool(self.path) and (not holder or isinstance(holder, dict)) and not any(_arrays(data, ()))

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
            self.link = _link_column(values)
            if title := _title_column(values, roles, self.link):
                roles[title] = Role.TITLE
        self.columns = [*self.columns, *(Column(name, role) for name, role in roles.items())][:_MAX_COLUMNS]


def _values(name: str, rows: list[Cells]) -> list[str]:
    return [value for row in rows if (value := row.get(name))]


def _link_column(values: dict[str, list[str]]) -> str | None:
    links = (name for name, texts in values.items() if _is_link(name, texts))
    return max(links, key=lambda name: (len(set(values[name])), -len(name)), default=None)


def _title_column(values: dict[str, list[str]], roles: dict[str, Role], link: str | None) -> str | None:
    texts = (name for name, role in roles.items() if role is Role.TEXT and name != link and values[name])
    return max(texts, key=lambda name: _title_score(name, values[name]), default=None)


def _arrays(data: Json, path: Path) -> Iterator[tuple[Path, list[Json]]]:
    for inner, value in leaves(data, path):
        if records := _records(value):
            yield inner, records
            if len(records) <= _MAX_WRAPPING and len(inner) < MAX_DEPTH:
                yield from _arrays(value[0], (*inner, "0"))


def _records(value: Json) -> list[Json]:
    return [item for item in value if item and isinstance(item, dict | list)] if isinstance(value, list) else []


def _score(path: Path, records: list[Json]) -> float:
    sample = [_cells(record) for record in records[:_SAMPLE]]
    width = sum(len(row) for row in sample) / len(sample)
    features = {
        "named_as_records": any(pattern("json", "records").fullmatch(key.lower()) for key in path[-1:]),
        "named_as_aside": any(pattern("json", "aside").fullmatch(key.lower()) for key in path),
    }
    return log(1 + min(len(records), _ENOUGH_RECORDS)) * log(1 + width) ** 2 * _factor(features, _ARRAY_FACTORS)


def _factor(features: dict[str, bool], factors: dict[str, float]) -> float:
    return prod(factors[name] for name, holds in features.items() if holds)


def _cells(record: Json) -> Cells:
    if isinstance(record, list):
        record = {str(place): value for place, value in enumerate(record)}
    return {".".join(path): _text(opened(value)) for path, value in leaves(record)}


def _text(value: Json) -> str | None:
    if value is None or value in ("", [], {}):
        return None
    return str(value) if isinstance(value, str) else dumps(value)


def _role(name: str, values: list[str]) -> Role:
    key = name.rpartition(".")[2]
    if values and named_role(key) is Role.DATE and all(map(_EPOCH.fullmatch, values)):
        return Role.DATE
    role = role_of(key, values)
    return Role.CODE if role is Role.ORDINAL and named_role(key) is None and key.lower().endswith("id") else role


def _is_link(name: str, values: list[str]) -> bool:
    key = name.lower().replace(".", "_")
    named = pattern("json", "link").fullmatch(key) and not pattern("json", "picture").fullmatch(key)
    return bool(named and values) and all(map(_ADDRESS.fullmatch, values[:_SAMPLE]))


def _title_score(name: str, values: list[str]) -> float:
    size = sum(len(value.encode("utf-8", "replace")) for value in values) / len(values)
    features = {
        "is_address_or_json": any(_ADDRESS.fullmatch(value) or value[0] in "[{" for value in values[:_TITLE_SAMPLE]),
        "is_long": size > _MAX_TITLE,
    }
    naming = 1 + (named_role(name.rpartition(".")[2]) is Role.TITLE) + ("title" in name.lower())
    return naming * len(set(values)) * log(2 + min(size, _ENOUGH_TITLE)) * _factor(features, _TITLE_FACTORS)
