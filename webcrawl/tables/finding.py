"""Finding a page's data tables among those that only lay it out, and reading each."""

from collections.abc import Callable, Sequence

from webcrawl.dom.visible import is_hidden, text_of
from webcrawl.errors import PageError
from webcrawl.page import Page, view
from webcrawl.parsing import Element
from webcrawl.tables.cells import Cell, Line, lines_of, row_groups
from webcrawl.tables.headers import guessed_depth, is_banner, marked_depth, name_of, names_of
from webcrawl.tables.pairs import holds_pairs, records_of
from webcrawl.tables.table import Table
from webcrawl.text.labels import ends_in_colon
from webcrawl.text.names import free_name
from webcrawl.words import pattern

_MAX_NESTING = 3  # a table with more levels of tables inside it is layout
_LONG = 400  # characters in a cell
_PAGE_PARTS = ("h1", "h2", "form", "ul", "iframe", "nav", "table")
_CONTROLS = ("input", "select", "textarea")


def find_tables(page: Page, refused: Callable[[PageError], None] | None = None) -> list[Table]:
    """The data tables in page order. Of one past the limit of size, `refused` is told; without it, that is raised."""
    tables, errors = _tables(page)
    for error in errors:
        if refused is None:
            raise error
        refused(error)
    return tables


def read_table(
    page: Page, element: Element, index: int = 0, head: Sequence[Line] = (), *, even_layout: bool = False
) -> Table | None:
    """`head` is a header that stands in a table of its own just before, so that the rows can scroll under it."""
    lines = lines_of(row_groups(element))
    if head and lines and len(head[0].cells) == len(lines[0].cells) and not marked_depth(lines):
        lines = [*head, *lines]
    caption = element.find("caption")
    titles = [] if caption is None else [text_of(caption)]
    while len(lines) > 1 and (is_banner(lines[0]) or _is_unit_note(lines[0])) and not _is_lone_label(lines[0]):
        titles.append(lines.pop(0).filled[0].text)
    depth = marked_depth(lines)
    paired = not depth and holds_pairs(lines) and guessed_depth(lines) < 3
    depth = depth or (0 if paired else guessed_depth(lines))
    if not (lines and (even_layout or _holds_data(element, lines, marked=paired or bool(depth)))):
        return None
    table = Table(index, " ".join(titles).strip() or None, names_of(lines[:depth]), [], [], [], [], [], element)
    _fill(page, table, lines[depth:], lines[:depth], keep_banners=paired or even_layout)
    keys: dict[str, None] = {}
    for number, name in enumerate(table.header, 1):
        keys[free_name(name or f"column {number}", keys)] = None
    table.records = records_of(lines) if paired else [dict(zip(keys, row, strict=True)) for row in table.rows if keys]
    return table if table.rows else None


@view
def _tables(page: Page) -> tuple[list[Table], list[PageError]]:
    tables: list[Table] = []
    errors: list[PageError] = []
    elements = list(page.tree.iter("table"))
    heights: dict[Element | None, int] = {}
    for element in reversed(elements):
        outer = next(element.iterancestors("table"), None)
        heights[outer] = max(heights.get(outer, 0), heights.get(element, 0) + 1)
    head: list[Line] = []
    for element in elements:
        if heights.get(element, 0) <= _MAX_NESTING and not _is_for_layout(element):
            try:
                own = _lone_header(element)
                tables += filter(None, [read_table(page, element, len(tables), head)])
                head = own
            except PageError as error:
                errors.append(error)
    return tables, errors


def _is_for_layout(element: Element) -> bool:
    """By its own word. A table in a closed tab still counts, but not one that is itself hidden."""
    return element.get("role") in ("presentation", "none", "navigation") or is_hidden(element)


def _lone_header(element: Element) -> list[Line]:
    if element.find(".//td") is not None or len(element.findall(".//tr")) != 1:
        return []
    return [line for line in lines_of(row_groups(element)) if len(line.filled) > 1]


def _is_unit_note(line: Line) -> bool:
    return len(line.filled) == 1 and bool(pattern("labels", "unit_note").match(line.filled[0].text.lower()))


def _is_lone_label(line: Line) -> bool:
    return ends_in_colon(line.filled[0].text)


def _holds_data(element: Element, lines: list[Line], *, marked: bool) -> bool:
    sample = [line for line in lines[:30] if not is_banner(line)]
    cells = [cell for line in sample for cell in line.filled]
    has_th = any(cell.is_th for cell in cells)
    wide = sum(len(line.filled) > 1 for line in sample)
    if not cells or (wide < 2 - marked and not (has_th and marked)):
        return False
    if (
        sum(1 for field in element.iter(*_CONTROLS) if field.get("type") not in ("hidden", "checkbox", "radio"))
        >= len(cells) / 2
    ):
        return False
    if has_th and marked:
        return True
    size = sum(len(cell.text) for cell in cells)
    framed = sum(len(cell.text) for cell in cells if _frames_part_of_page(cell))
    linked = sum(len(text_of(a)) for cell in cells if cell.element is not None for a in cell.element.iter("a"))
    if marked and len(cells) > 7:
        return framed < 0.9 * size
    return (
        framed < 0.5 * size
        and linked < 0.9 * size
        and wide >= len(sample) / 2
        and (marked or size < _LONG * len(cells) / 4)
    )


def _frames_part_of_page(cell: Cell) -> bool:
    return cell.element is not None and next(cell.element.iter(*_PAGE_PARTS), None) is not None


def _fill(page: Page, table: Table, body: list[Line], head: list[Line], *, keep_banners: bool) -> None:
    repeats = {tuple(name_of(cell.text) for cell in line.cells) for line in head}
    firsts = {names[0] for names in repeats}
    section: str | None = None
    pending: list[str] = []
    for line in body:
        texts = [cell.text for cell in line.cells]
        if not keep_banners and (line.cells[0] is line.cells[-1] or not all(texts)) and is_banner(line):
            pending.append(line.filled[0].text)
        elif not (name_of(texts[0]) in firsts and tuple(map(name_of, texts)) in repeats):
            if pending:
                section = pending.pop()
                table.notes += pending
                pending = []
            table.rows.append(texts)
            table.links.append([_link(page, cell) for cell in line.cells])
            table.sections.append(section)
    table.notes += pending


def _link(page: Page, cell: Cell) -> str | None:
    """The cell's first link that leaves the page, and one with text before one on a picture."""
    if cell.element is None or not len(cell.element):
        return None
    found = None
    for anchor in cell.element.iter("a"):
        href = anchor.get("href")
        if href and href[0] != "#":
            if anchor.text or text_of(anchor):
                return page.link(href)
            found = found or href
    return page.link(found)
