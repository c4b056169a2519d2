"""Which part of a reply holds its records: candidates, named features and one table of factors."""

import re
from collections.abc import Iterator
from math import log, prod

from webcrawl.dom.json_values import MAX_DEPTH, Json, Path, is_named, leaves, opened
from webcrawl.wrappers.listing import Role
from webcrawl.wrappers.roles import named_role

FACTORS = {
    "named_as_records": 3.0,
    "named_as_aside": 0.1,
    "is_schema": 0.02,  # its values are the keys of another array's records
    "is_keyed": 0.7,
    "is_mixed": 0.02,  # an object beside an array is an envelope beside its records
}
SAMPLE = 10  # records or values, by which an array or a column is judged

_MAX_WRAPPING = 2  # records; so short an array may only wrap the real one
_ENOUGH_RECORDS = 20  # more make an array no likelier
_MIN_KEYED_BY_WORDS = 5  # fewer objects under plain words are the parts of one thing
_PLACE = re.compile(r"\d{1,3}")  # PHP writes an array with holes as an object with such keys
_NAME_KEYS = ("fieldName", "name", "id", "field", "key", "title", "label", "text")


def records_path(data: Json) -> Path | None:
    found = dict(_collections(data, ()))
    if any(value == [] and path and is_named("records", path[-1]) for path, value in leaves(data)):
        found = {path: value for path, value in found.items() if not _is_aside(path)}  # the list is empty
    keys = {path: {inner[-1] for inner, _ in leaves(records_in(value)[0]) if inner} for path, value in found.items()}
    widest = sorted(keys.values(), key=len, reverse=True)[:SAMPLE]
    return max(found, key=lambda path: _score(path, found[path], widest), default=None)


def has_records(data: Json) -> bool:
    return any(not _is_aside(path) for path, _ in _collections(data, ()))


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
    are_ids = all(any(map(str.isdigit, key)) for key in records)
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


def _score(path: Path, value: Json, keys_of_arrays: list[set[str]]) -> float:
    records = records_in(value)
    sample = records[:SAMPLE]
    width = sum(len(one) if isinstance(one, list) else len(list(leaves(one))) for one in sample) / len(sample)
    names = {_column_name(record) for record in records}
    features = {
        "named_as_records": any(is_named("records", key) for key in path[-1:]),
        "named_as_aside": _is_aside(path),
        "is_schema": any(2 * len(names & keys) > len(records) > 1 for keys in keys_of_arrays),
        "is_keyed": isinstance(value, dict),
        "is_mixed": len(set(map(type, sample))) > 1,
    }
    factor = prod(FACTORS[name] for name, holds in features.items() if holds)
    return log(1 + min(len(records), _ENOUGH_RECORDS)) * log(1 + width) ** 2 * factor
