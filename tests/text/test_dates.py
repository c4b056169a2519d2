from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from webcrawl.text.dates import find_dates, is_date, read_date, settle_day_first

NOW = datetime(2026, 3, 10, 12, tzinfo=UTC)  # a Tuesday


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-03", "2026/3/3", "2026.3.3", "2026年3月3日", "2026 年 03 月 03 日", "二〇二六年三月三日", "２０２６年３月３日",
        "26年3月3日", "发布时间：2026-03-03", "[03-03]", "3月3日", "20260303", "03 2026-03", "3 March 2026", "March 3rd, 2026",
        "Mar. 3, 2026", "03-Mar-26", "3. März 2026", "le 3 mars 2026", "3 de marzo de 2026", "03.03.2026", "3/3/26", "Mar 3",
        "3 марта 2026", "7 天前", "a week ago", "vor 7 Tagen", "il y a une semaine", "7d ago",
    ],
)  # fmt: skip
def test_one_day_in_many_forms(text):
    assert read_date(text, NOW).iso == "2026-03-03"


@pytest.mark.parametrize(
    ("text", "iso"),
    [
        ("2026年06月24日09时00分", "2026-06-24T09:00:00"),
        ("2026-03-03T07:47:32+08:00", "2026-03-03T07:47:32+08:00"),
        ("2026-03-03 09:00-11:30", "2026-03-03T09:00:00"),
        ("Mar 1, 2026 at 12:40 AM", "2026-03-01T00:40:00"),
        ("21 avril 2020 à 13h16", "2020-04-21T13:16:00"),
        ("昨天 下午3:05", "2026-03-09T15:05:00"),
        ("Friday at 3:15 PM", "2026-03-06T15:15:00"),
        ("二〇二五年十二月二十一日", "2025-12-21"),
        ("Dec 30", "2025-12-30"),
    ],
)
def test_times_and_years_left_out(text, iso):
    assert read_date(text, NOW).iso == iso


def test_yesterday_in_chinese_is_counted_in_china():
    assert read_date("昨天", datetime(2026, 3, 10, 18, tzinfo=UTC)).iso == "2026-03-10"


@pytest.mark.parametrize(
    "text",
    [
        "TD2026-0012",
        "1.2.10",
        "12.50",
        "2026-13-01",
        "2026-02-30",
        "192.168.1.10",
        "© 2026",
        "Shop today and save big",
        "3-5",
    ],
)
def test_what_is_no_date(text):
    assert find_dates(text, NOW) == []


def test_the_order_of_day_and_month_is_settled_by_the_page():
    assert read_date("04/02/2025").ambiguous
    day_first = settle_day_first(["04/02/2025", "21/01/2025"])
    assert read_date("04/02/2025", day_first=day_first).iso == "2025-02-04"


def test_a_title_with_a_date_is_no_date():
    assert (is_date("Posted on March 3, 2026"), is_date("2026年3月3日土地出让结果公示")) == (True, False)


@given(
    st.lists(st.sampled_from([*"0123456789-/.: 年月日前十〇二İ²", "2026", "May ", " ago", "days", "昨天", "pm"])).map(
        "".join
    )
)
def test_spans_lie_in_the_text_in_order(text):
    edges = [edge for span in find_dates(text, NOW) for edge in (span.start, span.end)]
    assert [0, *edges, len(text)] == sorted([0, *edges, len(text)])
