"""Label-and-value tables, the usual form of a land notice."""

import re
from collections.abc import Iterator

from webcrawl.tables.cells import Cell, Line
from webcrawl.tables.headers import LEVELS, is_banner, is_value, name_of
from webcrawl.text.labels import ends_in_colon, is_known_label, labelled_parts
from webcrawl.text.names import free_name
from webcrawl.words import pattern

_MAX_LABEL = 60  # bytes
_SAMPLE = 40  # rows
_MIN_PAIRED = 0.6  # the share of the rows that can be cut into pairs
_MIN_LABELS = 0.6  # the share of the cells in a label's place that are plainly labels
_SHAPE = 4  # the runs of digits, words and signs by which values are compared
_FEW_VALUES = 4  # among more, two shapes may still be one column's
_DIGIT = re.compile(r"\d")


def holds_pairs(lines: list[Line]) -> bool:
    """Whether labels stand beside values, as against over them."""
    rows = [_trimmed(line) for line in lines[:_SAMPLE] if not is_banner(line)]
    if _has_pair_in_each_cell(rows):
        return sum(map(len, rows)) > 2
    return _has_label_columns([row for row in rows if len(row) > 1])


def _has_pair_in_each_cell(rows: list[list[Cell]]) -> bool:
    return all(len(labelled_parts(cell.text)) > 1 for row in rows for cell in row if cell.text)


def _has_label_columns(rows: list[list[Cell]]) -> bool:
    paired = [row for row in rows if len(row) % 2 == 0 or _is_label(row[1])]
    if not rows or len(paired) < _MIN_PAIRED * len(rows) or _opens_with_header(rows):
        return False
    labels = _in_label_places(paired)
    if len(rows) == 1:
        return len(labels) > 1 and all(map(_reads_as_label, labels))
    return _are_labels(labels, paired)


def _opens_with_header(rows: list[list[Cell]]) -> bool:
    return (
        len(rows) > 1 and all(_is_label(cell) for cell in rows[0] if cell.text) and not ends_in_colon(rows[0][0].text)
    )


def _in_label_places(rows: list[list[Cell]]) -> list[Cell]:
    return [cell for row in rows for cell in (row[::2] if len(row) % 2 == 0 else row[:1])]


def _are_labels(cells: list[Cell], rows: list[list[Cell]]) -> bool:
    """Most plainly are; or all could be, none comes twice, and their values are not one column's."""
    if sum(map(_is_label, cells)) >= _MIN_LABELS * len(cells):
        return True
    return all(map(_could_be_label, cells)) and len({c.text for c in cells}) == len(cells) and _values_differ(rows)


def _reads_as_label(cell: Cell) -> bool:
    return ends_in_colon(cell.text) or is_known_label(cell.text)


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
    return _could_be_label(cell) and (_reads_as_label(cell) or cell.stands_out)


def _values_differ(rows: list[list[Cell]]) -> bool:
    """A column under a header holds one kind of value. Beside labels stand numbers, dates and words."""
    shapes = [
        re.sub(r"[^\W\d]+[\w ]*", "a", re.sub(r"\d[\d,.]*", "0", row[1].text))[:_SHAPE] for row in rows if row[1].text
    ]
    return len(set(shapes[1:])) > 1 + (len(shapes) > _FEW_VALUES) or any(
        _DIGIT.search(cell.text) for cell in rows[0][1::2]
    )


def _pairs(lines: list[Line]) -> Iterator[tuple[str, str]]:
    rows = [_trimmed(line) for line in lines]
    place = 0
    while place < len(rows):
        row, below = rows[place], rows[place + 1] if place + 1 < len(rows) else []
        if _stands_over(row, below):
            yield from _stacked_pairs(row, below)
            place += 1
        else:
            spanning = [cell for cell in row[:1] if cell in below or (place and cell in rows[place - 1])]
            yield from _pairs_in(row, spanning)
        place += 1


def _stacked_pairs(row: list[Cell], below: list[Cell]) -> Iterator[tuple[str, str]]:
    shared = [name_of(cell.text) for cell in row if cell in below]
    for label, value in zip(row, below, strict=True):
        if label is not value:
            yield LEVELS.join([*shared, name_of(label.text)]), value.text


def _stands_over(row: list[Cell], below: list[Cell]) -> bool:
    """Labels whose values are in the row below."""
    if len(row) != len(below):
        return False
    if _is_group_over_numbers(row, below):
        return True
    if not all(map(_is_label, row)):
        return False
    is_title = len(row) == 1 and not _reads_as_label(row[0])
    return not is_title and _are_values([cell for cell in below if cell not in row])


def _is_group_over_numbers(row: list[Cell], below: list[Cell]) -> bool:
    """One cell spans both rows; beside it, names stand over numbers."""
    is_group = len(row) > 2 and row[0] is below[0]
    return is_group and all(map(_could_be_label, row)) and all(is_value(cell.text) for cell in below[1:])


def _are_values(cells: list[Cell]) -> bool:
    return bool(cells) and not ends_in_colon(cells[0].text) and not all(map(_is_label, cells[::2]))


def _pairs_in(row: list[Cell], spanning: list[Cell]) -> Iterator[tuple[str, str]]:
    """`spanning` has the row's first cell if that reaches over other rows too, and so may head their labels."""
    over, place = (name_of(row[0].text), 1) if _has_row_heading(row, spanning) else ("", 0)
    parent, first_child = "", None
    while place < len(row):
        cell, rest = row[place], row[place + 1 :]
        if (own := _pairs_within(cell, is_last=not rest)) is not None:
            yield from own
            place += 1
        elif _opens_with_sublabel(rest):
            parent, first_child, place = name_of(cell.text), rest[0], place + 1
        else:
            parent = parent if parent and (cell is first_child or _is_sublabel(cell)) else ""
            lacks_value = _is_next_label(rest[0])
            yield LEVELS.join(filter(None, (over, parent, name_of(cell.text)))), "" if lacks_value else rest[0].text
            place += 2 - lacks_value


def _has_row_heading(row: list[Cell], spanning: list[Cell]) -> bool:
    return bool(spanning) and len(row) > 2 and len(row) % 2 == 1 and _could_be_label(row[1])


def _pairs_within(cell: Cell, *, is_last: bool) -> list[tuple[str, str]] | None:
    """The pairs that a cell makes by itself; None if it is a label for the next cell."""
    if inline := [(label, value) for label, value in labelled_parts(cell.text) if label and value]:
        return inline
    if cell.text and not is_last:
        return None
    return [(name_of(cell.text), "")] if ends_in_colon(cell.text) else []


def _opens_with_sublabel(cells: list[Cell]) -> bool:
    if len(cells) < 2:
        return False
    return _is_sublabel(cells[0]) or (len(cells) % 2 == 0 and _is_label(cells[0]) and not _is_label(cells[1]))


def _is_next_label(cell: Cell) -> bool:
    """Whether the cell in a value's place begins the next pair."""
    return ends_in_colon(cell.text) and _could_be_label(cell)


def _is_sublabel(cell: Cell) -> bool:
    return bool(pattern("labels", "parts").fullmatch(name_of(cell.text).lower()))
