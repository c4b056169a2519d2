import csv

import pytest

from webcrawl.feeds.formats import CsvFeed, as_text
from webcrawl.items import to_line


@pytest.mark.parametrize("cell", ["=1+1", "+cmd|x", "-2+3", "@SUM(A1)", " =1", "\tx", "＝1"])
def test_a_formula_stays_text(cell):
    assert as_text(cell) == f"'{cell}"


@pytest.mark.parametrize("cell", ["-12.5", "+3%", "--", "a=b", "007", ""])
def test_other_cells_are_left_alone(cell):
    assert as_text(cell) == cell


def test_csv_keeps_columns_that_appear_late_or_in_a_later_run(tmp_path):
    for items in ([{"id": "1"}, {"id": "2", "fields": {"面积": "7"}}], [{"id": "3", "links": ["a"]}]):
        feed = CsvFeed(tmp_path / "feed.csv")
        feed.write([to_line(item) for item in items])
        feed.close()
    with (tmp_path / "feed.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [
            ["id", "fields.面积", "links"],
            ["1", "", ""],
            ["2", "7", ""],
            ["3", "", '["a"]'],
        ]


def test_a_line_is_one_line_for_every_reader():
    assert len(to_line({"text": "a\u2028b\nc\x85\ud800"}).decode().splitlines()) == 1
