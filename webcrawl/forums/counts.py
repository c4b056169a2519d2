"""Naming the numbers of a board's rows: replies and views."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from webcrawl.forums.ontology import is_marked, says
from webcrawl.text.dates import find_dates
from webcrawl.text.quantities import read_count
from webcrawl.wrappers.cells import Cell

CONCEPTS = ("views", "replies", "topics")

_NUMBER = re.compile(r"\d{1,3}(?:[,. ]\d{3})+(?!\d)|\d+(?:[.,]\d+)?(?: ?[kKmM](?![a-zA-Z])|[万w])?")
_BARE = re.compile(rf"[\[(]?(?:{_NUMBER.pattern})(?: ?/ ?(?:{_NUMBER.pattern}))?[\])]?")


def counts_of(rows: list[list[Cell]], header: dict[int, str]) -> list[dict[str, int]]:
    """For each row, its counts by concept. Numbers that nothing names go by size: views exceed replies."""
    found = [list(_numbers(cells, header)) for cells in rows]
    unnamed: defaultdict[str, list[int]] = defaultdict(list)
    for numbers in found:
        for concept, place, value in numbers:
            if concept is None:
                unnamed[place].append(value)
    shown = Counter(concept for numbers in found for concept in {concept for concept, _, _ in numbers})
    usual = [place for place, values in unnamed.items() if len(values) >= 0.4 * len(rows) and not _counts_rows(values)]
    by_size = sorted(usual[:3], key=lambda place: sum(unnamed[place]) / len(unnamed[place]))
    missing = [concept for concept in ("replies", "views") if shown[concept] < 0.3 * len(rows)]
    guessed = dict(zip(by_size[-len(missing) :], missing, strict=False))
    return [
        {concept: value for concept, _, value in reversed(numbers) if concept}
        | {guessed[place]: value for concept, place, value in numbers if concept is None and place in guessed}
        for numbers in found
    ]


def _counts_rows(values: list[int]) -> bool:
    return len(values) > 2 and all(later == earlier + 1 for earlier, later in pairwise(values))


def _numbers(cells: list[Cell], header: dict[int, str]) -> Iterator[tuple[str | None, str, int]]:
    """Each number with its concept, if anything names it, and its place in the row."""
    turns: defaultdict[object, int] = defaultdict(int)
    paths = [cell.path for cell in cells]
    for place, cell in enumerate(cells):
        text = cell.text
        if len(text) > 50 or not _NUMBER.search(text) or find_dates(text):
            continue
        if not _BARE.fullmatch(text):
            yield from ((concept, "", value) for concept, value in _worded(text))
        elif not _is_page_link(cell, paths):
            for number in _NUMBER.findall(text):
                titles = _concepts_in(header.get(cell.track, ""))
                by_header = titles[turns[cell.track]] if turns[cell.track] < len(titles) else None
                concept = _named(cell) or by_header or _beside(cells, place)
                if concept or cell.track not in header or not any(map(_concepts_in, header.values())):
                    yield concept, f"{cell.path} {turns[cell.path]}", _exact(cell, number)
                turns[cell.track] += 1
                turns[cell.path] += 1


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
    element, parent = cell.element, cell.element.getparent()
    icon = element.getprevious() if not len(element) else element[0]
    nodes = [
        node
        for node in (element, icon if icon is not None and not (icon.text or "").strip() else None, parent)
        if node is not None
    ]
    for text in (cell.label, *(node.get("title") or node.get("alt") for node in nodes)):
        if text and len(concepts := _concepts_in(text)) == 1:
            return concepts[0]
    return next(
        (
            concept
            for node in nodes
            for concept in CONCEPTS[:2]
            if is_marked(concept, node) and not is_marked("last", node)
        ),
        None,
    )


def _beside(cells: list[Cell], place: int) -> str | None:
    near = (
        other.text
        for other in cells[place + 1 : place + 2]
        if other.track == cells[place].track and len(other.text) < 14
    )
    return next((concepts[0] for text in near if not _NUMBER.search(text) and (concepts := _concepts_in(text))), None)


def _worded(text: str) -> Iterator[tuple[str, int]]:
    """The counts in "12 replies, 340 views" or in "Replies: 12 Views: 340"."""
    numbers, words = _NUMBER.findall(text), _NUMBER.split(text)
    names = words[:-1] if _concepts_in(words[0]) else words[1:]
    for number, name in zip(numbers, names, strict=True):
        if len(name) < 16 and (concepts := _concepts_in(name.strip())):
            yield concepts[0], read_count(number) or 0
