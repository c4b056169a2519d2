import pytest

from webcrawl.filling import Filler, Known
from webcrawl.filling.attributes import Holds
from webcrawl.page import Page


def filled(column, line, lang=""):
    page = Page(f"<html lang='{lang}'><body><p>Lot: A-1</p><p>{line}</p></body></html>")
    (entity,) = Filler(Known.of(["Lot", column])).fill([page])
    (value,) = entity.attributes.values()
    return value.value, value.confidence > 0.8


@pytest.mark.parametrize(
    ("column", "line", "value"),
    [
        ("成交价(万元)", "成交价：9800（元）", 0.98),
        ("成交价(万元)", "成交价：<b>9800</b>（元）", 0.98),
        ("成交价(万元)", "成交价（万元）：9800 (元)", 0.98),
        ("成交价(万元)", "成交价（元）：9800", 0.98),
        ("成交价(万元)", "成交价（万元）：1.2亿", 12_000),
        ("成交价(万元)", "成交价（万元）：56（人民币）", 56),
        ("高度(米)", "高度：≥10米，≤25米", 25),
        ("面积(平方米)", "面积：1.5×10<sup>4</sup>平方米", 15_000),
    ],
)
def test_an_amount_is_read_with_all_that_belongs_to_it(column, line, value):
    assert filled(column, line) == (value, True)


@pytest.mark.parametrize(
    ("lang", "other", "area"), [("de", "", 1234), ("en", "", 1.234), ("en", "12,50 €", 1234), ("de", "12.50 €", 1.234)]
)
def test_a_lone_mark_follows_the_pages_amounts_and_then_its_language(lang, other, area):
    assert filled("Area (ha)", f"Area: 1.234 ha</p><p>Fee: {other}", lang)[0] == area


@pytest.mark.parametrize(("lang", "day"), [("en-GB", "2026-04-03"), ("en-US", "2026-03-04")])
def test_a_day_follows_the_pages_order(lang, day):
    assert filled("Closing date", "Closing date: 03/04/2026", lang)[0] == day


def test_known_ranges_are_text():
    assert Known.of(["Lot", "Term"], [["A-1", "40-70年"]]).attributes[1].holds is Holds.TEXT


def test_a_popup_in_a_tables_cell_does_not_count_as_shown():
    popup = "<div class=popover style='display:none'><div>Seller: Orion</div><div>Published: May 1, 2009</div></div>"
    rows = "".join(f"<tr><td>{name}{popup}</td><td>$9</td></tr>" for name in ("Paperback", "Hardcover"))
    page = Page(f"<table><tr><th>Format</th><th>Price</th></tr>{rows}</table>")
    snippets = Filler(Known.of(["Title", "Published"])).source(page).snippets
    assert {snippet.setting.aside for snippet in snippets if "Orion" in snippet.text} == {True}
    assert ("Paperback", "Format") in {(snippet.text, snippet.label) for snippet in snippets}
