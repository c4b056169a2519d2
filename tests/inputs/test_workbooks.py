import pytest
from openpyxl import Workbook
from openpyxl.worksheet.hyperlink import Hyperlink

from webcrawl.errors import InputError
from webcrawl.inputs.starts import read_urls_file

A, B, C = (f"http://{host}.example/list" for host in "abc")


@pytest.fixture
def names_in(tmp_path):
    def read(*sheets, links=()):
        book = Workbook()
        for number, rows in enumerate(sheets):
            sheet = book.create_sheet(f"S{number}") if number else book.active
            for row in rows:
                sheet.append(row)
        for cell, link in dict(links).items():
            book.active[cell].hyperlink = link
        book.save(tmp_path / "a.xlsx")
        return {url: choices.name for url, choices in read_urls_file(tmp_path / "a.xlsx").items()}

    return read


def test_links_and_formulas_among_written_urls(names_in):
    rows = [["name", "url"], ["a", A], ["b", "Notices"], ["c", '=HYPERLINK("http://"&A4&".example/list","open")']]
    links = {"A2": "http://home.example/", "B2": "http://stale.example/", "B3": B}
    assert names_in(rows, links=links) == {A: "a", B: "b", C: "c"}


def test_a_linked_name_stays_the_name(names_in):
    links = {"A2": A, "A3": Hyperlink("A3", target=B, location="/land")}
    assert names_in([["名称"], ["青禾"], ["临川"]], links=links) == {A: "青禾", f"{B}#/land": "临川"}


def test_every_sheet_with_urls(names_in):
    assert names_in([["Read me"]], [["name", "url"], ["a", A]], [["url", "name"], [B, "b"]]) == {A: "a", B: "b"}


def test_a_formula_that_cannot_be_worked_out_is_named(names_in):
    with pytest.raises(InputError, match="sheet 'S1', line 2"):
        names_in([[A]], [[B], ['=HYPERLINK(VLOOKUP(1,D:E,2),"open")']])
