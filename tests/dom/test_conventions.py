from datetime import UTC, datetime

import pytest

from webcrawl.dom.conventions import date_on, day_first_of
from webcrawl.news.published import published_of
from webcrawl.page import Page

NOW = datetime(2026, 7, 15, tzinfo=UTC)


def page(lang="", body="", host="a.example", path=""):
    return Page(f"<html lang='{lang}'><body>{body}</body></html>", f"http://{host}/{path}", NOW)


@pytest.mark.parametrize(
    ("lang", "host", "day_first"),
    [
        ("fr", "a.example", True), ("en-GB", "a.example", True), ("en_AU", "a.example", True), ("sv", "a.example", True),
        ("en-US", "a.example", False), ("en", "a.example", None), ("en", "a.example.uk", True), ("", "a.example.fr", True),
        ("en-US", "a.example.uk", None), ("en", "a.example.io", None), ("zh-CN", "a.example", None), ("en-CA", "a.example", None),
        ("{{lang}}", "127.0.0.1", None), ("qq-ZZ", "a.example", None),
    ],
)  # fmt: skip
def test_language_and_region_give_the_order(lang, host, day_first):
    assert day_first_of(page(lang, host=host)) is day_first


@pytest.mark.parametrize("body", ["<a>Road</a><i>21/01/2026</i>", "<time datetime='2026-02-01'>01/02/2026</time>"])
def test_the_pages_own_dates_outweigh_its_language(body):
    assert date_on(page("en-US", body), "03/04/2026").iso == "2026-04-03"


def test_a_date_stays_ambiguous_if_nothing_tells():
    assert date_on(page("en", "<script>d = '21/01/2026'</script>"), "03/04/2026").ambiguous


@pytest.mark.parametrize(("lang", "path"), [("fr", ""), ("en", "2026/03/05/wall")])
def test_a_story_is_dated_in_its_pages_order(lang, path):
    story = page(lang, "<h1>The harbour wall will be rebuilt</h1><p>05/03/2026</p>", path=path)
    assert published_of(story, None) == "2026-03-05"
