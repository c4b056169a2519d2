import random
import subprocess
import sys
from base64 import encodebytes
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_BZIP2, ZipFile

import docx
import pytest
from openpyxl import Workbook

from demo.sites.files import CONTENT_TYPES, WRITERS, doc_file, docx_file, xls_file, xlsx_file, zip_file
from tests.documents.samples import ROWS, html_of, problems_of, tables_of, texts_of
from webcrawl import api
from webcrawl.documents import limits, read_document

FILES = Path(__file__).parent / "files"  # one page, as LibreOffice saves it
PNG = b"\x89PNG\r\n\x1a\n" + bytes(20)


@pytest.mark.parametrize("extension", WRITERS)
def test_a_table_is_found_in_each_format(extension):
    body = WRITERS[extension](ROWS, "出让地块")
    document = read_document(body, CONTENT_TYPES["doc"])  # the bytes decide
    (table,) = api.tables(document.parts[0].html)
    assert (document.extension, [table["header"], *table["rows"]]) == (extension, ROWS)


@pytest.mark.parametrize("extension", ["doc", "docx", "rtf", "pdf"])
def test_merged_cells_and_the_text_around_them(extension):
    body = (FILES / f"merged.{extension}").read_bytes()
    header = [["地块编号", "价格", "价格"], ["地块编号", "起始价", "保证金"]]
    assert tables_of(body) == [[*header, ["A-1", "1,200.50", "240"], ["A-2", "980", "240"]]]
    assert (texts_of(body, "h1"), texts_of(body, "p")) == (["出让公告"], ["单位：万元", "联系人：<张三>"])


@pytest.mark.parametrize(
    ("body", "content_type"),
    [
        (b"<html xmlns:w='urn:schemas-microsoft-com:office:word'>", "text/html"),
        (b"<p>%PDF-1.4", ""),
        (b'{"error": 1}', "application/pdf"),
        (PNG, "application/octet-stream"),
        (b"words", "text/plain"),
        (b"", ""),
    ],
)
def test_other_replies_are_no_documents(body, content_type):
    assert read_document(body, content_type) is None


def test_a_page_imports_no_reader():
    code = "import sys, webcrawl.documents as d; d.read_document(b'<p>'); print({'anydoc', 'pdfminer', 'olefile'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_mhtml():
    head = b'MIME-Version: 1.0\r\nContent-Type: multipart/related; boundary="b"\r\n\r\n--b\r\nContent-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n'
    assert tables_of(head + encodebytes(doc_file(ROWS)) + b"--b--") == [ROWS]


def test_words_xml_of_2003():
    def cell(text, merge=""):
        return f"<w:tc><w:tcPr>{merge}</w:tcPr><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:tc>"

    first = cell("甲", '<w:vmerge w:val="restart"/>')
    table = f"<w:tbl><w:tr>{first}{cell(1)}</w:tr><w:tr>{cell('', '<w:vmerge/>')}{cell(2)}</w:tr></w:tbl>"
    body = f'<?xml version="1.0"?><w:wordDocument xmlns:w="http://schemas.microsoft.com/office/word/2003/wordml" xmlns:wx="x"><w:body><wx:sect>{table}</wx:sect></w:body></w:wordDocument>'
    assert tables_of(body.encode()) == [[["甲", "1"], ["甲", "2"]]]


def test_text_that_is_struck_out_is_left_out():
    document = docx.Document()
    paragraph = document.add_paragraph("起始价：")
    paragraph.add_run("1200").font.strike = True
    paragraph.add_run("1300")
    document.save(file := BytesIO())
    assert texts_of(file.getvalue(), "p") == ["起始价：1300"]


