from io import BytesIO
from itertools import pairwise

import pytest
from pypdf import PdfWriter
from reportlab.pdfbase import cidfonts, pdfmetrics
from reportlab.pdfgen.canvas import Canvas

from demo.sites.files import pdf_file
from tests.documents.samples import ROWS, html_of, problems_of, tables_of, texts_of
from webcrawl.documents import limits, read_document

FONT = "STSong-Light"
HEADER = ROWS[0]
SCAN = "q 595 0 0 842 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"


def pdf(*pages):
    """Each page is a list of things to draw."""
    pdfmetrics.registerFont(cidfonts.UnicodeCIDFont(FONT))
    canvas = Canvas(file := BytesIO(), pagesize=(595, 842))
    for page in pages:
        canvas.setFont(FONT, 10)
        for draw in page:
            draw(canvas)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def text(words, y, x=50):
    return lambda canvas: canvas.drawString(x, y, words)


def raw(code):
    return lambda canvas: canvas.addLiteral(code)


def table(rows, top=700, width=62, *, ruled=True, sides=True):
    """None is a cell that is merged with the one above."""

    def draw(canvas):
        edges, y = [50 + width * number for number in range(len(rows[0]) + 1)], top
        for row in rows:
            for (left, right), cell in zip(pairwise(edges), row, strict=True):
                if ruled and cell is not None:
                    canvas.line(left, y, right, y)
                for number, line in enumerate((cell or "").split("\n"), 1):
                    canvas.drawString(left + 5, y - 12 * number, line)
            y -= 12 * max((cell or "").count("\n") + 1 for cell in row) + 5
        if ruled:
            canvas.lines([(edges[0], y, edges[-1], y), *((x, top, x, y) for x in (edges if sides else edges[1:-1]))])

    return draw


@pytest.mark.parametrize("repeat_header", [True, False])
def test_a_table_over_many_pages(repeat_header):
    rows = [HEADER, *([f"A-{number}", "滨江路", str(number)] for number in range(120))]
    assert tables_of(pdf_file(rows, repeat_header=repeat_header)) == [rows]


def test_every_page_is_read():
    assert len(texts_of(pdf(*([text(f"第{number}条", 400)] for number in range(40))), "p")) == 40


def test_headers_footers_and_notes_do_not_divide_a_table():
    def page(number, rows):
        return [
            text("某市自然资源局", 810),
            text("单位：万元", 720),
            table(rows, width=90),
            text(f"第 {number} 页 共 2 页", 40),
        ]

    body = pdf(page(1, ROWS[:2]), [text("（续表）", 740), *page(2, ROWS[2:])])
    assert tables_of(body) == [ROWS]
    assert texts_of(body, "p")[:2] == ["单位：万元", "某市自然资源局"]
    assert "页" not in html_of(body)


@pytest.mark.parametrize("header", [[], [HEADER]])
def test_a_row_that_the_break_splits(header):
    body = pdf([table([HEADER, ["A-1", "滨江路以东", "980"]])], [table([*header, ["", "地段", ""], ROWS[2]])])
    assert tables_of(body) == [[HEADER, ["A-1", "滨江路以东地段", "980"], ROWS[2]]]


def test_a_date_and_its_time_at_a_break_over_a_browsers_footer():
    first = [table([HEADER, ["A-1", "东区", "2026-05-12"]]), text("http://a.test/ 1/2", 20)]
    body = pdf(first, [table([["", "", "09:30"]]), text("http://a.test/ 2/2", 20)])
    assert tables_of(body) == [[HEADER, ["A-1", "东区", "2026-05-12 09:30"]]]


def test_a_merged_cell_that_the_break_splits():
    body = pdf([table([HEADER, ["A-1", "东区", "10"], [None, "西区", "20"]])], [table([["", "南区", "30"]])])
    assert tables_of(body) == [[HEADER, ["A-1", "东区", "10"], ["A-1", "西区", "20"], ["A-1", "南区", "30"]]]


def test_an_empty_cell_after_the_break_stays_empty():
    rows = [HEADER, ["A-1", "东区", "10"], ["A-2", "西区", ""]]
    assert tables_of(pdf([table(rows[:2])], [table(rows[2:])])) == [rows]


