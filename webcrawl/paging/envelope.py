"""What a reply says of its list outside the records, in its body and its headers."""

import re
from collections.abc import Iterator

from webcrawl.dom.json_values import Json, Path, at, is_named, json_of, leaves, opened, whole_number
from webcrawl.page import Page
from webcrawl.text.scoring import weighted_sum

TOTAL_WEIGHTS = {
    "keys_shared_with_records": 2.0,
    "keys_apart": -0.5,
    "is_filtered": 3.0,  # the count of what was asked for, beside that of everything
    "may_count_this_page": -1.0,
}

_LINK = re.compile(r"<([^<>]*)>([^<]*)")
_RELATIONS = re.compile(r';\s*rel\s*=\s*(?:"([^"]*)"|([^\s;,]+))', re.IGNORECASE)
_RANGE_TOTAL = re.compile(r"^(?!bytes).*/\s*(\d+)$")
_KINDS = ("total_rows", "total_pages", "next", "more", "last", "size", "page")
_WRAPPERS = ("value", "href", "$t")  # as in total: {value: 45}
_FLAGS = {"true": True, "1": True, "yes": True, "y": True, "false": False, "0": False, "no": False, "n": False}
_FLAGS |= {"not_finished": True, "no_more_results": False}


class Envelope:
    def __init__(self, page: Page, records: Path) -> None:
        self._records, self._data = records, json_of(page)
        self.values: dict[Path, Json] = dict(_in_headers(page.headers)) | dict(_in_body(self._data, records))

    def beside_records(self) -> dict[Path, Json]:
        """The members of the objects that the records stand in, whole."""
        holders = (self._records[:size] for size in range(len(self._records)))
        members = {holder: found for holder in holders if isinstance(found := at(self._data, holder), dict)}
        return {
            (*holder, key): value
            for holder, found in members.items()
            for key, value in found.items()
            if key != self._records[len(holder)]
        }

    def named(self, kind: str) -> dict[Path, Json]:
        """The values whose keys are of this kind in words/json.toml, the outermost first."""
        paths = (path for path in self.values if is_named(kind, key_of(path)))
        return {path: self.values[path] for path in sorted(paths, key=len)}

    def number(self, kind: str) -> int | None:
        numbers = (whole_number(value) for value in self.named(kind).values())
        return next((number for number in numbers if number is not None), None)

    def totals(self) -> list[int]:
        """The numbers that may count the list's rows, the likeliest first."""
        found = {path: whole_number(value) for path, value in self.named("total_rows").items() if self._counts(path)}
        return [number for path in sorted(found, key=self._total_score, reverse=True) if (number := found[path])]

    @property
    def has_plain_count(self) -> bool:
        """Whether its only total is named so that it may count this page alone."""
        return [key_of(path).lower() for path in self.named("total_rows")] == ["count"]

    @property
    def has_more(self) -> bool | None:
        flags = (
            flag is wanted
            for kind, wanted in (("more", True), ("last", False))
            for value in self.named(kind).values()
            if (flag := _flag(value, may_be_number=wanted)) is not None
        )
        return next(flags, None)

    @property
    def leaves_next_empty(self) -> bool:
        """Whether it has a place for the next link or cursor, and nothing in it."""
        places = self.named("next")
        values = [value for path, value in places.items() if key_of(path).lower().startswith(("next", "end", "resum"))]
        return bool(values) and all(map(is_blank, values))

    def _counts(self, path: Path) -> bool:
        return not any(is_named("aside", key) and not is_named("links", key) for key in path[:-1])

    def _total_score(self, path: Path) -> float:
        shared = max(size for size in range(len(path)) if path[:size] == self._records[:size])
        features = {
            "keys_shared_with_records": shared,
            "keys_apart": len(path) - shared,
            "is_filtered": is_named("filtered", key_of(path)),
            "may_count_this_page": key_of(path).lower() == "count",
        }
        return weighted_sum(TOTAL_WEIGHTS, features)


def key_of(path: Path) -> str:
    """The key that names a value, less any namespace: hydra:next, @odata.count and __next are next, count and next."""
    key = path[-2] if path[-1] in _WRAPPERS and len(path) > 1 else path[-1]
    return re.split(r"[.:$]", key)[-1].lstrip("_@").replace("-", "_")


def is_blank(value: Json) -> bool:
    return not value or value in ("0", "-1", "null", "false")


def _flag(value: Json, *, may_be_number: bool) -> bool | None:
    """`last: 1` is rather the number of the last page."""
    text = str(value).lower()
    return None if text.isdecimal() and not may_be_number else _FLAGS.get(text)


def _in_body(data: Json, records: Path) -> Iterator[tuple[Path, Json]]:
    """An array that wraps the records is looked into, and so is one of links."""
    holders = [records[: place + 1] for place in range(len(records)) if isinstance(at(data, records[:place]), list)]
    for holder in [(), *holders]:
        for path, value in leaves(at(data, holder), holder):
            if path[: len(records)] == records or (not path and records[0] == "0"):
                continue
            if isinstance(value, list):
                yield from _by_relation(path, value)
                yield from _in_array(path, value)
            elif path:
                yield path, value


def _by_relation(path: Path, items: list[Json]) -> Iterator[tuple[Path, Json]]:
    for item in (item for item in items if isinstance(item, dict)):
        relation = item.get("rel") or item.get("relation") or ""
        for name in relation if isinstance(relation, list) else str(relation).split():
            yield (*path, str(name)), next(filter(None, map(item.get, ("href", "url", "uri"))), None)


def _in_array(path: Path, items: list[Json]) -> Iterator[tuple[Path, Json]]:
    if not path:  # [{page: 1, total: 45}, [records]]
        yield from leaves(items[0], ("0",))
    elif items and is_named("next", key_of(path)):
        yield from leaves(items[0], path) if isinstance(items[0], dict) else [(path, items)]


def _in_headers(headers: dict[str, str]) -> Iterator[tuple[Path, Json]]:
    for name, value in headers.items():
        if name == "link":
            yield from _in_link_header(value)
        elif name == "content-range":
            yield from ((("headers", "total"), total) for total in _RANGE_TOTAL.findall(value))
        else:
            yield from leaves(opened(value), ("headers", _header_key(name)))


def _in_link_header(value: str) -> Iterator[tuple[Path, Json]]:
    for url, attributes in _LINK.findall(value):
        for relation in " ".join(map("".join, _RELATIONS.findall(attributes))).lower().split():
            yield ("headers", relation, "href"), url


def _header_key(name: str) -> str:
    """Less its maker's prefix: X-WP-Total is total."""
    words = name.split("-")
    endings = ("_".join(words[start:]) for start in range(len(words)))
    return next((key for key in endings if any(is_named(kind, key) for kind in _KINDS)), name)
