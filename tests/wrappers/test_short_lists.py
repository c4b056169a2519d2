"""A list of one row, two or none, beside a longer menu or box."""

import pytest

from webcrawl.page import Page
from webcrawl.wrappers import infer_wrapper

PLACES = ["Harbour", "Meadow", "Orchard", "Quarry", "Station", "Willow", "Canal", "Chapel"]
TOWNS = ["柳林", "白沙", "石桥", "金鸡", "云台", "南屏", "枫亭", "望湖"]


def repeat(form, count=8):
    return "".join(form.format(n=n + 1, en=PLACES[n], zh=TOWNS[n]) for n in range(count))


NEWS_ZH = repeat('<li><a href="/news/2026{n}.html">{zh}镇召开安全生产工作会议</a><span>2026-05-0{n}</span></li>')
NEWS_EN = repeat('<li><a href="/news/2026{n}">Mayor opens the {en} Road library</a> <time>{n} May 2026</time></li>')
SECTIONS_ZH = repeat('<li><a href="/town/{n}/">{zh}镇人民政府信息公开</a></li>')
SECTIONS_EN = repeat('<li><a href="/wards/{en}">{en} ward services and help</a></li>')
TRAIL = '<div>当前位置：<a href="/">首页</a> &gt; <a href="/gg/">公告</a></div>'

FRAMES = {
    "sections before": f'<ul class="a">{SECTIONS_ZH}</ul><div class="b">{TRAIL}@</div>',
    "sections under the page's name": f"<div class=a><h2>出让公告</h2><ul>{SECTIONS_ZH}</ul></div><div>{TRAIL}@</div>",
    "sections after": f'<div class="b"><h1>Tenders</h1>@</div><div class="c"><ul>{SECTIONS_EN}</ul></div>',
    "hot box": f'{TRAIL}<div class="l"><div>热点新闻</div><ul>{NEWS_ZH}</ul></div><div class="r"><b>出让公告</b>@</div>',
    "latest box": f'<div class="x"><h1>Tenders</h1>@</div><div class="y"><h3>Latest news</h3><ul>{NEWS_EN}</ul></div>',
    "box with more": f'<div class=x>{TRAIL}@</div><div><h3>工作动态</h3><a href="/n/">更多</a><ul>{NEWS_ZH}</ul></div>',
    "dated box before": f'<div class="x"><ul>{NEWS_EN}</ul></div><div class="y"><h1>Tenders</h1>@</div>',
    "dated aside": f"<main>@</main><aside><ul>{NEWS_EN}</ul></aside>",
    "links at the foot": f'<h1>Tenders</h1>@<div class="z"><h4>Useful links</h4><ul>{SECTIONS_EN}</ul></div>',
}
LINK = '<a href="/notice/{n}.html">Tender for resurfacing {en} Road</a>'
LISTS = {
    "items": ('<ul class="k">{}</ul>', f"<li>{LINK}<span>2026-06-0{{n}}</span></li>"),
    "blocks": ('<div class="k">{}</div>', f'<div class="i"><h3>{LINK}</h3><span>2026-06-0{{n}}</span></div>'),
    "articles": ("<section>{}</section>", f"<article><div>{LINK}<i>2026-06-0{{n}}</i></div><p>By {{en}}</p></article>"),
    "terms": ("<dl>{}</dl>", f"<dt>{LINK}</dt><dd>2026-06-0{{n}}</dd>"),
    "table": (
        "<table><tr><th>Title</th><th>Ward</th><th>Date</th></tr>{}</table>",
        f"<tr><td>{LINK}</td><td>{{en}}</td><td>2026-06-0{{n}}</td></tr>",
    ),
    "table without links": (
        "<table><tr><th>名称</th><th>位置</th><th>日期</th></tr>{}</table>",
        "<tr><td>Tender for resurfacing {en} Road</td><td>{zh}镇</td><td>2026-06-0{n}</td></tr>",
    ),
}
VACANCIES = {
    "note": "<p>There are no vacancies at present.</p>",
    "note in a list": "<ul><li>暂无相关信息</li></ul>",
    "bare header": "<table><tr><td>序号</td><td>标题</td><td>日期</td></tr></table>",
    "empty list": '<ul class="k"></ul>',
    "total of none": '<div class="k"></div><div>共<b>0</b>条</div><ul></ul>',
    "mount": '<div id="app"></div><script src="/app.js"></script>',
    "placeholder": '<div class="k">正在加载...</div><script src="/app.js"></script>',
}


def page(frame, content):
    top = '<div><a href="/">Alby</a> <a href="/about">About</a></div>'
    html = f"<html><head><title>出让公告_青禾区</title></head><body>{top}{frame.replace('@', content)}<p>© Alby</p>"
    return Page(html, "http://land.example/list")


def listed(frame, name, count):
    around, row = LISTS[name]
    return page(frame, around.format(repeat(row, count)))


@pytest.mark.parametrize("count", [1, 2])
@pytest.mark.parametrize("name", LISTS)
@pytest.mark.parametrize("frame", FRAMES)
def test_a_short_list_gives_its_rows_and_fits_a_fuller_page(frame, name, count):
    wrapper = infer_wrapper(listed(FRAMES[frame], name, count))
    columns = wrapper.columns
    for rows in (count, 6):
        listing = wrapper.apply(listed(FRAMES[frame], name, rows))
        assert listing.columns == columns
        assert len(listing.rows) == rows
        for n, row in enumerate(listing.rows):
            assert {f"Tender for resurfacing {PLACES[n]} Road", f"2026-06-0{n + 1}"} <= set(row.fields.values())


@pytest.mark.parametrize("vacancy", VACANCIES)
@pytest.mark.parametrize("frame", FRAMES)
def test_what_stands_beside_an_empty_list_gives_no_rows(frame, vacancy):
    assert infer_wrapper(page(FRAMES[frame], VACANCIES[vacancy])) is None


