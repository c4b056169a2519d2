import gzip

import pytest

from demo.commands import crawl_command, run
from demo.server import Reply
from demo.sites.notices import make_notices
from demo.sites.plain import Faulty, PlainSite
from webcrawl.downloading.redirects import script_target
from webcrawl.page import Page


@pytest.mark.parametrize(
    "html",
    [
        '<script>window.location.href="/list";</script>',
        "<script>\n// location = '/old'\ntop.location = 'list'\n</script>",
        r'<p>正在跳转…</p><script>location.replace("\/list")</script>',
        "<script>setTimeout(function () { location.assign('/list') }, 3000)</script>",
        """<script>setTimeout("location.href='/list'", 500)</script>""",
        "<script>var to = '/list'; window.onload = function () { location = to; }</script>",
        "<script>function go() { location = '/list' }</script><body onload='go()'>",
        "<script>var n = 3; setInterval(() => { if (--n == 0) location = '/list' }, 1000)</script>",
    ],
)
def test_a_page_that_only_leads_on(html):
    assert script_target(Page(html), 10) == "http://localhost/list"


@pytest.mark.parametrize(
    "html",
    [
        f"<p>{'The sale is called off. ' * 10}</p><script>location = '/list'</script>",
        "<script>if (/Mobile/.test(navigator.userAgent)) location = '/m'</script>",
        "<div id=app></div><script>if (!user) location = '/login'</script>",
        "<p>Sold</p><script>function back() { location = '/list' }</script><button onclick='back()'>",
        "<script>setTimeout(function () { location = '/logout' }, 600000)</script>",
        "<script>document.cookie = 'pass=1'; location = '/list'</script>",
        "<script>location = '/list?page=' + page</script>",
        "<script>location = 'file:///notes.txt'</script>",
    ],
)
def test_a_page_that_may_stay(html):
    assert script_target(Page(html), 10) is None


def test_in_a_crawl_they_obey_the_limit_and_robots_txt_and_cut_bodies_fail(served):
    def script(path):
        return Reply(f"<script>location = '{path}'</script>")

    replies = {
        "/script": script("/list"),
        "/header": Reply(headers={"Refresh": "0; URL=/list"}),
        "/ping": script("/pong"),
        "/pong": script("/ping"),
        "/sly": script("/private"),
        "/packed": Reply(gzip.compress(b"<p>Notices</p>" * 99)[:-12], headers={"Content-Encoding": "gzip"}),
        "/json": Reply('{"rows": [{"title": "Notice"}'),
        "/robots.txt": Reply("User-agent: *\nDisallow: /private", content_type="text/plain"),
    }
    url = served(Faulty(PlainSite(make_notices(5)), lambda request: replies.get(request.path))).url
    starts = ("script", "header", "ping", "sly", "packed", "json")
    outcome = run(crawl_command(urls=" ".join(f"{url}/{name}" for name in starts), types="record", render="never"))
    assert {site["url"].rpartition("/")[2]: site["reason"] for site in outcome.of("site")} == {
        "script": None,
        "header": None,
        "ping": "max redirections reached",
        "sly": "robots.txt forbids it",
        "packed": "its gzip body was cut off",
        "json": "the reply was cut off",
    }
    assert len(outcome.of("record")) == 10
