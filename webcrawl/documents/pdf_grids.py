"""The tables that a PDF page's rulings draw."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from html import escape
from itertools import pairwise, product

from webcrawl.documents import limits
from webcrawl.documents.limits import Budget, LimitError
from webcrawl.documents.pdf_lines import Line, joint, lines_of
from webcrawl.documents.pdf_pages import Char, Drawing, Ruling
from webcrawl.documents.writing import cell_html, table_html

SNAP = 3.0  # points, within which rulings meet or are one

_PADDING = 6.0  # points at each side of a cell, at most; Word leaves 5.4


@dataclass(eq=False)
class Cell:
    left: float
    right: float
    lines: list[Line] = field(default_factory=list)

    @property
    def text(self) -> str:
        pieces = [
            joint(line, following, is_full=self.is_full(line, following)) + following.text
            for line, following in pairwise(self.lines)
        ]
        return self.lines[0].text + "".join(pieces) if self.lines else ""

    def is_full(self, line: Line, following: Line) -> bool:
        padding = min(_PADDING, line.left - self.left, self.right - line.right)
        return line.right - line.left + following.first_width + 2 * padding > self.right - self.left


@dataclass
class Grid:
    edges: list[float]  # of its columns
    rows: list[list[Cell]]  # a merged cell stands in every place that it spans
    y: float

    def html(self) -> str:
        places: dict[Cell, list[tuple[int, int]]] = defaultdict(list)
        for row, cells in enumerate(self.rows):
            for column, cell in enumerate(cells):
                places[cell].append((row, column))
        rows: list[list[str]] = [[] for _ in self.rows]
        for cell, spanned in places.items():
            (top, left), (bottom, right) = spanned[0], spanned[-1]
            rows[top].append(cell_html(escape(cell.text), bottom - top + 1, right - left + 1))
        return table_html(rows)


def find_grids(drawing: Drawing, budget: Budget) -> tuple[list[Grid], list[Char]]:
    """The tables, and the characters outside them."""
    across, down = _merged(drawing.across), _merged(drawing.down)
    if max(len(across), len(down)) > limits.MAX_PAGE_RULINGS:
        raise LimitError(f"{limits.MAX_PAGE_RULINGS:,} ruling lines on a page")
    grids, chars = [], drawing.chars
    for frame in sorted(_frames(across, down), key=lambda frame: frame.width):  # a table inside another first
        inside = [char for char in chars if frame.holds(char)]
        if inside and frame.has_columns:
            budget.add_cells((len(frame.xs) - 1) * (len(frame.ys) - 1))
            grids.append(frame.filled(inside))
            chars = [char for char in chars if not frame.holds(char)]
    return grids, chars


def snapped(places: Iterable[float]) -> dict[float, float]:
    """For each place, the first of those that are one with it."""
    first: dict[float, float] = {}
    anchor = float("-inf")
    for place in sorted(set(places)):
        anchor = place if place - anchor > SNAP else anchor
        first[place] = anchor
    return first


def _merged(pieces: list[Ruling]) -> list[Ruling]:
    places = snapped(piece.at for piece in pieces)
    rulings: list[Ruling] = []
    for at, start, end in sorted((places[at], start, end) for at, start, end in pieces):
        if rulings and rulings[-1].at == at and start <= rulings[-1].end + SNAP:
            rulings[-1] = Ruling(at, rulings[-1].start, max(end, rulings[-1].end))
        else:
            rulings.append(Ruling(at, start, end))
    return [ruling for ruling in rulings if ruling.end - ruling.start > 2 * SNAP]


def _reaches(ruling: Ruling, other: Ruling) -> bool:
    return ruling.start - SNAP <= other.at <= ruling.end + SNAP


def _frames(across: list[Ruling], down: list[Ruling]) -> Iterator["_Frame"]:
    """The groups of rulings that touch."""
    unused = (set(across), set(down))
    for seed in across:
        if seed not in unused[0]:
            continue
        unused[0].remove(seed)
        found: tuple[list[Ruling], list[Ruling]] = ([], [])
        pending = [(0, seed)]
        while pending:
            side, ruling = pending.pop()
            found[side].append(ruling)
            crossing = [other for other in unused[1 - side] if _reaches(ruling, other) and _reaches(other, ruling)]
            unused[1 - side].difference_update(crossing)
            pending += [(1 - side, other) for other in crossing]
        if found[1]:
            yield _Frame(*found)


def _edges(rulings: list[Ruling], crossing: list[Ruling]) -> list[float]:
    """A table may be open at its sides, or where a page ends."""
    places = sorted({ruling.at for ruling in rulings})
    start, end = min(other.start for other in crossing), max(other.end for other in crossing)
    return [start] * (start < places[0] - 2 * SNAP) + places + [end] * (end > places[-1] + 2 * SNAP)


def _walls(rulings: list[Ruling], edges: list[float], crossing: list[float]) -> set[tuple[int, int]]:
    """Each edge's number, with that of each row or column along which it is drawn."""
    middles = [(start + end) / 2 for start, end in pairwise(crossing)]
    return {
        (number, along)
        for ruling in rulings
        for number in [edges.index(ruling.at)]
        for along in range(bisect(middles, ruling.start), bisect(middles, ruling.end))
    }


class _Frame:
    def __init__(self, across: list[Ruling], down: list[Ruling]) -> None:
        self._across, self._down = across, down
        self.xs, self.ys = _edges(down, across), _edges(across, down)
        self.width = self.xs[-1] - self.xs[0]
        self.has_columns = bool(self.xs[1:-1])

    def holds(self, char: Char) -> bool:
        return self.ys[0] < char.y < self.ys[-1] and self.xs[0] < (char.left + char.right) / 2 < self.xs[-1]

    def filled(self, chars: list[Char]) -> Grid:
        cells = self._cells()
        held: dict[Cell, list[Char]] = defaultdict(list)
        for char in chars:
            held[cells[bisect(self.ys, char.y) - 1, bisect(self.xs, (char.left + char.right) / 2) - 1]].append(char)
        for cell, own in held.items():
            cell.lines = lines_of(own)
        rows = [[cells[row, column] for column in range(len(self.xs) - 1)] for row in range(len(self.ys) - 1)]
        return Grid(self.xs, rows, self.ys[0])

    def _cells(self) -> dict[tuple[int, int], Cell]:
        """Each cell grows to the right and then down, until it meets a ruling."""
        walls, floors = _walls(self._down, self.xs, self.ys), _walls(self._across, self.ys, self.xs)
        height, width = len(self.ys) - 1, len(self.xs) - 1
        cells: dict[tuple[int, int], Cell] = {}
        for top, left in product(range(height), range(width)):
            if (top, left) in cells:
                continue
            right, bottom = left + 1, top + 1
            while right < width and (right, top) not in walls and (top, right) not in cells:
                right += 1
            while bottom < height and floors.isdisjoint(product([bottom], range(left, right))):
                bottom += 1
            cell = Cell(self.xs[left], self.xs[right])
            cells.update(dict.fromkeys(product(range(top, bottom), range(left, right)), cell))
        return cells
