"""Table extraction: a page's data tables, and keyword queries on them."""

from webcrawl.tables.finding import find_tables
from webcrawl.tables.query import query_tables
from webcrawl.tables.table import Table

__all__ = ["Table", "find_tables", "query_tables"]