def test_one_undated_row_under_the_heading_outranks_sections():
    shown = page(FRAMES["sections before"], f"<ul>{repeat(f'<li>{LINK}</li>', 1)}</ul>")
    assert [row.link for row in infer_wrapper(shown).apply(shown).rows] == ["http://land.example/notice/1.html"]


@pytest.mark.parametrize(
    "stray",
    [
        '<div id="searchResult"></div><script src="/s.js"></script>',
        '<p style="display:none">暂无数据</p>',
        "<aside><p>No results</p></aside>",
        "<ul></ul>",
        f"<div>{repeat(LISTS['blocks'][1], 1)}</div>",
    ],
)
@pytest.mark.parametrize("heading", ["", "<h1>Tenders</h1>", "<h2>Latest news</h2>"])
def test_a_full_list_keeps_its_place(heading, stray):
    shown = page(f"{heading}<ul>{NEWS_EN}</ul>@", stray)
    assert len(infer_wrapper(shown).apply(shown).rows) == len(PLACES)


def test_a_page_of_sections_alone_is_a_list_of_them():
    shown = page("<h1>Wards</h1><ul>@</ul>", SECTIONS_EN)
    assert len(infer_wrapper(shown).apply(shown).rows) == len(PLACES)


def test_rows_pinned_under_the_heading_do_not_displace_the_list():
    pinned = repeat('<p><a href="/news/2025{n}">Read this first about {en} Road</a> <b>{n} May 2025</b></p>', 2)
    shown = page(f"<h1>News</h1><section>{pinned}</section><div><ul>@</ul></div>", NEWS_EN)
    assert len(infer_wrapper(shown).apply(shown).rows) >= len(PLACES)


def test_a_list_of_five_outranks_a_longer_box():
    shown = page(FRAMES["hot box"].replace(NEWS_ZH, NEWS_ZH * 3), f"<ul>{repeat(LISTS['items'][1], 5)}</ul>")
    assert len(infer_wrapper(shown).apply(shown).rows) == 5


@pytest.mark.parametrize(
    "content",
    [
        f"<div><ul>{SECTIONS_EN}</ul></div><h1>Tenders</h1><p>Page 1 of 1</p>",
        f"<div><h3>Popular</h3><ul>{SECTIONS_EN}</ul></div><h1>Tenders</h1>",
    ],
    ids=["a pager without rows", "a heading without rows"],
)
def test_a_menu_above_an_unfilled_page_gives_no_rows(content):
    assert infer_wrapper(page("@", content)) is None


def test_a_total_tells_the_list_from_a_box_like_it():
    row = f"<ul>{repeat(LISTS['items'][1], 1)}</ul>"
    shown = page(f"<div><ul>{NEWS_ZH}</ul></div><section>@<p>总记录数：1</p></section>", row)
    assert len(infer_wrapper(shown).apply(shown).rows) == 1


def test_an_undated_list_that_scrolls_on_is_no_shell():
    shown = page('<ul>@</ul><p>Loading</p><script src="/s.js"></script>', repeat(f"<li>{LINK}</li>"))
    assert len(infer_wrapper(shown).apply(shown).rows) == len(PLACES)


ROW = f"<ul>{repeat(LISTS['items'][1], 1)}</ul>"
CARDS = repeat('<li><h3><a href="/goods/100{n}">The {en} garden chair</a></h3><p>Made of oak</p></li>')
GRID = repeat(LISTS["table"][1])
NUMBERS = "".join(f'<a href="?p={n}">{n}</a>' for n in range(1, 16))


@pytest.mark.parametrize(
    ("content", "count"),
    [
        pytest.param(f"<div><ul>{NEWS_ZH}</ul></div><section>{ROW}<a href=?p=2>Next</a></section>", 1, id="pager"),
        pytest.param(f"<h1>公告</h1><ul>{NEWS_ZH}</ul><p>总记录数：0</p><p>暂无数据</p>", 0, id="total of none"),
        pytest.param(f"<h1>Tenders</h1><ol></ol><div><h3>Council</h3><ul>{NEWS_EN}</ul></div>", 0, id="caption"),
        pytest.param(f"<ul>{NEWS_ZH}</ul><section hidden>{ROW}<a href=?p=2>Next</a></section>", 8, id="closed tab"),
        pytest.param(
            f"<h1>Tenders</h1><div>{ROW}</div><table>{GRID}</table>".replace("notice/1", "a", 1), 8, id="table"
        ),
        pytest.param(f"<h1>Tenders</h1><ol></ol><div><h3>Today</h3><ul>{NEWS_ZH * 12}</ul></div>", 96, id="heavy"),
        pytest.param(f"<div><b>最新动态</b><ul>{NEWS_ZH}</ul></div><p>暂无数据</p>", 0, id="latest"),
        pytest.param(f"<div><a href=/n/>更多</a><ul>{NEWS_ZH}</ul></div><p>暂无数据</p>", 0, id="more"),
        pytest.param(f"<div hidden><ul>{NEWS_ZH}</ul></div><p>暂无数据</p>", 0, id="hidden"),
        pytest.param(f"<ul>{CARDS}</ul><p>No results</p>", 8, id="cards"),
        pytest.param(f"<div>{NUMBERS}</div><p>Page 1 of 15</p>", 0, id="page numbers"),
        pytest.param(f"<ul>{SECTIONS_ZH}</ul><div><p>第1/1页</p></div>", 0, id="pager without rows"),
    ],
)
def test_one_sign_decides(content, count):
    shown = page("@", content)
    wrapper = infer_wrapper(shown)
    assert (len(wrapper.apply(shown).rows) if wrapper else 0) == count
