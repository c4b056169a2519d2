"""Which part of a reply holds its records: candidates, named features and one table of factors."""

import re
from collections.abc import Iterator
from itertools import islice
from math import log, prod
from urllib.parse import parse_qsl, urlsplit

from webcrawl.dom.json_values import MAX_DEPTH, Json, Path, at, is_named, leaves, opened
from webcrawl.items import digest
from webcrawl.jsonlists.groups import EACH, gathered, grouping
from webcrawl.text.normalize import has_digit
from webcrawl.wrappers.listing import Role
from webcrawl.wrappers.roles import named_role

FACTORS = {
    "named_as_records": 3.0,
    "named_as_aside": 0.1,
    "is_schema": 0.02,  # its values are the keys of another array's records
    "named_by_address": 4.0,  # tickets, in the reply to /tickets.json
    "asked_for_as_extra": 0.2,  # include=users
    "is_referred_to": 0.4,  # users, beside records that have a user_id
    "has_titles": 1.5,
    "has_dates": 1.5,
    "is_beside_paging": 1.5,
    "is_keyed": 0.7,
    "is_mixed": 0.02,  # an object beside an array is an envelope beside its records
}
SAMPLE = 10  # records or values, by which an array or a column is judged

_MAX_WRAPPING = 2  # records; so short an array may only wrap the real one
_ENOUGH_RECORDS = 20  # more make an array no likelier
_MIN_KEYED_BY_WORDS = 5  # fewer objects under plain words are the parts of one thing
_PLACE = re.compile(r"\d{1,3}")  # PHP writes an array with holes as an object with such keys
_NAME_KEYS = ("fieldName", "name", "id", "field", "key", "title", "label", "text")


def records_path(data: Json, url: str = "") -> Path | None:
    found = dict(_collections(data, ()))
    if any(value == [] and path and is_named("records", path[-1]) for path, value in leaves(data)):
        found = {path: value for path, value in found.items() if not _is_aside(path)}  # the list is empty
    widest = sorted(map(_keys, found.values()), key=len, reverse=True)[:SAMPLE]
    signs = {path: _signs_in_address(path, url) | _signs_in_reply(path, data, widest) for path in found}
    return max(found, key=lambda path: _score(path, found[path], widest, signs[path]), default=None)


def has_records(data: Json) -> bool:
    return any(not _is_aside(path) for path, _ in _collections(data, ()))


def first_records(data: Json) -> dict[str, str]:
    """A digest of the first record of each array that could be the list, by its path. Counters are left out."""
    found = ((path, records_in(value)) for path, value in _collections(data, ()) if not _is_aside(path))
    return {
        ".".join(path): digest([value for _, value in leaves(records[0]) if type(value) is str])
        for path, records in islice(found, SAMPLE)
        if len(records) > _MAX_WRAPPING
    }


def records_in(value: Json) -> list[Json]:
    """The members of an array, or of an object that has them under their ids."""
    if isinstance(value, dict):
        return [_with_key(key, record) for key, record in value.items() if record and isinstance(record, dict)]
    return [item for item in value if item and isinstance(item, dict | list)] if isinstance(value, list) else []


def header_of(data: Json, records: list[Json]) -> list[str]:
    """The names for records that are arrays: from a list of columns in the reply, or from the first of them."""
    if not (records and isinstance(records[0], list)):
        return []
    for columns in _headers(data, records):
        names = [_column_name(column) for column in columns]
        if all(names) and len(set(names)) == len(names) == len(records[0]):
            return names
    return []


def _headers(data: Json, records: list[Json]) -> Iterator[list[Json]]:
    yield from (
        value for path, value in leaves(data) if path and is_named("header", path[-1]) and isinstance(value, list)
    )
    if _begins_with_header(records):
        yield records[0]


def _column_name(column: Json) -> str:
    names = (column.get(key) for key in _NAME_KEYS) if isinstance(column, dict) else [column]
    return next((name for name in names if type(name) is str), "")


def _begins_with_header(records: list[Json]) -> bool:
    """No cell of a header begins with a digit, while those of some column below it all do."""
    first, *rest = ([str(cell)[:1].isdigit() for cell in record] for record in records[:SAMPLE])
    return not any(first) and any(map(all, zip(*rest, strict=False)))


def _with_key(key: str, record: dict[str, Json]) -> dict[str, Json]:
    has_own = key in record.values() or any(named_role(name) is Role.CODE for name in record)
    return record if has_own or _PLACE.fullmatch(key) else {"key": key} | record


