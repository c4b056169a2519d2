"""The guards, tried on loopback servers only. A "public" site is a sample site that stands in for the proxy."""

import time
from itertools import pairwise

import pytest

from demo.commands import WEBCRAWL, crawl_command, run
from demo.server import Reply
from demo.sites.notices import make_notices
from demo.sites.plain import Faulty, PlainSite

ELSEWHERE = (
    "<title>Elsewhere</title><p>The parcel by the river is offered for seventy years, and bids close in June.</p>"
)


def robots(text, status=200):
    return lambda request: Reply(text, status, "text/plain") if request.path == "/robots.txt" else None


def relinked(site, old, new):
    return lambda request: Reply(site(request).content.replace(old.encode(), new.encode()), site(request).status)


def test_robots_txt_keeps_us_from_some_pages(served):
    server = served(Faulty(PlainSite(make_notices(4)), robots("User-agent: webcrawl\nDisallow: /notice/2")))
    outcome = run(crawl_command(url=f"{server.url}/list"))
    assert "/notice/2.html" not in [request.path for request in server.requests]
    assert (outcome.exit, outcome.site["skipped"][0]["reason"]) == (0, "robots.txt forbids it")
    assert {request.headers["user-agent"].split("/")[0] for request in server.requests} == {"webcrawl"}


@pytest.mark.parametrize(
    ("rules", "status"), [(robots("User-agent: *\nDisallow: /"), "blocked"), (robots("", 503), "down")]
)
def test_a_site_is_not_entered_against_or_without_its_rules(rules, status, served):
    server = served(Faulty(PlainSite(), rules))
    outcome = run(crawl_command(url=f"{server.url}/list"))
    assert {request.path for request in server.requests} == {"/robots.txt"}
    assert (outcome.exit, outcome.site["status"]) == (1, status)


def gaps_between_pages(served, command, rules):
    moments = []
    site = Faulty(PlainSite(make_notices(3)), lambda request: rules(request) or moments.append(time.monotonic()))
    run(command(f"{served(site).url}/list"))
    assert len(moments) == 4
    return [later - earlier for earlier, later in pairwise(moments)]


def test_the_defaults_leave_a_pause_between_requests(served):
    gaps = gaps_between_pages(served, lambda url: [*WEBCRAWL, "crawl", "lists", "-a", f"url={url}"], robots(""))
    assert sum(gaps) > 1.0


def test_crawl_delay_is_obeyed(served):
    gaps = gaps_between_pages(served, lambda url: crawl_command(url=url), robots("User-agent: *\nCrawl-delay: 0.5"))
    assert sum(gaps) > 1.0


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433"])
@pytest.mark.parametrize("by", ["link", "redirect"])
def test_a_public_site_never_leads_to_a_private_address(host, by, served):
    private = served(lambda request: Reply("secret"))
    target = private.url.replace("127.0.0.1", host) + "/admin"
    site = PlainSite(make_notices(4))
    moved = Reply(status=302, headers={"Location": target})
    public = (
        relinked(site, "/notice/2.html", target)
        if by == "link"
        else Faulty(site, lambda request: moved if request.path == "/notice/2.html" else None)
    )
    proxy = served(public)
    outcome = run(crawl_command(url="http://land.example/list"), http_proxy=proxy.url, no_proxy="127.0.0.1,localhost")
    assert private.requests == []
    assert all(request.target.startswith("http://land.example/") for request in proxy.requests)
    assert "private address" in outcome.site["skipped"][0]["reason"]
    assert (outcome.exit, len(outcome.of("page"))) == (0, 4)


def test_a_private_site_may_lead_to_another(served):
    other = served(lambda request: Reply(ELSEWHERE))
    url = served(relinked(PlainSite(make_notices(4)), "/notice/2.html", f"{other.url}/x")).url
    assert "Elsewhere" in [page["title"] for page in run(crawl_command(url=f"{url}/list")).of("page")]


@pytest.mark.parametrize("by", ["link", "redirect"])
def test_a_local_file_is_never_read(by, served, tmp_path):
    (tmp_path / "own.html").write_text("<title>Private</title>")
    target, site = (tmp_path / "own.html").as_uri(), PlainSite(make_notices(4))
    moved = Reply(status=302, headers={"Location": target})
    redirecting = Faulty(site, lambda request: moved if request.path == "/notice/2.html" else None)
    url = served(relinked(site, "/notice/2.html", target) if by == "link" else redirecting).url
    outcome = run(crawl_command(url=f"{url}/list"))
    assert len(outcome.of("page")) == 4
    assert "Private" not in str(outcome.items)


def test_the_users_headers_reach_their_host_alone_and_are_written_nowhere(served, tmp_path):
    other = served(lambda request: Reply(ELSEWHERE))
    moved = Reply(status=302, headers={"Location": f"{other.url}/moved"})
    site = relinked(PlainSite(make_notices(4)), "/notice/2.html", f"{other.url}/linked")
    home = served(Faulty(site, lambda request: moved if request.path == "/notice/3.html" else None))
    (tmp_path / "curl.txt").write_text(f"curl '{home.url}/list' -H 'X-Token: SECRET1' -b 'login=SECRET2; theme=dark'")
    archive = tmp_path / "pages.warc"
    outcome = run(crawl_command(curl=tmp_path / "curl.txt", archive=archive, settings={"LOG_LEVEL": "DEBUG"}))
    pages = [request for request in home.requests if request.path != "/robots.txt"]
    assert {(r.headers["x-token"], r.headers["cookie"]) for r in pages} == {("SECRET1", "login=SECRET2; theme=dark")}
    assert {request.path for request in other.requests} == {"/robots.txt", "/linked", "/moved"}
    assert "SECRET" not in f"{other.requests} {outcome} {archive.read_text()}"


def test_a_password_in_the_url_is_used_and_not_written(served):
    server = served(PlainSite(make_notices(3)))
    outcome = run(crawl_command(url=server.url.replace("//", "//ann:SECRET@") + "/list"))
    assert server.requests[-1].headers["authorization"] == "Basic YW5uOlNFQ1JFVA=="
    assert "SECRET" not in str(outcome)


def test_a_page_past_the_size_limit_is_refused(served):
    site = Faulty(PlainSite(make_notices(3)), lambda r: Reply("x" * 20_000) if r.path == "/notice/2.html" else None)
    outcome = run(crawl_command(url=f"{served(site).url}/list", settings={"DOWNLOAD_MAXSIZE": 10_000}))
    assert [skipped["reason"] for skipped in outcome.site["skipped"]] == ["it is larger than DOWNLOAD_MAXSIZE"]
