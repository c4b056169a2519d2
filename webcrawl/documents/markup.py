"""What Word and Excel also open under their own names: HTML, MHTML, and their XML forms of 2003."""

from collections.abc import Iterator
from email import message_from_bytes
from html import escape
from io import BytesIO
from zipfile import ZipFile

from lxml import etree
from w3lib.encoding import html_to_unicode

from webcrawl.documents import limits
from webcrawl.documents.limits import MIB, Budget, LimitError
from webcrawl.documents.sheets import SheetCell, sheet_html
from webcrawl.documents.writing import page_html
from webcrawl.parsing import Element

_SHEET = "{urn:schemas-microsoft-com:office:spreadsheet}"
_PACKAGE = "{http://schemas.microsoft.com/office/2006/xmlPackage}"
_WORD_2003 = b"http://schemas.microsoft.com/office/word/2003/wordml"
_WORD = b"http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_RENAMED = {_WORD_2003: _WORD, b"w:wordDocument": b"w:document", b"w:vmerge": b"w:vMerge", b"w:hmerge": b"w:hMerge"}


def read_html(body: bytes, content_type: str) -> str:
    return html_to_unicode(content_type, body)[1]


def read_mhtml(body: bytes) -> str:
    """A workbook has a page for each sheet."""
    pages = [part for part in message_from_bytes(body).walk() if part.get_content_type() == "text/html"]
    return "".join(
        read_html(payload, f"text/html; charset={page.get_content_charset('')}".removesuffix("us-ascii"))
        for page in pages
        if isinstance(payload := page.get_payload(decode=True), bytes)
    )


def as_docx(body: bytes) -> bytes:
    """Word's XML file is a docx's text, or all its parts, in one tree."""
    for old, new in _RENAMED.items():
        body = body.replace(old, new)
    root = _parse(body)
    etree.strip_tags(root, "{*}sect", "{*}sub-section")
    parts = {part.get(f"{_PACKAGE}name", ""): xml for part in root for xml in part.iterfind(f"{_PACKAGE}xmlData/*")}
    with ZipFile(file := BytesIO(), "w") as package:
        for name, xml in (parts or {"word/document.xml": root}).items():
            package.writestr(name.lstrip("/"), etree.tostring(xml, encoding="utf-8"))
    return file.getvalue()


def read_xml_spreadsheet(body: bytes, budget: Budget) -> str:
    root = _parse(body)
    percent_styles = {
        style.get(f"{_SHEET}ID")
        for style in root.iter(f"{_SHEET}Style")
        for number in style.iter(f"{_SHEET}NumberFormat")
        if number.get(f"{_SHEET}Format", "").endswith(("%", "Percent"))
    }
    return page_html(
        "".join(
            f"<h2>{escape(sheet.get(f'{_SHEET}Name', ''))}</h2>{sheet_html(_cells(sheet, percent_styles, budget))}"
            for sheet in root.iter(f"{_SHEET}Worksheet")
        )
    )


def _parse(body: bytes) -> Element:
    if len(body) > limits.MAX_XML:
        raise LimitError(f"{limits.MAX_XML // MIB} MiB of XML")
    return etree.fromstring(body.lstrip(), etree.XMLParser(resolve_entities=False, remove_comments=True))


def _cells(sheet: Element, percent_styles: set[str | None], budget: Budget) -> Iterator[SheetCell]:
    row = width = 0
    for line in sheet.iter(f"{_SHEET}Row"):
        row, column = _number(line, "Index", row + 1), 1
        budget.add_cells(width)
        for cell in line.iterfind(f"{_SHEET}Cell"):
            column = _number(cell, "Index", column)
            rows, columns = _number(cell, "MergeDown", 0) + 1, _number(cell, "MergeAcross", 0) + 1
            if (wider := column + columns - 1 - width) > 0:
                budget.add_cells(wider * row)
                width += wider
            if text := _shown(cell, is_percent=cell.get(f"{_SHEET}StyleID") in percent_styles):
                yield SheetCell(row, column, text, rows, columns)
            column += columns


def _number(element: Element, name: str, default: int) -> int:
    return abs(int(element.get(f"{_SHEET}{name}", default)))


def _shown(cell: Element, *, is_percent: bool) -> str:
    data = cell.find(f"{_SHEET}Data")
    if data is None:
        return ""
    text, kind = " ".join("".join(data.itertext()).split()), data.get(f"{_SHEET}Type")
    if kind == "DateTime":
        return text.partition(".")[0].removesuffix("T00:00:00").replace("T", " ")
    if kind == "Number" and text:
        return f"{float(text) * 100:.15g}%" if is_percent else f"{float(text):.15g}"  # Excel keeps 15 digits
    return text
