import pytest
from hypothesis import given
from hypothesis import strategies as st

from demo.server import Request
from demo.sites.notices import make_notices
from demo.sites.pagers import Epoint
from webcrawl.page import Page
from webcrawl.paging import find_pager, with_embedded_rows

HERE = "http://land.example/list?page=2"


def pager(html, url=HERE):
    return find_pager(Page(html, url))


@pytest.mark.parametrize(
    "html",
    [
        *(
            f'<a href="?page=3">{label}</a>'
            for label in ("下一页", "Next »", "Suivant", "Siguiente", "Weiter", "Older posts", "›")
        ),
        '<a href="?page=3" class="next"><i class="icon"></i></a>',
        '<a href="?page=3"><img src="r.gif" alt="下一页"></a>',
        '<a href="?page=1">Next entries</a> <a href="?page=3">Previous entries</a>',
        '<a href="?page=3">Načíst další příběhy</a>',
        '<p><a href="?page=1">1</a> <b>2</b> <a href="?page=3">3</a> <a href="?page=9">»</a></p>',
        "<span onclick=\"location.href='list?page=3'\">下一页</span>",
        "<script>function go(n) { location.href = 'list?page=' + (n + 1); }</script><a href='javascript:go(2)'>下页</a>",
        '<form><input type="hidden" name="page" value="2"></form><a href="#" onclick="turn(3)">下一页</a>',
        '<select name="page" onchange="location=\'?page=\'+this.value"><option>1<option selected>2<option>3</select>',
        '<link rel="next" href="?page=3">',
        "<script>laypage.render({count: 50, curr: 2, jump: function (o) { location.href = '?page=' + o.curr; }})</script>",
    ],
)
def test_the_next_page(html):
    assert pager(html).next.url == "http://land.example/list?page=3"


@pytest.mark.parametrize(
    "html",
    [
        '<a href="?page=2">下一页</a>',
        '<li class="disabled"><a href="?page=3">Next</a></li>',
        '<link rel="next" href="?page=3"><p><a href="?page=1">1</a> <b>2</b></p>',
        '<div class="carousel"><a class="next" href="#slides">Next</a></div>',
        '<a href="/story/9">下一篇：别的公告</a> <a href="/2026/04/">Next month</a>',
        "<a href=\"javascript:alert('已是最后一页')\">下一页</a>",
    ],
)
def test_no_next_page(html):
    assert (pager(html).next, pager(html).stuck) == (None, None)


def test_a_script_that_cannot_be_followed_is_reported():
    found = pager('<div class="pager">共 1,204 条 共61页 <a href="#" onclick="app.load(next)">下一页</a></div>')
    assert (found.next, found.total_rows, found.total_pages) == (None, 1204, 61)
    assert "下一页" in found.stuck


def test_links_that_scripts_write_are_read():
    rows = (
        f"""<li><script>var u = "/n/{n}"; document.write('<a href=\\'' + u + '\\'>Plot {n}</a>');</script></li>"""
        for n in range(3)
    )
    assert with_embedded_rows(Page("".join(rows))).tree.xpath("//a/@href") == ["/n/0", "/n/1", "/n/2"]


def test_a_button_posts_its_form():
    form = '<form method="post"><input type="hidden" name="__VIEWSTATE" value="a+b"><input type="submit" name="n" value="Next page">'
    assert pager(form).next.body == "__VIEWSTATE=a%2Bb&n=Next+page"


def test_epoint_past_its_hundred_files():
    site, target, seen = Epoint(make_notices(103), per_page=1), Epoint.start, 0
    while target:
        following = pager(site(Request(target)).body, f"http://land.example{target}").next
        target, seen = following and following.url.removeprefix("http://land.example"), seen + 1
    assert seen == 103


PARTS = ["<a href='?p=2'>", "<a onclick=\"go(", "</a>", "下一页", "2", "1", "²", "')\">", "<script>function go(n){", "}", "</script>",
         "location=", "+", "-", "<select>", "<option>", "<form>", "createPageHTML(9,1,'a','b')", "<datastore>", "http://["]  # fmt: skip


@given(st.lists(st.sampled_from(PARTS), max_size=30).map("".join))
def test_any_markup_gives_a_request_for_the_web_or_none(html):
    following = pager(html).next
    assert following is None or following.url.startswith("http://")