def _collections(data: Json, path: Path) -> Iterator[tuple[Path, Json]]:
    if inner := grouping(data):
        yield (*path, *inner), gathered(data, inner)
        return
    is_keyed = isinstance(data, dict) and _is_keyed(data)
    if is_keyed or (isinstance(data, list) and records_in(data)):
        yield path, data
    if not is_keyed and len(path) < MAX_DEPTH:
        for key, value in _parts(data):
            yield from _collections(value, (*path, key))


def _parts(data: Json) -> list[tuple[str, Json]]:
    """The members of an object, or of an array so short that it may only wrap the records."""
    if isinstance(data, dict):
        return [(key, opened(value)) for key, value in data.items()]
    wrapped = data[:_MAX_WRAPPING] if 0 < len(records_in(data)) <= _MAX_WRAPPING else []
    return [(str(place), inner) for place, inner in enumerate(wrapped) if place == 0 or isinstance(inner, list)]


def _is_keyed(data: dict[str, Json]) -> bool:
    """Whether most of its members are objects of one shape."""
    records = {key: value for key, value in data.items() if isinstance(value, dict) and len(value) > 1}
    are_ids = all(has_digit(key) for key in records)
    if len(records) < (2 if are_ids else _MIN_KEYED_BY_WORDS) or 2 * len(records) <= len(data):
        return False
    return _are_alike(list(records.values())[:SAMPLE]) and not any(map(_holds_list, records.values()))


def _are_alike(records: list[dict[str, Json]]) -> bool:
    return 2 * len(set.intersection(*map(set, records))) > min(map(len, records))


def _holds_list(record: dict[str, Json]) -> bool:
    return any(
        isinstance(value, list) and len(records_in(value)) > _MAX_WRAPPING and is_named("records", key)
        for key, value in record.items()
    )


def _is_aside(path: Path) -> bool:
    return any(is_named("aside", key) for key in path)


def _name(path: Path) -> str:
    """In the singular, as far as a last s goes."""
    return next((key for key in reversed(path) if key != EACH), "").lower().removesuffix("s")


def _signs_in_address(path: Path, url: str) -> dict[str, bool]:
    parts, name = urlsplit(url), _name(path)
    words = re.findall(r"/([a-z_]+)", parts.path.lower())
    extras = " ".join(value for key, value in parse_qsl(parts.query) if is_named("side_loading", key))
    return {
        "named_by_address": bool(words) and name == _name(tuple(words)),
        "asked_for_as_extra": name in (_name((word,)) for word in re.findall(r"\w+", extras)),
    }


def _signs_in_reply(path: Path, data: Json, keys_of_arrays: list[set[str]]) -> dict[str, bool]:
    holder = at(data, path[:-1])
    beside = holder if isinstance(holder, dict) else ()
    reference = re.compile(rf"{re.escape(_name(path))}_?ids?", re.IGNORECASE)
    own = _keys(gathered(data, path))
    return {
        "is_referred_to": any(reference.fullmatch(key) for keys in keys_of_arrays for key in keys - own),
        "has_titles": any(named_role(key) is Role.TITLE and "name" not in key.lower() for key in own),
        "has_dates": any(named_role(key) is Role.DATE for key in own),
        "is_beside_paging": any(is_named(kind, key) for key in beside for kind in ("onward", "size", "total_pages")),
    }


def _keys(value: Json) -> set[str]:
    return {path[-1] for record in records_in(value)[:1] for path, _ in leaves(record) if path}


def _score(path: Path, value: Json, keys_of_arrays: list[set[str]], signs: dict[str, bool]) -> float:
    records = records_in(value)
    sample = records[:SAMPLE]
    width = sum(len(one) if isinstance(one, list) else len(list(leaves(one))) for one in sample) / len(sample)
    names = {_column_name(record) for record in records}
    features = signs | {
        "named_as_records": any(is_named("records", key) for key in path[-1:]),
        "named_as_aside": _is_aside(path),
        "is_schema": any(2 * len(names & keys) > len(records) > 1 for keys in keys_of_arrays),
        "is_keyed": isinstance(value, dict),
        "is_mixed": len(set(map(type, sample))) > 1,
    }
    factor = prod(FACTORS[name] for name, holds in features.items() if holds)
    return log(1 + min(len(records), _ENOUGH_RECORDS)) * log(1 + width) ** 2 * factor
