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
        kind = "link" if not cell.text else "date" if is_date(cell.text) else "text"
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
    known = {slot for one in fields for slot in one.slots}
    counts = Counter([slot for row in rows for slot in row if slot not in known])
    if not counts:
        return []
    added: list[Field] = []
    for slot, _ in counts.most_common(_MAX_COLUMNS):
        having = [row for row in rows if slot in row]
        alike = (one for one in [*fields, *added] if any(_stands_in(slot, other) for other in one.slots))
        host = next((one for one in alike if not any(other in row for row in having for other in one.slots)), None)
        if host is None:
            if len(fields) + len(added) >= _MAX_COLUMNS:
                continue
            added.append(host := Field([]))
        host.slots.append(slot)
        host.cells += (row[slot] for row in having)
    order = {slot: place / len(row) for row in sorted(rows, key=len) for place, slot in enumerate(row)}
    return sorted(added, key=lambda one: (max(one.cells[0].track, -1) % 10_000, order[one.slots[0]]))


@lru_cache(maxsize=4096)
def _stands_in(slot: str, other: str) -> bool:
    """The same place but for classes, or the same classed element somewhere else."""
    if slot[0] == ":" or other[0] == ":":
        return False
    (path, _, rest), (other_path, _, other_rest) = slot.partition("|"), other.partition("|")
    if path[:1].isdigit() and path.partition("/")[0] != other_path.partition("/")[0]:
        return False
    if rest != other_rest:
        return (
            path == other_path and path[:1].isdigit() and rest[-1] == other_rest[-1] and "link" not in rest + other_rest
        )
    last, other_last = path.split("/")[-2:], other_path.split("/")[-2:]
    named_apart = "." in last[-1] and "." in other_last[-1] and last[-1] != other_last[-1] and last[-1][:2] != "a."
    same_tags = _CLASS.sub("", path) == _CLASS.sub("", other_path) and not named_apart
    same_end = last == other_last or ("." in last[-1] and last[-1] == other_last[-1])
    return same_tags or same_end or rest.startswith("date") or path.isdigit() or other_path.isdigit()


def title_among(fields: list[Field], rows: list[Slots], header: dict[int, str]) -> Field | None:
    links = Counter([cell.href for row in rows for cell in row.values()])
    scored = [(_title_score(one, len(rows), links, header), -place) for place, one in enumerate(fields)]
    score, place = max(scored, default=(0.0, 0))
    return fields[-place] if score > 0 else None


def _title_score(one: Field, rows: int, links: Counter[str | None], header: dict[int, str]) -> float:
    cells = [cell for cell in one.cells if _could_be_title(cell.text)] if "|date|" not in one.slots[0] else []
    if len(cells) < 0.5 * rows:
        return 0.0
    first, count = cells[0], len(cells)
    size = sum(len(cell.text.encode("utf-8", "replace")) for cell in cells) / count
    named = named_role(one.label or header.get(first.track, ""))
    ends = "/".join(first.path.split("/")[-3:])
    evidence = (
        1.0
        + 2.0 * len({cell.href for cell in cells if cell.href}) / count
        + 0.5
        * sum(bool(cell.href) and 1 < links[cell.href] < 6 for cell in cells)
        / count  # its picture links there too
        + 1.2 * first.in_heading
        + 0.8 * bool(_TITLE_CLASS.search(ends))
        - 0.8 * bool(_OTHER_CLASS.search(ends))
        + (1.5 if named is Role.TITLE else -0.5 if named else 0.0)
    )
    length = log(2 + min(size, 60)) * (0.6 if size > 220 else 1.0)
    return evidence * length * (count / rows) * (0.3 + len({cell.text for cell in cells}) / count)


@lru_cache(maxsize=1024)
def _could_be_title(text: str) -> bool:
    return bool(_LETTER.search(text)) and not (is_filler(text) or is_date(text) or (len(text) < 16 and is_price(text)))


def link_among(fields: list[Field], title: Field | None, rows: int) -> Field | None:
    """The field whose links lead to the rows' own pages: the title's, or else the one whose links differ most."""

    def variety(one: Field) -> float:
        return len({cell.href for cell in one.cells if cell.href}) / rows

    best = max(fields, key=variety, default=None)
    if title and best and (variety(title) >= 0.4 * variety(best) > 0):
        return title
    return best if best and variety(best) >= 0.3 else None


def name_fields(added: list[Field], taken: set[str], title: Field | None, header: dict[int, str]) -> None:
    """Name each field by its label, else by its header, else by its role or class. Buttons get no name."""
    for one in sorted(added, key=lambda one: (one is not title, -len(one.cells))):
        texts = [cell.text for cell in one.cells if cell.text]
        first = one.cells[0]
        given = one.label or header.get(first.track, "")
        if not texts or (one is not title and all(map(is_filler, texts))):
            continue
        one.role = Role.TITLE if one is title else role_of(given or _class_hint(first), texts)
        plain = _plain_name(one, texts)
        stem = plain if not given else given if given not in taken or one.role is Role.TEXT else f"{given} {plain}"
        one.name = free_name(stem, taken)
        taken.add(one.name)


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
    return "summary" if sum(len(text.encode("utf-8", "replace")) for text in texts) > 100 * len(texts) else "text"
