import os
import signal
import uuid
from pathlib import Path

import pytest

from demo.commands import crawl_command, run
from demo.server import Reply
from demo.sites.notices import make_notices
from demo.sites.pagers import PAGERS
from demo.sites.plain import Faulty, PlainSite
from demo.sites.scripted import ScriptedSite

pytestmark = pytest.mark.usefixtures("chromium")


def titles(outcome):
    return [record["fields"]["title"] for record in outcome.of("record")]


def processes(mark):
    """Those that have this in their environment, by their id."""
    found = {}
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            if mark.encode() in (folder / "environ").read_bytes():
                found[int(folder.name)] = (folder / "cmdline").read_text()
        except OSError:
            continue
    return found


@pytest.mark.parametrize("way", ["next", "more", "scroll"])
def test_each_way_of_paging(way, served):
    site = ScriptedSite(make_notices(25), way=way)
    server = served(site)
    outcome = run(crawl_command(url=f"{server.url}/list", types="record"))
    assert (titles(outcome), outcome.site["status"], outcome.site["reason"]) == (
        [n.title for n in site.notices],
        "ok",
        None,
    )
    assert "/a.png" not in [request.path for request in server.requests]
    assert {request.headers["user-agent"][:8] for request in server.requests} == {"webcrawl"}


def test_rows_that_can_be_asked_for_again_need_no_browser_after_the_first_page(nights):
    site = ScriptedSite(make_notices(25)[1:], signed=False)
    night = nights(site)
    assert len(titles(night(0, types="record"))) == 24
    assert [request.query()["page"] for request in night.requests if "x-sign" in request.headers] == ["1"]
    site.notices = make_notices(25)
    assert titles(night(24, types="record")) == [site.notices[0].title]
    assert [request.path for request in night.requests].count("/list") == 1  # the need is remembered


def test_a_crawl_that_was_cut_short_goes_on(nights):
    site = ScriptedSite(make_notices(35))
    night = nights(site)
    assert titles(night(0, types="record", max_pages=2)) + titles(night(1, types="record")) == [
        n.title for n in site.notices
    ]


def test_detail_pages_are_drawn_too(served):
    site = ScriptedSite(make_notices(3), scripted_details=True)
    outcome = run(crawl_command(url=f"{served(site).url}/list"))
    assert {table["records"][0]["宗地编号"] for table in outcome.of("table")} == {n.code for n in site.notices}


def test_a_plain_site_starts_no_browser_and_never_means_never(served):
    plain = run(crawl_command("lists", {"LOG_LEVEL": "INFO"}, url=f"{served(PlainSite()).url}/list", types="record"))
    assert (len(titles(plain)), "browser/pages" in plain.stderr) == (47, False)
    site = run(crawl_command(url=f"{served(ScriptedSite()).url}/list", render="never")).site
    assert (site["status"], "'webcrawl[browser]'" in site["action"]) == ("needs_browser", True)


def test_robots_txt_covers_the_pages_own_requests(served):
    rules = Reply("User-agent: *\nDisallow: /api", content_type="text/plain")
    server = served(Faulty(ScriptedSite(), lambda request: rules if request.path == "/robots.txt" else None))
    outcome = run(crawl_command(url=f"{server.url}/list"))
    assert (outcome.exit, "robots.txt forbids it" in outcome.site["reason"], titles(outcome)) == (1, True, [])
    assert "/api" not in [request.path for request in server.requests]


def test_a_public_page_cannot_reach_a_private_address(served):
    private = served(lambda request: Reply("secret"))
    tries = f'fetch("{private.url}/a"); fetch("/away"); new WebSocket("ws{private.url[4:]}/b"); navigator.sendBeacon("{private.url}/c")'
    shell = Reply(
        f'<div id="app"></div><link rel="prefetch" href="{private.url}/d"><iframe src="{private.url}/e"></iframe><script>{tries}</script>'
    )
    proxy = served(
        lambda request: Reply("", 302, headers={"Location": private.url}) if request.path == "/away" else shell
    )
    outcome = run(crawl_command(url="http://public.example/list"), http_proxy=proxy.url, no_proxy="127.0.0.1")
    assert (private.requests, "private address" in outcome.site["reason"]) == ([], True)


@pytest.mark.parametrize("fault", ["hang", "crash"])
def test_a_hung_or_crashed_browser_costs_a_retry_and_leaves_no_process(fault, served):
    mark, asked = uuid.uuid4().hex, []

    def misbehave(request):
        asked.append(request.path)
        if fault == "hang" and request.path == "/list" and asked.count("/list") == 1:
            return Reply("<script>while (true) {}</script>")
        if fault == "crash" and request.path == "/api" and asked.count("/api") == 1:
            (browser,) = (
                pid
                for pid, line in processes(mark).items()
                if "--remote-debugging-pipe" in line and "--type=" not in line
            )
            os.kill(browser, signal.SIGKILL)
        return None

    url = served(Faulty(ScriptedSite(make_notices(5)), misbehave)).url
    outcome = run(
        crawl_command("lists", {"WEBCRAWL_BROWSER_TIMEOUT": 20}, url=f"{url}/list", render="always", types="record"),
        MARK=mark,
    )
    assert (len(titles(outcome)), outcome.exit, asked.count("/list") > 1) == (5, 0, True)
    assert [line for line in processes(mark).values() if "crashpad" not in line] == []


def test_an_error_inside_a_reply_is_retried_and_reported(served):
    failure = Reply('{"code": 500, "msg": "系统繁忙", "data": null}', content_type="application/json")
    url = served(
        Faulty(ScriptedSite(make_notices(25)), lambda request: failure if request.query().get("page") == "2" else None)
    ).url
    outcome = run(crawl_command("lists", {"RETRY_TIMES": 0}, url=f"{url}/list", types="record"))
    assert (len(titles(outcome)), outcome.site["status"], "系统繁忙" in outcome.site["reason"]) == (
        10,
        "incomplete",
        True,
    )


def test_a_bound_click_and_routes_to_detail_pages(served):
    script = """const rows = (ns) => ns.map((n) => `<li><a href="#/notice/${n}">第${n}号地块挂牌出让公告</a> 2026-03-0${n}`).join("");
    if (location.hash) document.body.innerHTML = `<p>这是${location.hash.slice(-1)}号地块的公告正文，内容从略。</p>`;
    else onward.addEventListener("click", () => { ul.innerHTML = rows([4, 5, 6]); onward.remove() });"""
    rows = "".join(f'<li><a href="#/notice/{n}">第{n}号地块挂牌出让公告</a> 2026-03-0{n}' for n in (1, 2, 3))
    page = Reply(f'<ul id="ul">{rows}</ul><a href="#" id="onward">Next</a><script>{script}</script>')
    outcome = run(crawl_command(url=served(lambda request: page).url))
    assert sorted(page["text"][2] for page in outcome.of("page") if page["kind"] == "detail") == list("123456")


def test_a_known_systems_single_page_starts_no_browser(served):
    site = PAGERS["hanweb"](make_notices(14), per_page=5)
    outcome = run(crawl_command("lists", {"LOG_LEVEL": "INFO"}, url=served(site).url + site.start, types="record"))
    assert (len(outcome.of("record")), "browser/pages" in outcome.stderr) == (14, False)
