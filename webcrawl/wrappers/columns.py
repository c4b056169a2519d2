"""Aligning the cells of rows into columns, and naming those."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from math import log

from webcrawl.text.dates import is_date
from webcrawl.text.names import free_name
from webcrawl.wrappers.cells import Cell
from webcrawl.wrappers.listing import Role
from webcrawl.wrappers.roles import is_filler, is_price, named_role, role_of

Slots = dict[str, Cell]  # a row's cells, each under a key that its like has in other rows

# Each feature lies between 0 and 1. Their weighted sum is the evidence that a column is the title.
TITLE_WEIGHTS = {
    "text": 1.0,  # every column has it
    "own_links": 2.0,
    "link_repeated": 0.5,  # its picture links there too
    "in_heading": 1.2,
    "title_class": 0.8,
    "other_class": -0.8,
    "named_title": 1.5,
    "named_other": -0.5,
}

_MIN_TITLED = 0.5  # the share of the rows that have a title
_MAX_LINK_REPEATS = 5  # more, and the link is a category's
_FULL_TITLE = 60  # bytes, past which length is no more evidence
_LONG_TITLE = 220  # bytes, past which it is more likely a summary
_LONG_TITLE_FACTOR = 0.6
_SAME_TEXT_FACTOR = 0.3  # what is left to a column whose texts are all one
_MAX_PRICE = 15  # characters
_MIN_LINK_VARIETY = 0.3  # different links for each row
_MIN_TITLE_VARIETY = 0.4  # of the title's links, beside the most varied column's
_SUMMARY = 100  # bytes
_MAX_REPEATS = 6  # of one path in a row; further ones join the last
_MAX_COLUMNS = 200
_CLASS = re.compile(r"\.[^/|]*")
_TITLE_CLASS = re.compile(r"tit|name|subject|headline|topic", re.IGNORECASE)
_OTHER_CLASS = re.compile(r"author|user|categ|brand|tag|source|desc|summary|excerpt|comment", re.IGNORECASE)
_PLAIN_NAMES = ("author", "category", "summary", "description", "location", "source", "brand", "status", "address")
_NUMBER = re.compile(r"[-+]?[\d.,]+")
_LETTER = re.compile(r"[^\W\d_]")


@dataclass
class Field:
    """A column as a wrapper keeps it. Its `slots` never meet in one row. One that is never shown has no `name`."""

    slots: list[str]
    name: str = ""
    role: Role = Role.TEXT
    core: bool = False  # nearly every row has it
    cells: list[Cell] = field(default_factory=list, compare=False, repr=False)  # those it was learned from

    @property
    def label(self) -> str | None:
        return Counter(cell.label for cell in self.cells[:50]).most_common(1)[0][0]


def slots_of(cells: Iterable[Cell]) -> Slots:
    """A labelled cell goes by its label, any other by its path, by whether it is a date, and by its turn."""
    slots: Slots = {}
    turns: dict[str, int] = {}
    for cell in cells:
        kind = "link" if not cell.text else "date" if is_date(cell.text) and not cell.is_title else "text"
        stem = f":{cell.label}|" if cell.label and not cell.href else f"{cell.path}|{kind}"
        turn = turns[stem] = turns.get(stem, -1) + 1
        key = f"{stem}|{min(turn, _MAX_REPEATS)}"
        if key in slots:
            last = slots[key]
            cell = Cell(
                last.path, f"{last.text} {cell.text}"[:10_000].strip(), last.element, last.href, last.track, last.label
            )
        slots[key] = cell
    return slots


def align(rows: list[Slots], fields: list[Field]) -> list[Field]:
    """Give each slot of these rows a field: one of `fields` that it stands in for, or a new one. Those are returned."""
    added: list[Field] = []
    for slot in _new_slots(rows, fields):
        having = [row for row in rows if slot in row]
        host = _field_for(slot, having, [*fields, *added])
        if host is None:
            if len(fields) + len(added) >= _MAX_COLUMNS:
                continue
            added.append(host := Field([]))
        host.slots.append(slot)
        host.cells += (row[slot] for row in having)
    return _in_row_order(added, rows) if added else []


def _new_slots(rows: list[Slots], fields: list[Field]) -> list[str]:
    """The commonest first."""
    known = {slot for one in fields for slot in one.slots}
    counts = Counter([slot for row in rows for slot in row if slot not in known])
    return [slot for slot, _ in counts.most_common(_MAX_COLUMNS)]


def _field_for(slot: str, having: list[Slots], fields: list[Field]) -> Field | None:
    """A field with a like slot, which none of the rows `having` this one fill."""
    alike = (one for one in fields if any(_stands_in(slot, other) for other in one.slots))
    return next((one for one in alike if not any(other in row for row in having for other in one.slots)), None)


def _in_row_order(fields: list[Field], rows: list[Slots]) -> list[Field]:
    order = {slot: place / len(row) for row in sorted(rows, key=len) for place, slot in enumerate(row)}
    return sorted(fields, key=lambda one: (max(one.cells[0].track, -1) % 10_000, order[one.slots[0]]))


@lru_cache(maxsize=4096)
def _stands_in(slot: str, other: str) -> bool:
    """Whether two slots could be one column's."""
    if ":" in (slot[0], other[0]):
        return False
    (path, _, rest), (other_path, _, other_rest) = slot.partition("|"), other.partition("|")
    in_track = path[:1].isdigit()
    if in_track and path.partition("/")[0] != other_path.partition("/")[0]:
        return False
    if rest != other_rest:
        return in_track and path == other_path and rest[-1] == other_rest[-1] and "link" not in rest + other_rest
    return rest.startswith("date") or _are_like_paths(path, other_path)


