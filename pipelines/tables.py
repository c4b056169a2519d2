"""A `table` item for each data table of a page."""

from collections.abc import Iterable
from functools import partial
from typing import Any, ClassVar

from webcrawl.items import TableItem
from webcrawl.jsonlists import json_of
from webcrawl.page import Kind
from webcrawl.run.stage import Found, Stage
from webcrawl.tables import Table, find_tables
from webcrawl.tables.names import names_of
from webcrawl.text.fingerprints import fingerprint
from webcrawl.tracking.visit import Visit


class TableStage(Stage):
    makes: ClassVar = {"table": {Kind.DETAIL, Kind.ARTICLE, Kind.LIST}}

    def extract(self, visit: Visit) -> Iterable[Found]:
        # In a crawl a list's table is its records, and would be new whenever a row moves down.
        if visit.kind is Kind.LIST and visit.crawled and "record" in self.arguments.types:
            return
        if json_of(visit.page) is not None:  # HTML in it comes as a page of its own
            return
        tables = find_tables(visit.page, lambda error: visit.report(str(error)))
        for table, name in zip(tables, names_of(tables), strict=True):
            fields: dict[str, Any] = table.fields()
            item = TableItem(**visit.stamp(visit.new_id("table", visit.key, name)), **fields, record=visit.parent)
            yield Found(item, partial(_fingerprint, table, visit))


def _fingerprint(table: Table, visit: Visit) -> str:
    lines = ([table.caption or ""], table.header, *table.rows, table.notes)
    return fingerprint("\n".join(map(" ".join, lines)), visit.page.fetched)
