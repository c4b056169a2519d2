"""No text may crash or hang a parser of ours."""

from contextlib import suppress
from datetime import UTC, datetime

from hypothesis import given, settings
from hypothesis import strategies as st

from webcrawl import api
from webcrawl.dom.grid import span_of
from webcrawl.errors import InputError
from webcrawl.expansion.names import MAX_NAME, clean_name
from webcrawl.filling import Known, read_rules
from webcrawl.filling.cutting import Cutter
from webcrawl.news import Article
from webcrawl.page import Page
from webcrawl.paging import find_pager
from webcrawl.subjects import subjects_of
from webcrawl.text.dates import find_dates
from webcrawl.text.quantities import find_quantities, read_count, read_quantity


def texts(pieces):
    return st.lists(st.sampled_from(pieces.split("|")) | st.text(max_size=2), max_size=25).map("".join)


VALUES = texts(
    "0|1|12|31|2026|99999999999999999999|.|,|，|-|/|:| |年|月|日|前|ago|days|May|万|亿|元|每|亩|ft|in|$|per |（|）|十|〇|壹|面积|：|为|²|٣"
)
MARKUP = texts(
    '<table>|<tr>|<td>|<th rowspan=3>|<td colspan="0">|</table>|<ul>|<li>|<p>|<h1>|<dl><dt>|<a href="?page=2">|<a href="javascript:go(|<a onclick="|<script>|</script>|</a>|)">|2|下一页|var a=|createPageHTML(|编号：|A-1|面积：|3亩|2026-03-01|作者：|<a href=/user/1>|<form>|<input name=p>'
)
COLUMNS = Known.of(["名称", "面积(公顷)", "日期"]).attributes


@given(VALUES)
def test_dates_and_quantities(text):
    spans = [*find_dates(text, datetime(2026, 3, 1, tzinfo=UTC)), *find_quantities(text)]
    assert all(0 <= span.start < span.end <= len(text) for span in spans)
    assert (read_count(text) or 0) >= 0 and (read_quantity(text) is None or text.strip())


@given(VALUES)
def test_spans_and_names(text):
    assert all(span.text for span in Cutter(["面积", "price"]).cut(text)) and len(clean_name(text)) <= MAX_NAME
    assert all(len(subject) <= 2 * len(text) for subject in subjects_of(Page(""), Article(text, None, text, [])))
    assert (
        span_of(
            Page(f'<table><td colspan="{text}">').tree.find(".//td")
            if '"' not in text and "\0" not in text
            else Page("").tree,
            "colspan",
        )
        <= 1000
    )


@given(texts("名称|面积|日期|>|<=|=|≥|;|,|3|亩|万元|2026-03-01|(|)| "), VALUES)
def test_rules_and_known_cells(rule, cell):
    with suppress(InputError):
        assert all(one.left < len(COLUMNS) for one in read_rules(rule, COLUMNS))
    with suppress(InputError):
        assert len(Known.of(["name", "a", "b(亩)"], [["x", cell, ""], ["y", "1", cell]]).rows) == 2


@settings(max_examples=60)
@given(MARKUP)
def test_pagers_and_every_stage(html):
    following = find_pager(Page(html, "http://a.example/list")).next
    assert following is None or following.url.startswith("http")
    assert all(api.extract(html, kind=kind)[0]["kind"] for kind in (None, "list", "board", "thread", "article"))
    assert all(item["attributes"]["面积"] for item in api.fill(html, ["编号", "面积(亩)"]))
