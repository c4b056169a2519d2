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


@pytest.mark.parametrize(
    "label", ["older 50", "Older 50 entries", "nächste 50", "50 suivants", "后50条", "Show 50 more"]
)
def test_a_label_that_counts_rows(label):
    html = f'{ROWS}<a href="?offset=0">newer 50</a> <a href="?offset=100">{label}</a>'
    assert following(html, "/list?offset=50") == "/list?offset=100"


@pytest.mark.parametrize(
    "loader",
    [
        '<turbo-frame id="more" loading="lazy" src="/list?page=3"></turbo-frame>',
        '<include-fragment src="/list?page=3">Loading</include-fragment>',
        '<div hx-get="/list?page=3" hx-trigger="revealed"></div>',
        '<button hx-get="/list?page=3">Load more</button>',
        '<form action="/list"><input type="hidden" name="page" value="3"><button>Load more</button></form>',
        '<form><input type="hidden" name="page" value="3"><input type="submit" value="Next"></form>',
        '<form action="/list?page=3" method="post"><button>Load more</button></form>',
    ],
)
def test_plain_forms_and_lazy_frames(loader):
    assert following(ROWS + loader, "/list?page=2") == "/list?page=3"


@pytest.mark.parametrize("address", ["/cart", "/list?page=1", "/comments?page=1"])
def test_a_frame_of_something_else(address):
    assert following(f'{ROWS}<turbo-frame loading="lazy" src="{address}"></turbo-frame>', "/list?page=2") is None


def test_a_form_that_would_repeat_the_page_is_stuck():
    html = f'{ROWS}<form><input type="hidden" name="page" value="2"><button>Load more</button></form>'
    assert find_pager(Page(html, f"{SITE}/list?page=2")).stuck
