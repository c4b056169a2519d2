"""The query of Wang Zhihe's table extraction engine: the row, the column or the table in which a keyword stands.

The paper walks a binary tree of `table`, `tr` and `td` nodes. We ask the laid-out grid, so that spans count.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Literal

from webcrawl.dom.visible import text_of
from webcrawl.errors import InputError, PageError
from webcrawl.page import Page
from webcrawl.parsing import Element
from webcrawl.tables.finding import find_tables, read_table
from webcrawl.tables.headers import LEVELS
from webcrawl.tables.table import Table
from webcrawl.text.normalize import fold

Take = Literal["row", "column", "table"]


def query_tables(
    page: Page, keyword: str, take: Take = "row", refused: Callable[[PageError], None] | None = None
) -> list[Table]:
    """For each innermost table that has the keyword, its part. Case, width and spaces do not matter."""
    wanted = _plain(keyword)
    if not wanted or take not in ("row", "column", "table"):
        raise InputError("give a keyword that is not empty, and take 'row', 'column' or 'table'")
    tables = find_tables(page, refused)
    found = [table for table in tables if _has(table, wanted)] or _in_layout(page, wanted)
    cut = {"row": _rows, "column": _columns}.get(take)
    return [cut(table, wanted) if cut else table for table in _innermost(found, wanted)]


def _innermost(found: list[Table], wanted: str) -> list[Table]:
    """Less the tables that have the keyword only in a table inside them."""
    inner: dict[Element, list[Element]] = {table.element: [] for table in found}
    for table in found:
        for outer in table.element.iterancestors("table"):
            inner.get(outer, []).append(table.element)
    return [table for table in found if not inner[table.element] or _has_beside(table, inner[table.element], wanted)]


def _plain(text: str) -> str:
    return fold(text).replace(" ", "")


def _has(table: Table, wanted: str) -> bool:
    around = [table.caption or "", *table.header, *table.notes, *filter(None, set(table.sections))]
    return any(_is_among(wanted, texts) for texts in (around, *table.rows))


def _is_among(wanted: str, texts: list[str]) -> bool:
    return any(wanted in _plain(text) for text in texts)


def _has_beside(table: Table, nested: list[Element], wanted: str) -> bool:
    return wanted in _plain(text_of(table.element, lambda node: node in nested))


def _in_layout(page: Page, wanted: str) -> list[Table]:
    """A table that we took for layout may still be the one that the user means."""
    found: list[Table] = []
    for element in page.tree.iter("table"):
        if wanted in _plain(text_of(element, lambda node: node.tag == "table")):
            with suppress(PageError):  # it was refused already
                found += filter(None, [read_table(page, element, even_layout=True)])
    return found


def _rows(table: Table, wanted: str) -> Table:
    """A keyword in the header alone gives the header alone; one in a section's heading, that section."""
    kept = [n for n, row in enumerate(table.rows) if _is_among(wanted, [*row, table.sections[n] or ""])]
    rows = [table.rows[n] for n in kept]
    records = [table.records[n] for n in kept] if table.header else _pairs_among(table, rows)
    links, sections = [table.links[n] for n in kept], [table.sections[n] for n in kept]
    return replace(table, rows=rows, records=records, links=links, sections=sections, notes=[])


def _column_numbers(table: Table, wanted: str) -> list[int]:
    kept = sorted({n for line in (table.header, *table.rows) for n, text in enumerate(line) if wanted in _plain(text)})
    if table.records and not table.header:  # a label's column is of no use without its values
        kept = sorted({*kept, *(n + 1 for n in kept if n % 2 == 0 and n + 1 < len(table.rows[0]))})
    return kept or list(range(len(table.rows[0])))  # it stands in a caption or a section, which span them all


def _columns(table: Table, wanted: str) -> Table:
    kept = _column_numbers(table, wanted)
    header, *rows = ([line[n] for n in kept if line] for line in (table.header, *table.rows))
    records = [dict(pair for n, pair in enumerate(r.items()) if n in kept) for r in table.records] if header else []
    return replace(
        table,
        header=header,
        rows=rows,
        records=records,
        links=[[line[n] for n in kept] for line in table.links],
        notes=[],
    )


def _pairs_among(table: Table, rows: list[list[str]]) -> list[dict[str, str]]:
    shown = {_plain(text).rstrip(":") for row in rows for text in row}
    records = (
        {
            label: value
            for label, value in record.items()
            if _plain(label.rpartition(LEVELS)[2]) in shown and _plain(value) in shown
        }
        for record in table.records
    )
    return [record for record in records if record]
