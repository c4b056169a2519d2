from datetime import datetime
from io import BytesIO

import pytest
import xlwt
from openpyxl import Workbook

from tests.documents.samples import ROWS, html_of, tables_of, texts_of
from webcrawl import api


def workbook(*sheets, merged=(), formats=()):
    book = Workbook()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(f"表{number}", number)
        for row in rows:
            sheet.append(row)
    for cells in merged:
        book.worksheets[0].merge_cells(cells)
    for cell, code in dict(formats).items():
        book.worksheets[0][cell].number_format = code
    book.save(file := BytesIO())
    return file.getvalue()


def test_titles_and_notes_are_no_rows():
    body = workbook([["附件1"], ["出让地块"], ["填报单位：某局", None, "单位：万元"], *ROWS, ["注：以现状为准"]])
    assert tables_of(body) == [ROWS]
    assert texts_of(body, "p", "caption") == ["附件1", "出让地块 填报单位：某局 单位：万元", "注：以现状为准"]


def test_the_unit_of_a_note_reaches_the_filler():
    body = workbook([["出让地块"], [None, None, "单位：万元"], *ROWS])
    items = api.fill(html_of(body), ["地块编号", "起始价（元）"], [["A-1", "12005000"]])
    assert items[-1]["attributes"]["起始价"]["value"] == 9_800_000


def test_numbers_as_the_sheet_shows_them():
    row = [12345.678, 0.3, 7, 0.1 + 0.2, 330102001001234, datetime(2026, 5, 12)]
    body = workbook([row], formats={"A1": "#,##0.00", "B1": "0%", "C1": "000", "F1": 'yyyy"年"m"月"d"日"'})
    assert tables_of(body) == [[["12,345.68", "30%", "007", "0.3", "330102001001234", "2026-05-12"]]]


def test_chinese_excels_own_date_formats():
    book = Workbook()
    book.active.append(["日期", 46154])
    book.active["B1"].number_format = "0"
    book.active["B1"]._style.numFmtId = 31
    book.save(new := BytesIO())
    book = xlwt.Workbook()
    sheet = book.add_sheet("a")
    sheet.write(0, 0, "日期")
    sheet.write(0, 1, 46154, xlwt.easyxf(num_format_str="0.00%"))  # the built-in format 10
    book.save(old := BytesIO())
    before, _, after = old.getvalue().rpartition(b"\x0a\0\x01\0")
    assert tables_of(new.getvalue()) == tables_of(before + b"\x1f\0\x01\0" + after) == [[["日期", "2026-05-12"]]]


def test_merged_cells_and_a_wrapped_header():
    rows = [["地块\n编号", "价格"], [None, "起始价", "保证金"], ["A-1", 1, 2], [], [None, 3]]
    assert tables_of(workbook(rows, merged=["A1:A2", "B1:C1", "A3:A5"])) == [
        [["地块编号", "价格", "价格"], ["地块编号", "起始价", "保证金"], ["A-1", "1", "2"], ["A-1", "3", ""]]
    ]


OTHER = [["竞得人", "成交价", "日期"], ["甲公司", "1300", "5月"]]
BY_COLUMN = [["地块编号", "A-1", "A-2"], ["位置", "1号", "2号"], ["用途", "住宅", "商业"], ["面积", "100", "200"]]


@pytest.mark.parametrize(
    ("sheets", "tables"),
    [
        ([ROWS, OTHER], [ROWS, OTHER]),
        ([[*ROWS, [], *OTHER]], [ROWS, OTHER]),
        ([[*ROWS, ["成交结果"], *OTHER]], [ROWS, OTHER]),
        ([[*ROWS[:2], [], ROWS[2]]], [ROWS]),
        ([[*BY_COLUMN[:2], [], *BY_COLUMN[2:], [], *BY_COLUMN]], [BY_COLUMN, BY_COLUMN]),
        ([[[*row, None, *row] for row in ROWS]], [ROWS, ROWS]),
        ([[[row[0], None, *row[1:]] for row in ROWS]], [ROWS]),
        ([[*ROWS, ["A-3"]]], [[*ROWS, ["A-3", "", ""]]]),
    ],
    ids=["sheets", "gap", "title", "spacer row", "a parcel a column", "side by side", "spacer column", "sparse row"],
)
def test_where_a_table_ends(sheets, tables):
    assert tables_of(workbook(*sheets)) == tables


def test_xml_spreadsheet():
    body = """<?xml version="1.0"?><?mso-application progid="Excel.Sheet"?>
    <Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet" xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet">
    <Styles><Style ss:ID="p"><NumberFormat ss:Format="0%"/></Style></Styles><Worksheet ss:Name="a"><Table>
    <Row><Cell ss:MergeDown="1"><Data ss:Type="String">甲</Data></Cell><Cell ss:MergeAcross="1"><Data ss:Type="Number">0.30000000000000004</Data></Cell></Row>
    <Row><Cell ss:Index="2" ss:StyleID="p"><Data ss:Type="Number">0.35</Data></Cell><Cell><Data ss:Type="DateTime">2026-05-12T00:00:00.000</Data></Cell></Row>
    </Table></Worksheet></Workbook>"""
    assert tables_of(body.encode()) == [[["甲", "0.3", "0.3"], ["甲", "35%", "2026-05-12"]]]