def test_a_zip_gives_its_members_and_names_the_rest():
    inner = zip_file({"b.xls": xls_file(ROWS), "map.png": PNG})
    body = zip_file(
        {
            "../NAME.doc": doc_file(ROWS),
            "in/": b"",
            "in/more.zip": inner,
            "c.rar": b"Rar!\x1a\x07\0",
            "__MACOSX/._a": b"x",
        }
    )
    document = read_document(body.replace(b"NAME", "公告".encode("gbk")))
    assert (document.extension, [part.name for part in document.parts]) == ("zip", ["公告.doc", "in/more.zip/b.xls"])
    assert document.problems == [
        "in/more.zip/map.png: it is a picture, and text in pictures is not read",
        "c.rar: rar files are not read",
    ]


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        (b"7z\xbc\xaf\x27\x1c", "7z files are not read"),
        (zip_file({"OFD.xml": b"<a/>"}), "ofd files are not read"),
        (zip_file({}), "the zip is empty"),
        (docx_file([[""]]), "it has no text"),
        (docx_file(ROWS)[:9000], "damaged"),
        (xls_file(ROWS)[:2000], "damaged"),
        ((FILES / "merged.doc").read_bytes()[:6000], "damaged"),
        ((FILES / "merged.rtf").read_bytes()[:5500], "cut off"),
        (
            zip_file({"word/document.xml": ZipFile(BytesIO(docx_file(ROWS))).read("word/document.xml")[:-700]}),
            "damaged",
        ),
        (b"\0\1\2", "damaged"),
        (b"", "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_said(body, problem):
    document = read_document(body, "application/msword")
    assert (document.parts, len(document.problems)) == ([], 1)
    assert problem in document.problems[0]


def test_members_that_are_locked_or_packed_without_bound():
    locked = bytearray(zip_file({"a.doc": b"x"}))
    locked[locked.index(b"PK\1\2") + 8] |= 1
    with ZipFile(file := BytesIO(), "w", ZIP_BZIP2) as archive:
        archive.writestr("a.doc", b"x")
    assert problems_of(bytes(locked)) == ["a.doc: it is locked with a password"]
    assert "other than Deflate" in problems_of(file.getvalue())[0]


@pytest.mark.parametrize(
    ("limit", "value", "read", "problem"),
    [
        ("MAX_MEMBERS", 2, 2, "its last 1 files are not read: it is over the limit of 2 files"),
        ("MAX_NESTING", 1, 2, "c.zip: it is over the limit of 1 zips"),
        ("MAX_CELLS", 20, 2, "c.zip/d.xls: it is over the limit of 20 cells"),
        ("MAX_TEXT", 100, 2, "c.zip/d.xls: it is over the limit of 100 characters"),
        ("MAX_XML", 1000, 2, "b.xlsx: it is over the limit"),
        ("MAX_UNPACKED", 1000, 0, "a.xls: it is over the limit"),
        ("MAX_BYTES", 1000, 0, "it is over the limit"),
        ("MAX_SECONDS", -1, 0, "its last 3 files are not read"),
    ],
)
def test_each_limit_is_named(monkeypatch, limit, value, read, problem):
    body = zip_file({"a.xls": xls_file(ROWS), "b.xlsx": xlsx_file(ROWS), "c.zip": zip_file({"d.xls": xls_file(ROWS)})})
    monkeypatch.setattr(limits, limit, value)
    document = read_document(body)
    assert len(document.parts) == read
    assert document.problems[0].startswith(problem)


def test_a_large_workbook_is_read_under_a_cap_on_memory(monkeypatch):
    rows = [ROWS[0], *([f"A-{number}", "滨江路", "980"] for number in range(3000))]
    monkeypatch.setattr(limits, "MAX_MEMORY", 300 * limits.MIB)
    assert tables_of(xlsx_file(rows)) == [rows]
    assert "memory" in problems_of(xlsx_file([["x" * 32000] * 10] * 1000))[0]


@pytest.mark.parametrize("damage", ["cut", "missing"])
def test_a_damaged_sheet_is_not_passed_over(damage):
    book = Workbook()
    for sheet in (book.active, book.create_sheet()):
        sheet.append(ROWS[0])
    book.save(file := BytesIO())
    members = {name: ZipFile(file).read(name) for name in ZipFile(file).namelist()}
    second = members.pop("xl/worksheets/sheet2.xml")
    if damage == "cut":
        members["xl/worksheets/sheet2.xml"] = second[:-200]
    assert "damaged" in problems_of(zip_file(members))[0]


def test_a_binary_word_file_under_a_password():
    body = bytearray((FILES / "merged.doc").read_bytes())
    body[body.index(b"\xec\xa5") + 11] |= 1
    assert problems_of(bytes(body)) == ["it is locked with a password"]


def test_rtf_in_gbk():
    text = "".join(f"\\'{byte:x}" for byte in "起始价".encode("gbk"))
    assert texts_of(rf"{{\rtf1\ansi\ansicpg936 {text}\par}}".encode(), "p") == ["起始价"]


def test_damaged_bytes_give_parts_or_problems():
    chance = random.Random(1)
    for whole in [*(path.read_bytes() for path in sorted(FILES.iterdir())), xls_file(ROWS), xlsx_file(ROWS)]:
        for _ in range(20):
            body = bytearray(whole)
            for place in chance.sample(range(8, len(body)), 8):
                body[place] = chance.randrange(256)
            document = read_document(bytes(body))
            assert document.parts or document.problems


def test_html_under_excels_name():
    assert "滨江路" in html_of(doc_file(ROWS), "application/vnd.ms-excel")
