"""A `table` item for each data table of a page."""

from collections import Counter
from collections.abc import Iterable
from functools import partial
from typing import Any, ClassVar

from webcrawl.items import TableItem
from webcrawl.page import Kind
from webcrawl.run.stage import Found, Stage
from webcrawl.tables import Table, find_tables
from webcrawl.text.fingerprints import fingerprint
from webcrawl.text.names import free_name
from webcrawl.tracking.visit import Visit


class TableStage(Stage):
    makes: ClassVar = {"table": {Kind.DETAIL, Kind.ARTICLE, Kind.LIST}}

    def extract(self, visit: Visit) -> Iterable[Found]:
        # In a crawl a list's table is its records, and would be new whenever a row moves down.
        if visit.kind is Kind.LIST and visit.crawled and "record" in self.run.arguments.types:
            return
        tables = find_tables(visit.page, lambda error: self.run.report(visit, str(error)))
        for table, name in zip(tables, _names(tables), strict=True):
            fields: dict[str, Any] = table.fields()
            item = TableItem(**visit.stamp(visit.new_id("table", visit.key, name)), **fields, record=visit.parent)
            yield Found(item, partial(_fingerprint, table, visit))


def _fingerprint(table: Table, visit: Visit) -> str:
    lines = ([table.caption or ""], table.header, *table.rows, table.notes)
    return fingerprint("\n".join(map(" ".join, lines)), visit.page.fetched)


def _names(tables: list[Table]) -> list[str]:
    """A table is named by its header or labels; where a page has several alike, by its first number too."""
    shapes = [" ".join(table.header or (table.records[0] if table.records else ())) for table in tables]
    counts, names = Counter(shapes), dict[str, None]()
    for table, shape in zip(tables, shapes, strict=True):
        numbers = (text for row in table.rows for text in row if any(map(str.isdigit, text)))
        names[free_name(shape if counts[shape] == 1 else f"{shape} {table.caption} {next(numbers, '')}", names)] = None
    return list(names)
