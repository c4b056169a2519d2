"""A table as each kind of file that sites attach. The same rows give the same bytes."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from html import escape
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

Rows = Sequence[Sequence[str]]

CONTENT_TYPES = {
    "pdf": "application/pdf",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "doc": "application/msword",
    "xls": "application/vnd.ms-excel",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "zip": "application/zip",
}


def pdf_file(rows: Rows, title: str = "", *, repeat_header: bool = True) -> bytes:
    from reportlab.lib.styles import ParagraphStyle
    from reportlab.pdfbase import cidfonts, pdfmetrics
    from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

    font = "STSong-Light"
    pdfmetrics.registerFont(cidfonts.UnicodeCIDFont(font))
    heading = Paragraph(escape(title), ParagraphStyle("title", fontName=font, fontSize=14, spaceAfter=14))
    style = [("FONT", (0, 0), (-1, -1), font, 9), ("GRID", (0, 0), (-1, -1), 0.5, "black")]
    table = Table([list(row) for row in rows], style=style, repeatRows=int(repeat_header))
    SimpleDocTemplate(file := BytesIO(), pagesize=(1190, 842), invariant=1).build([heading, table])
    return file.getvalue()


def docx_file(rows: Rows, title: str = "") -> bytes:
    from docx import Document

    document = Document()
    if title:
        document.add_heading(title)
    table = document.add_table(0, len(rows[0]))
    for row in rows:
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text
    document.save(file := BytesIO())
    with ZipFile(file) as package:
        return zip_file({name: package.read(name) for name in package.namelist()})


def doc_file(rows: Rows, title: str = "") -> bytes:
    """Word's HTML, which sites send under the name .doc."""
    table = "".join("<tr>" + "".join(f"<td>{escape(text)}</td>" for text in row) + "</tr>" for row in rows)
    head = '<html xmlns:w="urn:schemas-microsoft-com:office:word"><meta charset="gb18030">'
    return f"{head}<h1>{escape(title)}</h1><table>{table}</table></html>".encode("gb18030")


def xls_file(rows: Rows, title: str = "") -> bytes:
    import xlwt

    book = xlwt.Workbook()
    sheet = book.add_sheet("Sheet1")
    if title:
        sheet.write_merge(0, 0, 0, len(rows[0]) - 1, title)
    for number, row in enumerate(rows, bool(title)):
        for column, text in enumerate(row):
            sheet.write(number, column, text)
    book.save(file := BytesIO())
    return file.getvalue()


def xlsx_file(rows: Rows, title: str = "") -> bytes:
    from xlsxwriter import Workbook

    with Workbook(file := BytesIO(), {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2026, 1, 1)})
        sheet = book.add_worksheet()
        if title:
            sheet.merge_range(0, 0, 0, len(rows[0]) - 1, title)
        for number, row in enumerate(rows, bool(title)):
            sheet.write_row(number, 0, row)
    with ZipFile(file) as package:
        return zip_file({name: package.read(name) for name in package.namelist()})


def zip_file(members: Mapping[str, bytes]) -> bytes:
    with ZipFile(file := BytesIO(), "w") as archive:
        for name, body in members.items():
            archive.writestr(ZipInfo(name), body, ZIP_DEFLATED)
    return file.getvalue()


WRITERS: dict[str, Callable[[Rows, str], bytes]] = {
    "pdf": pdf_file, "docx": docx_file, "doc": doc_file, "xls": xls_file, "xlsx": xlsx_file,
}  # fmt: skip
