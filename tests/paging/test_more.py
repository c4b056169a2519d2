import pytest

from webcrawl.page import Page
from webcrawl.paging import find_pager

SITE = "http://land.example"
ROWS = "<ul>" + "".join(f'<li><a href="/n/{n}">Plot {n} for sale</a></li>' for n in range(5)) + "</ul>"


def following(html, here):
    fetch = find_pager(Page(html, SITE + here)).next
    return fetch and fetch.url.removeprefix(SITE)


@pytest.mark.parametrize("label", ["More", "See more »", "查看更多", "更多>>"])
@pytest.mark.parametrize(
    ("here", "there"),
    [
        ("/list", "/list/since/5"),
        ("/list/before/90", "/list/before/70"),
        ("/list?kind=2", "/list?kind=2&offset=20"),
        ("/list?max_id=90", "/list?max_id=70"),
        ("/newest", "/newest?next=4711&n=31"),
        ("/list", "/list?page=2"),
        ("/list/index.html", "/list/index_2.html"),
    ],
)
def test_more_of_this_list(label, here, there):
    assert following(f'{ROWS}<p><a href="{there}">{label}</a></p>', here) == there


@pytest.mark.parametrize(
    ("here", "html"),
    [
        ("/", f'{ROWS}<a href="/notices/">More</a>'),
        ("/list", f'{ROWS}<a href="/news?page=2">More</a>'),
        ("/list?kind=2", f'{ROWS}<a href="/list?kind=5&offset=0">More</a>'),
        ("/", f'{ROWS}<a href="/?p=815">More</a>'),
        ("/list_1.html", f'{ROWS}<div><h3>Awards</h3><a href="/list_2.html">更多</a>{ROWS}</div>'),
        ("/list_1.html", f'{ROWS}<a href="/list_2.html">更多</a>{ROWS}<a href="/list_3.html">更多</a>'),
    ],
)
def test_more_of_something_else(here, html):
    assert following(html, here) is None
