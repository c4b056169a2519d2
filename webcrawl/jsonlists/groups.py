"""Records that stand in groups, as under their days: {day: [records]}, or [{day, events: [records]}]."""

from webcrawl.dom.json_values import Json, Path, at, is_named, leaves
from webcrawl.text.dates import is_date
from webcrawl.text.normalize import has_digit
from webcrawl.wrappers.listing import Role
from webcrawl.wrappers.roles import named_role

EACH = "*"  # in a path: every group

_MAX_LABELS = 2  # a thing with more texts of its own is a record, and the array holds its parts
_MAX_LABEL = 40  # characters
_MIN_GROUPS_BY_WORDS = 5  # fewer arrays under plain words are different lists

Record = dict[str, Json]


def grouping(data: Json) -> Path | None:
    """The path from here to the records, if this is a collection of groups."""
    if isinstance(data, dict):
        return (EACH,) if _are_keyed_groups(data) else None
    groups = _objects(data)
    keys = dict.fromkeys(key for group in groups for key, value in group.items() if _objects(value))
    fitting = (key for key in keys if _are_groups(groups, key))
    key = max(fitting, key=lambda key: sum(len(_objects(group.get(key))) for group in groups), default=None)
    return None if key is None else (EACH, key)


def gathered(data: Json, path: Path) -> Json:
    """What stands at the path. The records of groups come as one array, each with its group's labels."""
    if EACH not in path:
        return at(data, path)
    place = path.index(EACH)
    holder, rest = at(data, path[:place]), path[place + 1 :]
    if isinstance(holder, dict):
        groups = [({"group": key}, group) for key, group in holder.items()]
    else:
        groups = [(_labels(group), group) for group in _objects(holder)]
    records = [_labelled(one, labels) for labels, group in groups for one in _objects(gathered(group, rest))]
    return records or None


def _objects(value: Json) -> list[Record]:
    return [item for item in value if item and isinstance(item, dict)] if isinstance(value, list) else []


def _labels(group: Record) -> dict[str, str]:
    return {".".join(path): value for path, value in leaves(group) if value and type(value) is str}


def _labelled(record: Record, labels: dict[str, str]) -> Record:
    """A record with a date of its own needs no day from its group."""
    is_dated = any(map(is_date, _labels(record).values()))
    wanted = {key: label for key, label in labels.items() if not (is_dated and is_date(label))}
    return record | {f"group.{key}" if key in record else key: label for key, label in wanted.items()}


def _are_keyed_groups(data: Record) -> bool:
    arrays = {key: value for key, value in data.items() if isinstance(value, list)}
    firsts = [set(records[0]) for records in map(_objects, arrays.values()) if records]
    if not firsts or 2 * len(arrays) <= len(data):
        return False
    are_alike = 2 * len(set.intersection(*firsts)) > max(map(len, firsts))
    return are_alike and _are_group_names(list(arrays))


def _are_group_names(keys: list[str]) -> bool:
    are_numbered = len(keys) > 1 and all(has_digit(key) for key in keys)
    return are_numbered or len(keys) >= _MIN_GROUPS_BY_WORDS or all(map(is_date, keys))


def _are_groups(groups: list[Record], key: str) -> bool:
    """A lone object that holds an array is rather its envelope, unless it has nothing but a day."""
    if any(is_named(kind, key) for kind in ("aside", "picture", "parts")):
        return False
    is_envelope = len(groups) == 1 and not _is_bare_day(groups[0])
    return not is_envelope and all(_is_group(group, key) for group in groups)


def _is_bare_day(group: Record) -> bool:
    own = [value for value in group.values() if not isinstance(value, list)]
    return len(own) == 1 and is_date(str(own[0]))


def _is_group(group: Record, key: str) -> bool:
    """It has a short label and no name of its own, while what it holds has."""
    labels, records = _labels(group), _objects(group.get(key))
    if not 0 < len(labels) <= _MAX_LABELS or max(map(len, labels.values())) > _MAX_LABEL:
        return False
    is_heading = len(labels) == 1 and is_named("records", key)
    is_record = _has_role(group, Role.CODE) or (_has_role(group, Role.TITLE) and not is_heading)
    return not is_record and all(_is_record(record, len(labels)) for record in records[:1])


def _is_record(record: Record, labels: int) -> bool:
    return len(record) >= max(labels, _MAX_LABELS) and _has_role(record, Role.TITLE, Role.CODE)


def _has_role(record: Record, *roles: Role) -> bool:
    return any(named_role(key) in roles for key in record)
