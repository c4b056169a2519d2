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
        "115/03/03", "115.03.03", "發布日期：115.3.3", "115年3月3日", "民國115年3月3日", "中華民國 115 年 03 月 03 日", "3 Mar 26",
        "中華民國一百十五年三月三日", "民国一一五年三月三日", "令和8年3月3日",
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
        ("2026年3月14日晚8：00", "2026-03-14T20:00:00"),
        ("2026年3月14日（星期六）晚上八点半", "2026-03-14T20:30:00"),
        ("2026年3月14日晚上12点", "2026-03-15T00:00:00"),
        ("2026年3月14日凌晨12:30", "2026-03-14T00:30:00"),
        ("2026年3月14日 深夜2点5分", "2026-03-14T02:05:00"),
        ("2026年3月14日中午1时", "2026-03-14T13:00:00"),
        ("2026年3月14日中午11:40", "2026-03-14T11:40:00"),
        ("2026/3/14 上午 12:05:09", "2026-03-14T00:05:09"),
        ("2026年3月14日上午12:00", "2026-03-14T12:00:00"),
        ("2026年3月14日 9时30分15秒", "2026-03-14T09:30:15"),
        ("14 March 2026, 8pm", "2026-03-14T20:00:00"),
        ("Mon, 23 Mar 26 17:42:08 +0200", "2026-03-23T17:42:08+02:00"),
        ("Mon, 23 Mar 98 17:42 EST", "1998-03-23T17:42:00-05:00"),
        ("23 Mar 2026 17:42 GMT+8", "2026-03-23T17:42:00+08:00"),
        ("23 mars 2026 à 17:42 est la date", "2026-03-23T17:42:00"),
        ("2026-03-23T17:42:08.25-05:00", "2026-03-23T17:42:08-05:00"),
        ("2026-03-23T17:42:08.123Z", "2026-03-23T17:42:08+00:00"),
        ("Sat Mar 21 20:39:33 +0800 2020", "2020-03-21T20:39:33+08:00"),
        ("Sat Mar 21 20:39:33 CST 2020", "2020-03-21T20:39:33"),
        ("民國99年1月2日", "2010-01-02"),
        ("令和元年5月1日", "2019-05-01"),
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
        "115.5.2",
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


@pytest.mark.parametrize(
    "text",
    [
        "3 de abril de 2026, 8:30 p. m.", "3 de abril de 2026, 8:30\xa0p.\xa0m.", "3 de abril de 2026 a las 8:30 de la noche",
        "2026. 4. 3. 오후 8:30", "2026.04.03. 20:30", "2026년 4월 3일 (금) 오후 8시 30분", "2026-04-03 PM 8:30", "2026年4月3日 8:30 下午",
        "03.04.26, 20.30 Uhr", "3. April 2026 um 8.30 Uhr abends", "3 april 2026 om 20.30 uur", "3 aprile 2026, ore 20.30",
        "03.04.2026 kl. 20.30", "3 avril 2026 à 20 h 30", "R8.4.3 20:30", "更新日：Ｒ８年４月３日 20時30分",
    ],
)  # fmt: skip
def test_one_evening_in_many_forms(text):
    assert read_date(text).iso == "2026-04-03T20:30:00"


@pytest.mark.parametrize(
    ("text", "iso"),
    [
        ("H31.4.30", "2019-04-30"), ("H2.1.3", None), ("R1.2.3", None), ("R4.3.1 is out", None), ("R8.5.25.1", None),
        ("03.04.2026 14.30", "2026-04-03"), ("2026-04-03 10:30 夜间施工", "2026-04-03T10:30:00"),
        ("2026-04-03 9:00 下午 2:00", "2026-04-03T09:00:00"),
    ],
)  # fmt: skip
def test_codes_are_no_dates_and_prices_no_times(text, iso):
    assert getattr(read_date(text), "iso", None) == iso
