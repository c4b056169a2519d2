import pytest

from webcrawl.filling import Filler, Known
from webcrawl.filling.ranges import read_range
from webcrawl.page import Page


def lot(name, line):
    return Page(f"<p>Lot: {name}</p><p>{line}</p>", f"http://land.example/{name}")


def last_value(column, *lines, known=()):
    pages = [lot(f"A-{n}", line) for n, line in enumerate(lines)]
    rows = [[f"A-{n}", cell] for n, cell in enumerate(known)]
    (filled,) = Filler(Known.of(["Lot", column], rows)).fill(pages)[-1].attributes.values()
    return filled.value, filled.low, filled.high, filled.confidence >= 0.8


@pytest.mark.parametrize(
    "text",
    [
        "1.0<容积率≤2.5", "1.0-2.5", "1.0～2.5", "≥1.0，≤2.5", "大于1并且小于或等于2.5", ">1.0且≤2.5", "1.0＜R≤2.5",
        "不高于2.5，不低于1.0", "2.5≥FAR>1", "1.0以上、2.5以下", "1.0（含）至2.5", ">=1 and <=2.5",
    ],
)  # fmt: skip
def test_a_plot_ratio_is_the_upper_end(text):
    assert last_value("容积率", f"容积率：{text}") == (2.5, 1, 2.5, True)


@pytest.mark.parametrize("text", ["2019-81", "2026-01", "1-2026", "2026-07-01", "3号楼高于2号楼", "25", "≥1且≥2"])
def test_a_code_or_a_sentence_is_no_range(text):
    assert read_range(text) is None


@pytest.mark.parametrize(
    ("column", "line", "low", "high"),
    [
        ("成交价(元)", "成交价：100万-200万元", 1e6, 2e6),
        ("成交价(万元)", "本项目成交价为8000至1.2万元，详见附件。", 0.8, 1.2),
        ("Price (EUR)", "Price: €5 - €8 million", 5e6, 8e6),
        ("Guide price (£)", "Guide price: £100,000–£120,000", 1e5, 1.2e5),
    ],
)
def test_an_end_that_nothing_shows_is_doubtful(column, line, low, high):
    assert last_value(column, line) == (low, low, high, False)


@pytest.mark.parametrize(("known", "value"), [("80000", 100_000), ("90000", 120_000)])
def test_the_known_rows_show_the_end(known, value):
    lines = "Guide: £80,000–£90,000", "Guide: £100,000–£120,000"
    assert last_value("Guide (£)", *lines, known=[known]) == (value, 1e5, 1.2e5, True)


def test_the_header_shows_the_end():
    assert last_value("容积率下限", "容积率下限：1.0-2.5") == (1, 1, 2.5, True)


def test_a_lone_bound_is_doubtful_only_if_the_other_end_is_wanted():
    assert last_value("工期(天)", "工期：不超过120个日历天") == (120, None, 120, True)
    assert last_value("容积率", "容积率：≥1.2") == (1.2, 1.2, None, False)


def test_a_bare_number_is_sure_only_where_something_shows_its_unit():
    areas = ["面积：1.5公顷", "面积：2.5公顷", "面积：4公顷"]
    assert last_value("面积(公顷)", *areas, "面积：42330", known=["1.5", "2.5", "4"]) == (4.233, None, None, False)
    assert last_value("面积(公顷)", "面积：15000", "面积：42330", known=["1.5"]) == (4.233, None, None, True)
    assert last_value("面积(公顷)", "面积：3") == (3, None, None, False)


def test_a_long_period_is_not_taken_for_hours():
    periods = ["工期：90天", "工期：120天", "工期：180天"]
    assert last_value("工期(天)", *periods, "工期：1370", known=["90", "120", "180"])[0] == 1370
