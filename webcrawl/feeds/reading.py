"""Reading feeds back: the last form of each item."""

import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import MISSING, fields
from functools import cache
from numbers import Real
from pathlib import Path
from typing import Any, get_origin

from webcrawl.errors import InputError
from webcrawl.feeds.formats import item_in
from webcrawl.items import ITEM_TYPES

Fields = dict[str, Any]

_MAX_NAMED = 10


class FeedReader:
    """A line that is torn, or not ours, is named on standard error and counted in `bad_lines`."""

    def __init__(self, paths: list[Path]) -> None:
        self.paths = paths
        self.bad_lines = 0
        for path in paths:
            if not path.exists() or path.is_dir():
                raise InputError(f"there is no feed '{path}'; name JSON lines files that a crawl wrote")

    def __iter__(self) -> Iterator[Fields]:
        for path in self.paths:
            try:
                with path.open("rb") as file:
                    yield from self._items(path, file)
            except OSError as error:
                raise InputError(f"cannot read {path}: {error.strerror}") from None

    def latest(self, *types: str) -> list[Fields]:
        """Each item in its last form, in the order in which they first came. The feeds may be given in any order."""
        return last_forms(item for item in self if not types or item["type"] in types)

    def _items(self, path: Path, lines: Iterator[bytes]) -> Iterator[Fields]:
        good = bad = 0
        for number, line in enumerate(lines, 1):
            if (item := item_in(line)) and _is_ours(item):
                good += 1
                yield item
            elif line.strip():
                bad += 1
                if bad > _MAX_NAMED and not good:
                    break
                if bad <= _MAX_NAMED:
                    _warn_of_line(path, number, is_json=bool(item))
        if bad and not good:
            raise InputError(f"{path} is no feed of JSON lines; name one that a crawl wrote with -o feed.jsonl")
        self.bad_lines += bad


def _warn_of_line(path: Path, number: int, *, is_json: bool) -> None:
    why = "not an item of ours" if is_json else "torn, or not JSON"
    print(f"webcrawl: {path}, line {number}: {why}; left out", file=sys.stderr)


def last_forms(items: Iterable[Fields], each: Callable[[Fields], None] = lambda item: None) -> list[Fields]:
    """Without those whose last line has `gone`. `each` is called with every form."""
    last: dict[str, Fields] = {}
    for item in items:
        if not item.get("gone"):
            each(item)
        if item["fetched"] >= last.get(item["id"], item)["fetched"]:
            last[item["id"]] = item
    return [item for item in last.values() if not item.get("gone")]


def _is_ours(item: Fields) -> bool:
    if not all(isinstance(item.get(name), str) for name in ("type", "id", "url", "fetched")):
        return False
    kind = ITEM_TYPES.get(item["type"])
    needed = (
        _needed(item["type"]) if kind and not item.get("gone") else ()
    )  # to withdraw an id, it is enough to name it
    if kind is None or not all(isinstance(item.get(name), form) for name, form in needed):
        return False
    for name in kind.__dataclass_fields__:
        item.setdefault(name, None)
    return True


@cache
def _needed(name: str) -> list[tuple[str, Any]]:
    """The fields of a type that are never null, each with the class of its value."""
    required = (one for one in fields(ITEM_TYPES[name]) if one.default is MISSING and one.default_factory is MISSING)
    forms = ((one.name, get_origin(one.type) or one.type) for one in required)
    return [
        (field, Real if form is float else form) for field, form in forms if form in (str, int, float, bool, list, dict)
    ]