@pytest.mark.parametrize("second", [[["编号", "竞得人", "成交价"], ["A-1", "甲", "1300"]], [["A-1", "1300"]]])
def test_another_table_on_the_next_page(second):
    first = [HEADER, ROWS[2]]
    assert tables_of(pdf([table(first)], [table(second)])) == [first, second]


@pytest.mark.parametrize(
    ("wrapped", "whole"),
    [
        ("滨江路以东\n地段", "滨江路以东地段"),
        ("1,234,567,89\n0.25", "1,234,567,890.25"),
        ("GT2026-\n001", "GT2026-001"),
        ("100\n200", "100 200"),
        ("12345678.25\n345.50", "12345678.25 345.50"),
        ("2026-05-12\n09:30", "2026-05-12 09:30"),
        ("20260512000\n09:30", "20260512000 09:30"),
        ("Starting\nprice", "Starting price"),
    ],
)
def test_text_that_wraps_in_a_cell(wrapped, whole):
    assert tables_of(pdf([table([["甲", wrapped]])])) == [[["甲", whole]]]


def test_a_paragraph_is_joined_across_lines_and_pages():
    full = "经市人民政府批准" * 6
    body = pdf(
        [text(full + "起", 100), text(full + "12", 85)],
        [text("00万元。", 760), text("联系人：张三", 745), text("电话：123", 730)],
    )
    assert texts_of(body, "p") == [f"{full}起{full}1200万元。", "联系人：张三", "电话：123"]


@pytest.mark.parametrize(
    "page",
    [
        [table(ROWS, width=90, sides=False)],
        [table(ROWS, width=90, ruled=False)],
        [raw("0 1 -1 0 842 0 cm"), table(ROWS, width=90)],
        [table(ROWS, width=90), raw("1 0 0 1 0.3 0 cm"), table(ROWS, width=90)],
        [table(ROWS, width=90), raw(".7 .7 -.7 .7 70 650 cm"), text("仅供参考", 0, 0)],
        [raw("20 20 555 800 re S"), table(ROWS, width=90)],
    ],
    ids=["open sides", "no rulings", "turned", "printed twice", "watermark", "page border"],
)
def test_ways_to_draw_a_table(page):
    assert tables_of(pdf(page)) == [ROWS]


def test_without_rulings_a_wrapped_cell_leaves_text():
    body = pdf([table([HEADER, ["A-1", "滨江路以东\n地段", "980"]], width=90, ruled=False)])
    assert (tables_of(body), texts_of(body, "p")[1:]) == ([], ["A-1 滨江路以东 980", "地段"])


def test_scanned_pages_are_named():
    document = read_document(pdf([text("公告", 400)], [raw(SCAN)], [raw(SCAN), text("3", 40)], []))
    assert document.problems == ["pages 2-3 cannot be read: it is scanned, and text in pictures is not read"]
    assert "公告" in document.parts[0].html


def test_only_a_password_to_open_locks_it():
    def locked(password):
        writer = PdfWriter(clone_from=BytesIO(pdf_file(ROWS)))
        writer.encrypt(password, "owner", algorithm="AES-128")
        writer.write(file := BytesIO())
        return file.getvalue()

    assert (problems_of(locked("secret")), tables_of(locked(""))) == (["it is locked with a password"], [ROWS])


def test_a_file_that_is_cut_off():
    body = pdf([table(ROWS)], [table(ROWS)])
    assert "cut off" in problems_of(body[: body.rindex(b"stream\n", 0, body.rindex(b"endstream")) + 100])[0]


@pytest.mark.parametrize(
    ("limit", "value", "problem"),
    [
        ("MAX_PDF_PAGES", 1, "the pages from 2 on are not read: it is over the limit of 1 pages"),
        ("MAX_PAGE_CHARACTERS", 10, "page 2 cannot be read: it is over the limit of 10 characters"),
        ("MAX_PAGE_RULINGS", 3, "page 2 cannot be read: it is over the limit of 3 ruling"),
        ("MAX_PAGE_CONTENT", 600, "page 2 cannot be read: it is over the limit"),
        ("MAX_PDF_STREAM", 400, "page 2 cannot be read: it is over the limit"),
    ],
)
def test_each_limit_is_named(monkeypatch, limit, value, problem):
    monkeypatch.setattr(limits, limit, value)
    document = read_document(pdf([text("公告", 400)], [table(ROWS)]))
    assert (len(document.parts), len(document.problems)) == (1, 1)
    assert document.problems[0].startswith(problem)
