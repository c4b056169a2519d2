"""Finding a page's data tables among those that only lay it out, and reading each."""

from collections.abc import Callable, Iterable, Sequence

from webcrawl.dom.visible import text_of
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
_DEEP_HEADER = 3  # levels, which no label-and-value table seems to have
_SAMPLE = 30  # rows
_FORM_SHARE = 0.5  # input fields for each cell, from which a table is a form
_MANY_CELLS = 8
_MAX_FRAMED = 0.5  # the share of the text in cells that hold parts of a page
_MAX_FRAMED_IF_HEADED = 0.9  # the same, in a table with a header and many cells
_MAX_LINKED = 0.9  # the share of the text in links
_MIN_WIDE = 0.5  # the share of the rows with several cells
_MAX_MEAN_TEXT = 100  # characters in a cell, with no header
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
    caption, lines = _split_caption(element, _under(head, lines_of(row_groups(element))))
    depth, paired = _structure(lines)
    if not (lines and (even_layout or _holds_data(element, lines, headed=paired or bool(depth)))):
        return None
    table = Table(index, caption, names_of(lines[:depth]), [], [], [], [], [], element)
    _fill(page, table, lines[depth:], lines[:depth], keep_banners=paired or even_layout)
    table.records = records_of(lines) if paired else _records_by_header(table)
    return table if table.rows else None


def _under(head: Sequence[Line], lines: list[Line]) -> list[Line]:
    fits = head and lines and len(head[0].cells) == len(lines[0].cells) and not marked_depth(lines)
    return [*head, *lines] if fits else lines


def _split_caption(element: Element, lines: list[Line]) -> tuple[str | None, list[Line]]:
    """The caption with the title rows that open the table, and the other rows."""
    caption = element.find("caption")
    titles = [] if caption is None else [text_of(caption)]
    start = 0
    while start < len(lines) - 1 and _is_title(lines[start]):
        titles.append(lines[start].filled[0].text)
        start += 1
    return " ".join(titles).strip() or None, lines[start:]


def _structure(lines: list[Line]) -> tuple[int, bool]:
    """The number of header rows, and whether it is a label-and-value table, which has none."""
    if depth := marked_depth(lines):
        return depth, False
    depth = guessed_depth(lines)
    return (0, True) if depth < _DEEP_HEADER and holds_pairs(lines) else (depth, False)


def _records_by_header(table: Table) -> list[dict[str, str]]:
    keys: dict[str, None] = {}
    for number, name in enumerate(table.header, 1):
        keys[free_name(name or f"column {number}", keys)] = None
    return [dict(zip(keys, row, strict=True)) for row in table.rows if keys]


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
    """By its own word."""
    return element.get("role") in ("presentation", "none", "navigation")


def _lone_header(element: Element) -> list[Line]:
    if element.find(".//td") is not None or len(element.findall(".//tr")) != 1:
        return []
    return [line for line in lines_of(row_groups(element)) if len(line.filled) > 1]


def _is_unit_note(line: Line) -> bool:
    return len(line.filled) == 1 and bool(pattern("labels", "unit_note").match(line.filled[0].text.lower()))


def _is_title(line: Line) -> bool:
    return (is_banner(line) or _is_unit_note(line)) and not ends_in_colon(line.filled[0].text)


def _holds_data(element: Element, lines: list[Line], *, headed: bool) -> bool:
    """`headed` says that it has a header or labels."""
    sample = [line for line in lines[:_SAMPLE] if not is_banner(line)]
    cells = [cell for line in sample for cell in line.filled]
    if not cells or _is_form(element, cells):
        return False
    return (headed and any(cell.is_th for cell in cells)) or _reads_as_data(sample, cells, headed=headed)


def _is_form(element: Element, cells: list[Cell]) -> bool:
    fields = sum(field.get("type") not in ("hidden", "checkbox", "radio") for field in element.iter(*_CONTROLS))
    return fields >= _FORM_SHARE * len(cells)


def _reads_as_data(sample: list[Line], cells: list[Cell], *, headed: bool) -> bool:
    """For a table with no `th` to vouch for it."""
    wide = sum(len(line.filled) > 1 for line in sample)
    if wide < (1 if headed else 2):
        return False
    size, framed = _text_size(cells), _text_size(filter(_frames_part_of_page, cells))
    if headed and len(cells) >= _MANY_CELLS:
        return framed < _MAX_FRAMED_IF_HEADED * size
    signs_of_layout = {
        "frames_page": framed >= _MAX_FRAMED * size,
        "is_menu": _linked_size(cells) >= _MAX_LINKED * size,
        "one_column": wide < _MIN_WIDE * len(sample),
        "is_prose": not headed and size >= _MAX_MEAN_TEXT * len(cells),
    }
    return not any(signs_of_layout.values())


def _text_size(cells: Iterable[Cell]) -> int:
    return sum(len(cell.text) for cell in cells)


def _linked_size(cells: list[Cell]) -> int:
    return sum(len(text_of(a)) for cell in cells if cell.element is not None for a in cell.element.iter("a"))


def _frames_part_of_page(cell: Cell) -> bool:
    return cell.element is not None and next(cell.element.iter(*_PAGE_PARTS), None) is not None


def _fill(page: Page, table: Table, body: list[Line], head: list[Line], *, keep_banners: bool) -> None:
    header_rows = [[name_of(cell.text) for cell in line.cells] for line in head]
    section: str | None = None
    pending: list[str] = []
    for line in body:
        texts = [cell.text for cell in line.cells]
        if not keep_banners and _is_section_heading(line, texts):
            pending.append(line.filled[0].text)
        elif not _repeats_header(texts, header_rows):
            if pending:
                section = pending.pop()
                table.notes += pending
                pending = []
            table.rows.append(texts)
            table.links.append([_link(page, cell) for cell in line.cells])
            table.sections.append(section)
    table.notes += pending


def _is_section_heading(line: Line, texts: list[str]) -> bool:
    return (line.cells[0] is line.cells[-1] or not all(texts)) and is_banner(line)


def _repeats_header(texts: list[str], header_rows: list[list[str]]) -> bool:
    first = name_of(texts[0])
    return any(first == names[0] and list(map(name_of, texts)) == names for names in header_rows)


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
