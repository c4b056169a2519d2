"""Label-and-value tables, the usual form of a land notice."""

import re
from collections.abc import Iterator

from webcrawl.tables.cells import Cell, Line
from webcrawl.tables.headers import LEVELS, is_banner, is_value, name_of
from webcrawl.text.labels import ends_in_colon, is_known_label, labelled_parts
from webcrawl.text.names import free_name
from webcrawl.words import pattern

_MAX_LABEL = 60  # bytes
_ENOUGH = 0.6
_DIGIT = re.compile(r"\d")


def holds_pairs(lines: list[Line]) -> bool:
    """Whether labels stand beside values, as against over them."""
    rows = [_trimmed(line) for line in lines[:40] if not is_banner(line)]
    if rows and all(len(labelled_parts(cell.text)) > 1 for row in rows for cell in row if cell.text):
        return sum(map(len, rows)) > 2
    rows = [row for row in rows if len(row) > 1]
    even = [row for row in rows if len(row) % 2 == 0 or _is_label(row[1])]
    if not rows or len(even) < _ENOUGH * len(rows):
        return False
    if all(_is_label(cell) for cell in rows[0] if cell.text) and len(rows) > 1 and not ends_in_colon(rows[0][0].text):
        return False
    labels = [cell for row in even for cell in row[: -1 : 2 if len(row) % 2 == 0 else len(row)]]
    if len(rows) == 1:
        return len(labels) > 1 and all(ends_in_colon(cell.text) or is_known_label(cell.text) for cell in labels)
    if sum(map(_is_label, labels)) >= _ENOUGH * len(labels):
        return True
    return all(map(_could_be_label, labels)) and len({c.text for c in labels}) == len(labels) and _values_differ(even)


def records_of(lines: list[Line]) -> list[dict[str, str]]:
    """One record; or several, where the first label comes again."""
    records: list[dict[str, str]] = [{}]
    for label, value in _pairs(lines):
        if label == next(iter(records[-1]), None) and len(records[-1]) > 1:
            records.append({})
        records[-1][free_name(label, records[-1])] = value
    return [record for record in records if record]


def _trimmed(line: Line) -> list[Cell]:
    cells = [cell for cell in line.distinct if cell.element is not None]
    while len(cells) > 2 and not (cells[-1].text or (cells[-2].text and len(cells) % 2 == 0)):
        cells.pop()
    return cells


def _could_be_label(cell: Cell) -> bool:
    return 0 < len(cell.text.encode("utf-8", "replace")) <= _MAX_LABEL and not is_value(cell.text)


def _is_label(cell: Cell) -> bool:
    if cell.element is not None and len(cell.element) and cell.element.find(".//table") is not None:
        return False
    return _could_be_label(cell) and (ends_in_colon(cell.text) or is_known_label(cell.text) or cell.stands_out)


def _values_differ(rows: list[list[Cell]]) -> bool:
    """A column under a header holds one kind of value. Beside labels stand numbers, dates and words."""
    shapes = [re.sub(r"[^\W\d]+[\w ]*", "a", re.sub(r"\d[\d,.]*", "0", row[1].text))[:4] for row in rows if row[1].text]
    return len(set(shapes[1:])) > 1 + (len(shapes) > 4) or any(_DIGIT.search(cell.text) for cell in rows[0][1::2])


def _pairs(lines: list[Line]) -> Iterator[tuple[str, str]]:
    rows = [_trimmed(line) for line in lines]
    place = 0
    while place < len(rows):
        row, below = rows[place], rows[place + 1] if place + 1 < len(rows) else []
        if _stands_over(row, below):
            shared = [name_of(cell.text) for cell in row if cell in below]
            pairs = zip(row, below, strict=True)
            yield from ((LEVELS.join([*shared, name_of(a.text)]), b.text) for a, b in pairs if a is not b)
            place += 1
        else:
            spanning = [cell for cell in row[:1] if cell in below or (place and cell in rows[place - 1])]
            yield from _pairs_in(row, spanning)
        place += 1


def _stands_over(row: list[Cell], below: list[Cell]) -> bool:
    """Labels whose values are in the row below."""
    if len(row) != len(below):
        return False
    if (
        len(row) > 2
        and row[0] is below[0]
        and all(map(_could_be_label, row))
        and all(is_value(c.text) for c in below[1:])
    ):
        return True
    if not all(map(_is_label, row)):
        return False
    own = [cell for cell in below if cell not in row]
    titled = len(row) == 1 and not (ends_in_colon(row[0].text) or is_known_label(row[0].text))
    return bool(own) and not titled and not ends_in_colon(own[0].text) and not all(map(_is_label, own[::2]))


def _pairs_in(row: list[Cell], spanning: list[Cell]) -> Iterator[tuple[str, str]]:
    """`spanning` has the row's first cell if that reaches over other rows too, and so may head their labels."""
    over, parent, place = "", "", 0
    if spanning and len(row) > 2 and len(row) % 2 and _could_be_label(row[1]):
        over, place = name_of(row[0].text), 1
    while place < len(row):
        cell, rest = row[place], row[place + 1 :]
        inline = [(label, value) for label, value in labelled_parts(cell.text) if label and value]
        if inline or not (cell.text and rest):
            yield from inline or ([(name_of(cell.text), "")] if ends_in_colon(cell.text) else [])
            place += 1
        elif len(rest) > 1 and (
            _is_sublabel(rest[0]) or (len(rest) % 2 == 0 and _is_label(rest[0]) and not _is_label(rest[1]))
        ):
            parent, place = name_of(cell.text), place + 1
            first = rest[0]
        else:
            parent = parent if parent and (cell is first or _is_sublabel(cell)) else ""
            value = "" if ends_in_colon(rest[0].text) and _could_be_label(rest[0]) else rest[0].text
            yield LEVELS.join(filter(None, (over, parent, name_of(cell.text)))), value
            place += 1 if rest[0].text and not value else 2


def _is_sublabel(cell: Cell) -> bool:
    return bool(pattern("labels", "parts").fullmatch(name_of(cell.text).lower()))
