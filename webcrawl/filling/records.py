"""A table's records as labelled cells: by rows, or by columns where the labels stand down the side."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, takewhile
from statistics import fmean

from webcrawl.tables import Table
from webcrawl.tables.headers import LEVELS, is_value

_SAMPLE = 30  # rows
_MOSTLY = 0.5
_CLEARLY = 0.3  # by how much the side's labels and the rows' likeness must outweigh the top's and the columns'

_Lines = Sequence[Sequence[str]]


def records_of(table: Table, is_label: Callable[[str], bool]) -> Iterator[list[tuple[str, str]]]:
    lines = [table.header, *table.rows] if table.header else table.rows
    if not _has_labels_down(lines[:_SAMPLE], is_label) or _holds_pairs(table, is_label):
        return (list(record.items()) for record in table.records)
    depth = _label_columns(lines[0])
    labels = [LEVELS.join(dict.fromkeys(cell.rstrip(":：") for cell in line[:depth] if cell)) for line in lines]
    return (list(zip(labels, (line[n] for line in lines), strict=True)) for n in range(depth, len(lines[0])))


def _label_columns(first: Sequence[str]) -> int:
    """As many as the corner's cell spans."""
    return min(len(list(takewhile(first[0].__eq__, first))), len(first) - 1)


def _has_labels_down(lines: _Lines, is_label: Callable[[str], bool]) -> bool:
    """The side has more labels than the top; and mostly labels, or else each row holds one kind of value."""
    if len(lines) <= 2 or len(lines[0]) <= 2:
        return False
    depth = _label_columns(lines[0])
    down, across = (fmean(map(is_label, texts)) for texts in ([line[depth - 1] for line in lines], lines[0]))
    body = [line[depth:] for line in lines[1:]]
    more_alike_across = _alike(body) - _alike(list(zip(*body, strict=False)))
    return down > across and (down > _MOSTLY or more_alike_across + down - across > _CLEARLY)


def _alike(lines: _Lines) -> float:
    """The share of neighbours of which both are numbers, or neither."""
    return fmean([is_value(one) == is_value(other) for line in lines for one, other in pairwise(line)] or [0])


def _holds_pairs(table: Table, is_label: Callable[[str], bool]) -> bool:
    """Label, value, label, value."""
    has_second_labels = any(is_label(row[2]) for row in table.rows if len(row) > 2 and row[2] != row[1])
    return bool(table.records) and not table.header and has_second_labels
