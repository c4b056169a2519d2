import pytest

from webcrawl.dom.visible import text_of
from webcrawl.errors import PageError
from webcrawl.page import Page, view
from webcrawl.urls import without_tokens


def test_content_after_the_end_of_the_document_is_kept():
    assert text_of(Page("<html><body><p>a</p></body></html><p>b</p>").tree.find("body")) == "a b"


def test_thousands_of_unclosed_fonts_lose_nothing():
    assert text_of(Page("<font>x " * 3000 + "<p>end</p>").tree) == "x " * 3000 + "end"


def test_deeper_nesting_is_refused():
    with pytest.raises(PageError, match="2,048"):
        text_of(Page("<div>" * 3000).tree)


def test_links_resolve_as_in_a_browser():
    page = Page.decode(
        '<base href="/dir/"><p>土地</p>'.encode("gbk"), "http://a.example/x", "text/html; charset=gb2312"
    )
    assert page.link(" s?q=土地\n") == "http://a.example/dir/s?q=%CD%C1%B5%D8"
    assert [page.link(href) for href in ("javascript:go()", "file:///x", "http://[bad")] == [None, None, None]
    assert page.malformed_links == {"http://[bad"}


def test_a_view_is_computed_once_for_a_page():
    fresh, page = view(lambda page: object()), Page("")
    assert fresh(page) is fresh(page) is not fresh(Page(""))


@pytest.mark.parametrize(
    ("url", "steady"),
    [
        ("http://a/n.jsp;jsessionid=A1B2?id=7#top", "http://a/n.jsp?id=7"),
        ("http://a/(S(lit3py55t21z5v55vlm25s55))/n.aspx", "http://a/n.aspx"),
        ("http://a/n?sid=9f86d081884c7d659a2feaa0c55ad015&id=7&_=1767225600000", "http://a/n?id=7"),
        ("http://a/n?sid=12&t=345", "http://a/n?sid=12&t=345"),
        ("http://a/#/detail?id=7", "http://a/#/detail?id=7"),
    ],
)
def test_session_tokens_are_no_part_of_an_address(url, steady):
    assert without_tokens(url) == steady
