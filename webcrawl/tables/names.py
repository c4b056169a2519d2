"""What names a table on its page from night to night."""

from collections import Counter

from webcrawl.tables.table import Table
from webcrawl.text.names import free_name
from webcrawl.text.normalize import has_digit


def names_of(tables: list[Table]) -> list[str]:
    """A table is named by its header or labels; where a page has several alike, by its first number too."""
    shapes = [" ".join(table.header or (table.records[0] if table.records else ())) for table in tables]
    counts, names = Counter(shapes), dict[str, None]()
    for table, shape in zip(tables, shapes, strict=True):
        numbers = (text for row in table.rows for text in row if has_digit(text))
        names[free_name(shape if counts[shape] == 1 else f"{shape} {table.caption} {next(numbers, '')}", names)] = None
    return list(names)
