"""Reading a file in a test."""

from webcrawl.documents import read_document
from webcrawl.dom.grid import lay_out
from webcrawl.parsing import parse_html

ROWS = [["地块编号", "位置", "起始价"], ["A-1", "滨江路<b>东侧", "1,200.50"], ["A-2", "人民路", "980"]]


def html_of(body, content_type=""):
    document = read_document(body, content_type)
    assert document.problems == []
    (part,) = document.parts
    return part.html


def tables_of(body, content_type=""):
    """Each table's texts, with a merged cell in every place that it spans."""
    tables = parse_html(html_of(body, content_type)).iter("table")
    return [[["".join(cell.itertext()) for cell in row] for row in lay_out(table.iter("tr"))] for table in tables]


def texts_of(body, *tags):
    return ["".join(node.itertext()) for node in parse_html(html_of(body)).iter(*tags) if node.getparent().tag != "td"]


def problems_of(body, content_type=""):
    return read_document(body, content_type).problems
