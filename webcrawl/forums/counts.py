"""Naming the numbers of a board's rows: replies and views."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from webcrawl.forums.ontology import has_class, says
from webcrawl.parsing import Element
from webcrawl.text.dates import find_dates
from webcrawl.text.quantities import read_count
from webcrawl.wrappers.cells import Cell

CONCEPTS = ("views", "replies", "topics")
MIN_COLUMN_SHARE = 0.4  # of rows that have a number at one place, for those numbers to be a column
MIN_NAMED_SHARE = 0.3  # of rows that name a concept, for it not to be guessed

_MAX_COLUMNS = 3
# In characters.
_MAX_TEXT = 50
_MAX_WORD_BESIDE = 14
_MAX_WORD_WITHIN = 16

_Number = tuple[str | None, str, int]  # its concept if anything names it, its place in the row, and its value

_NUMBER = re.compile(r"\d{1,3}(?:[,. ]\d{3})+(?!\d)|\d+(?:[.,]\d+)?(?: ?[kKmM](?![a-zA-Z])|[万w])?")
_BARE = re.compile(rf"[\[(]?(?:{_NUMBER.pattern})(?: ?/ ?(?:{_NUMBER.pattern}))?[\])]?")


def counts_of(rows: list[list[Cell]], header: dict[int, str]) -> list[dict[str, int]]:
    """For each row, its counts by concept. Numbers that nothing names go by size: views exceed replies."""
    found = [list(_numbers(cells, header)) for cells in rows]
    missing = _missing_concepts(found)
    guessed = dict(zip(_unnamed_columns(found)[-len(missing) :], missing, strict=False))
    return [
        {concept: value for concept, _, value in reversed(numbers) if concept}
        | {guessed[place]: value for concept, place, value in numbers if concept is None and place in guessed}
        for numbers in found
    ]


def _missing_concepts(rows: list[list[_Number]]) -> list[str]:
    named = Counter(concept for numbers in rows for concept in {concept for concept, _, _ in numbers})
    return [concept for concept in ("replies", "views") if named[concept] < MIN_NAMED_SHARE * len(rows)]


def _unnamed_columns(rows: list[list[_Number]]) -> list[str]:
    """The places at which many rows have a number that nothing names, by rising mean."""
    unnamed: defaultdict[str, list[int]] = defaultdict(list)
    for numbers in rows:
        for concept, place, value in numbers:
            if concept is None:
                unnamed[place].append(value)
    least = MIN_COLUMN_SHARE * len(rows)
    columns = [place for place, values in unnamed.items() if len(values) >= least and not _are_row_numbers(values)]
    return sorted(columns[:_MAX_COLUMNS], key=lambda place: sum(unnamed[place]) / len(unnamed[place]))


def _are_row_numbers(values: list[int]) -> bool:
    return len(values) > 2 and all(later == earlier + 1 for earlier, later in pairwise(values))


def _numbers(cells: list[Cell], header: dict[int, str]) -> Iterator[_Number]:
    earlier: defaultdict[int | str, int] = defaultdict(int)  # numbers so far in each track and at each path
    paths = [cell.path for cell in cells]
    for place, cell in enumerate(cells):
        if not _could_be_count(cell.text):
            continue
        if not _BARE.fullmatch(cell.text):
            yield from ((concept, "", value) for concept, value in _worded(cell.text))
        elif not _is_page_link(cell, paths):
            for number in _NUMBER.findall(cell.text):
                concept = _concept_of(cells, place, header.get(cell.track, ""), earlier[cell.track])
                if concept or not _header_excludes(header, cell):
                    yield concept, f"{cell.path} {earlier[cell.path]}", _exact(cell, number)
                earlier[cell.track] += 1
                earlier[cell.path] += 1


def _could_be_count(text: str) -> bool:
    return len(text) <= _MAX_TEXT and bool(_NUMBER.search(text)) and not find_dates(text)


def _concept_of(cells: list[Cell], place: int, column: str, index: int) -> str | None:
    """Of a column's number at `index`: by its own markup, by the column's header, or by the word after it."""
    in_header = _concepts_in(column)
    return _named(cells[place]) or (in_header[index] if index < len(in_header) else _beside(cells, place))


def _header_excludes(header: dict[int, str], cell: Cell) -> bool:
    """Where the header names the counts, a number that it does not name is none."""
    return cell.track in header and any(map(_concepts_in, header.values()))


def _exact(cell: Cell, number: str) -> int:
    """The number behind "1.6K", if a tooltip has it."""
    shown, tip = read_count(number) or 0, read_count(cell.element.get("title") or "")
    return tip if tip and not number[-1].isdigit() and abs(tip - shown) <= shown / 2 else shown


def _is_page_link(cell: Cell, paths: list[str]) -> bool:
    paged = re.search(r"page|start=|[-/]p\d|-\d+(?:-\d+)?\.html|\.\d+$", cell.href or "")
    return bool(cell.href) and (paths.count(cell.path) > 1 or bool(paged and "pag" in cell.path.lower()))


def _concepts_in(text: str) -> list[str]:
    """In the order of a header such as "Replies / Views"."""
    parts = (
        next((concept for concept in CONCEPTS if says(concept, part)), None) for part in re.split(r"[/|\s]+", text)
    )
    return [] if says("last", text) else [concept for concept in parts if concept]


def _named(cell: Cell) -> str | None:
    """The concept that the cell's label, a tooltip or a class names."""
    nodes = [node for node in (cell.element, _icon_of(cell.element), cell.element.getparent()) if node is not None]
    for text in (cell.label, *(node.get("title") or node.get("alt") for node in nodes)):
        if text and len(concepts := _concepts_in(text)) == 1:
            return concepts[0]
    return next(filter(None, map(_concept_by_class, nodes)), None)


def _icon_of(element: Element) -> Element | None:
    icon = element[0] if len(element) else element.getprevious()
    return None if icon is None or (icon.text or "").strip() else icon


def _concept_by_class(node: Element) -> str | None:
    concept = next((concept for concept in ("views", "replies") if has_class(concept, node)), None)
    return concept if concept and not has_class("last", node) else None


def _beside(cells: list[Cell], place: int) -> str | None:
    near = (
        other.text
        for other in cells[place + 1 : place + 2]
        if other.track == cells[place].track and len(other.text) < _MAX_WORD_BESIDE
    )
    return next((concepts[0] for text in near if not _NUMBER.search(text) and (concepts := _concepts_in(text))), None)


def _worded(text: str) -> Iterator[tuple[str, int]]:
    """The counts in "12 replies, 340 views" or in "Replies: 12 Views: 340"."""
    numbers, words = _NUMBER.findall(text), _NUMBER.split(text)
    names = words[:-1] if _concepts_in(words[0]) else words[1:]
    for number, name in zip(numbers, names, strict=True):
        if len(name) < _MAX_WORD_WITHIN and (concepts := _concepts_in(name.strip())):
            yield concepts[0], read_count(number) or 0