def _are_like_paths(path: str, other: str) -> bool:
    """The same place but for classes, the same classed element somewhere else, or a whole track."""
    end, other_end = path.split("/")[-2:], other.split("/")[-2:]
    last, other_last = end[-1], other_end[-1]
    named_apart = "." in last and "." in other_last and last != other_last and not last.startswith("a.")
    same_tags = _CLASS.sub("", path) == _CLASS.sub("", other) and not named_apart
    same_end = end == other_end or ("." in last and last == other_last)
    return same_tags or same_end or path.isdigit() or other.isdigit()


def title_among(fields: list[Field], rows: list[Slots], header: dict[int, str]) -> Field | None:
    links = Counter([cell.href for row in rows for cell in row.values()])
    scored = [(_title_score(one, len(rows), links, header), -place) for place, one in enumerate(fields)]
    score, place = max(scored, default=(0.0, 0))
    return fields[-place] if score > 0 else None


def _title_score(one: Field, rows: int, links: Counter[str | None], header: dict[int, str]) -> float:
    cells = (
        [cell for cell in one.cells if cell.is_title or _could_be_title(cell.text)]
        if "|date|" not in one.slots[0]
        else []
    )
    if len(cells) < _MIN_TITLED * rows:
        return 0.0
    features = _title_features(cells, links, named_role(one.label or header.get(cells[0].track, "")))
    evidence = sum(weight * features[name] for name, weight in TITLE_WEIGHTS.items())
    variety = _SAME_TEXT_FACTOR + len({cell.text for cell in cells}) / len(cells)
    return evidence * _length_factor(cells) * (len(cells) / rows) * variety


def _title_features(cells: list[Cell], links: Counter[str | None], named: Role | None) -> dict[str, float]:
    hrefs = [cell.href for cell in cells if cell.href]
    ends = "/".join(cells[0].path.split("/")[-3:])
    return {
        "text": 1.0,
        "own_links": len(set(hrefs)) / len(cells),
        "link_repeated": sum(1 < links[href] <= _MAX_LINK_REPEATS for href in hrefs) / len(cells),
        "in_heading": cells[0].in_heading,
        "title_class": bool(_TITLE_CLASS.search(ends)),
        "other_class": bool(_OTHER_CLASS.search(ends)),
        "named_title": named is Role.TITLE,
        "named_other": named not in (None, Role.TITLE),
    }


def _length_factor(cells: list[Cell]) -> float:
    size = sum(len(cell.text.encode("utf-8", "replace")) for cell in cells) / len(cells)
    return log(2 + min(size, _FULL_TITLE)) * (_LONG_TITLE_FACTOR if size > _LONG_TITLE else 1.0)


@lru_cache(maxsize=1024)
def _could_be_title(text: str) -> bool:
    return bool(_LETTER.search(text)) and not (
        is_filler(text) or is_date(text) or (len(text) <= _MAX_PRICE and is_price(text))
    )


def link_among(fields: list[Field], title: Field | None, rows: int) -> Field | None:
    """The field whose links lead to the rows' own pages: the title's, or else the one whose links differ most."""

    def variety(one: Field) -> float:
        return len({cell.href for cell in one.cells if cell.href}) / rows

    best = max(fields, key=variety, default=None)
    if title and best and (variety(title) >= _MIN_TITLE_VARIETY * variety(best) > 0):
        return title
    return best if best and variety(best) >= _MIN_LINK_VARIETY else None


def name_fields(added: list[Field], taken: set[str], title: Field | None, header: dict[int, str]) -> None:
    """Name each field by its label, else by its header, else by its role or class. Buttons get no name."""
    for one in sorted(added, key=lambda one: (one is not title, -len(one.cells))):
        texts = [cell.text for cell in one.cells if cell.text]
        first = one.cells[0]
        given = one.label or header.get(first.track, "")
        if not texts or (one is not title and all(map(is_filler, texts))):
            continue
        one.role = Role.TITLE if one is title else role_of(given or _class_hint(first), texts)
        one.name = free_name(_wanted_name(one, given, texts, taken), taken)
        taken.add(one.name)


def _wanted_name(one: Field, given: str, texts: list[str], taken: set[str]) -> str:
    if not given:
        return _plain_name(one, texts)
    return given if given not in taken or one.role is Role.TEXT else f"{given} {_plain_name(one, texts)}"


def _class_hint(cell: Cell) -> str:
    name = cell.path.rpartition("/")[2].partition(".")[2]
    return name if named_role(name) in (Role.COUNTER, Role.PRICE) else ""


def _plain_name(one: Field, texts: list[str]) -> str:
    if one.role is not Role.TEXT:
        return {Role.ORDINAL: "position", Role.COUNTER: "count"}.get(one.role, one.role.value)
    classes = "/".join(one.cells[0].path.lower().split("/")[-2:])
    if named := next((name for name in _PLAIN_NAMES if name[:6] in classes), None):
        return named
    if all(map(_NUMBER.fullmatch, texts)):
        return "number"
    return "summary" if sum(len(text.encode("utf-8", "replace")) for text in texts) > _SUMMARY * len(texts) else "text"
