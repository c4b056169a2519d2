"""The array of records in a JSON reply. Its keys are the column names."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import log
from typing import Self

from webcrawl.dom.json_values import MAX_DEPTH, Json, Path, at, dumps, json_of, leaves, opened
from webcrawl.page import Page
from webcrawl.words import pattern
from webcrawl.wrappers.listing import Column, Listing, Role, Row, carried_names
from webcrawl.wrappers.roles import named_role, role_of

_MAX_COLUMNS = 500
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
        if found is None:  # an empty list may be sent as null, or with its key left out
            holder = at(data, self.path[:-1])
            fits = self.path and (not holder or isinstance(holder, dict)) and not any(_arrays(data, ()))
            return Listing(self.columns, []) if fits else None
        if not isinstance(found, list):
            return None
        rows = [_cells(record) for record in _records(found)]
        if self.names:
            rows = [{self.names.get(key, key): value for key, value in row.items()} for row in rows]
        names = {name: None for row in rows for name in row}
        if (
            rows
            and self.columns
            and 2 * sum(column.name in names for column in self.columns) < min(len(names), len(self.columns))
        ):
            return None
        self._add_columns(list(names), rows)
        columns = self.columns
        return Listing(
            columns,
            [Row({c.name: row.get(c.name) for c in columns}, page.link(row.get(self.link or ""))) for row in rows],
        )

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

    def _add_columns(self, names: list[str], rows: list[Cells]) -> None:
        known = {column.name for column in self.columns}
        values = {name: [value for row in rows if (value := row.get(name))] for name in names if name not in known}
        roles = {name: _role(name, texts) for name, texts in values.items()}
        if not known:
            links = (name for name, texts in values.items() if _is_link(name, texts))
            self.link = max(links, key=lambda name: (len(set(values[name])), -len(name)), default=None)
            worded = [name for name, role in roles.items() if role is Role.TEXT and name != self.link and values[name]]
            if title := max(worded, key=lambda name: _title_score(name, values[name]), default=None):
                roles[title] = Role.TITLE
        self.columns = [*self.columns, *(Column(name, role) for name, role in roles.items())][:_MAX_COLUMNS]


def _arrays(data: Json, path: Path) -> Iterator[tuple[Path, list[Json]]]:
    for inner, value in leaves(data, path):
        if records := _records(value):
            yield inner, records
            if len(records) <= 2 and len(inner) < MAX_DEPTH:  # an array of one may be a mere wrapping
                yield from _arrays(value[0], (*inner, "0"))


def _records(value: Json) -> list[Json]:
    return [item for item in value if item and isinstance(item, dict | list)] if isinstance(value, list) else []


def _score(path: Path, records: list[Json]) -> float:
    sample = [_cells(record) for record in records[:10]]
    width = sum(len(row) for row in sample) / len(sample)
    named = any(pattern("json", "records").fullmatch(key.lower()) for key in path[-1:])
    aside = any(pattern("json", "aside").fullmatch(key.lower()) for key in path)
    return log(1 + min(len(records), 20)) * log(1 + width) ** 2 * (3 if named else 1) * (0.1 if aside else 1)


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
    return bool(named and values) and all(map(_ADDRESS.fullmatch, values[:10]))


def _title_score(name: str, values: list[str]) -> float:
    size = sum(len(value.encode("utf-8", "replace")) for value in values) / len(values)
    worded = not any(_ADDRESS.fullmatch(value) or value[0] in "[{" for value in values[:5])
    named = named_role(name.rpartition(".")[2]) is Role.TITLE
    return (
        worded
        * (1 + named + ("title" in name.lower()))
        * len(set(values))
        * log(2 + min(size, 60))
        * (0.5 if size > 300 else 1)
    )
