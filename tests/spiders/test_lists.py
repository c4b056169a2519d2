import pytest

from demo.commands import crawl_command, run
from demo.server import NOT_FOUND, Reply
from demo.sites.apis import APIS
from demo.sites.notices import framed, make_notices
from demo.sites.pagers import PAGERS
from demo.sites.plain import Faulty, PlainSite


def titles(outcome, site):
    known = {notice.title for notice in site.notices}
    return [next(value for value in record["fields"].values() if value in known) for record in outcome.of("record")]


def at(target, reply):
    return lambda request: reply if request.target == target else None


@pytest.mark.parametrize("name", PAGERS)
def test_each_pager_gives_every_row_once_and_no_menu(name, served):
    site = PAGERS[name](make_notices(51))
    server = served(site)
    outcome = run(crawl_command(url=server.url + site.start))
    records = outcome.of("record")
    assert titles(outcome, site) == [notice.title for notice in site.notices]
    assert [record["link"] for record in records] == [server.url + notice.path for notice in site.notices]
    assert len({tuple(record["fields"]) for record in records}) == 1
    details = [page for page in outcome.of("page") if page["kind"] == "detail"]
    assert [page["record"] for page in details] == [record["id"] for record in records]
    assert not [request for request in server.requests if request.path.startswith(("/menu", "/files"))]
    assert (outcome.exit, outcome.site["status"], outcome.site["reason"]) == (0, "ok", None)


@pytest.mark.parametrize("name", APIS)
def test_each_json_api_gives_every_row_once(name, served, tmp_path):
    site = APIS[name]()
    (tmp_path / "request.txt").write_text(site.curl(served(site).url), encoding="utf-8")
    outcome = run(crawl_command(curl=tmp_path / "request.txt"))
    assert titles(outcome, site) == [notice.title for notice in site.notices]
    assert len([page for page in outcome.of("page") if page["record"]]) == len(site.notices)
    assert (outcome.exit, outcome.site["status"]) == (0, "ok")


def test_an_error_inside_http_200_is_no_end_of_the_list(served, tmp_path):
    site = APIS["landchina"](failing_pages={3})
    (tmp_path / "request.txt").write_text(site.curl(served(site).url), encoding="utf-8")
    outcome = run(crawl_command(curl=tmp_path / "request.txt", types="record"))
    assert len(outcome.of("record")) == 20
    assert (outcome.exit, outcome.site["status"]) == (1, "incomplete")
    assert "page 3 of the list could not be read: the reply says that it failed" in outcome.site["reason"]


def test_the_items_of_a_small_crawl(served):
    site = PlainSite(make_notices(3))
    url = served(site).url
    outcome = run(crawl_command(url=f"{url}/list"))
    notice, record, detail = site.notices[0], outcome.of("record")[0], outcome.of("page")[1]
    assert record | {"id": "", "fetched": ""} == {
        "type": "record", "id": "", "url": f"{url}/list", "fetched": "", "site": None, "region": 0,
        "fields": {"title": notice.title, "date": "2026-06-30"}, "link": url + notice.path, "topic": None,
    }  # fmt: skip
    assert (detail["kind"], detail["record"], detail["attachments"]) == ("detail", record["id"], [f"{url}/files/3.pdf"])
    assert f"宗地编号： {notice.code}" in detail["text"]
    assert (outcome.of("table")[0]["record"], outcome.of("table")[0]["records"][0]["宗地编号"]) == (
        record["id"],
        notice.code,
    )
    assert "办事指南" not in detail["text"]
    assert (outcome.site["pages"], outcome.site["new"], outcome.site["written"]) == (
        4,
        10,
        {"page": 4, "record": 3, "table": 3},
    )
    assert outcome.stderr == "webcrawl: pages: 4; items: 4 page, 3 record, 3 table; sites: 1 ok\n"


def test_ids_are_the_same_in_every_run_though_rows_move(served):
    site = PlainSite(make_notices(25)[3:])
    url = served(site).url + site.start
    before = {record["link"]: record["id"] for record in run(crawl_command(url=url, types="record")).of("record")}
    site.notices = make_notices(25)
    after = {record["link"]: record["id"] for record in run(crawl_command(url=url, types="record")).of("record")}
    assert (len(before), len(set(after.values()))) == (22, 25)
    assert before.items() < after.items()


def test_pinned_rows_come_once(served):
    site = PlainSite()
    site.pinned = [site.notices[30], site.notices[40]]
    outcome = run(crawl_command(url=served(site).url + site.start, types="record"))
    assert sorted(titles(outcome, site)) == sorted(notice.title for notice in site.notices)


def test_details_are_not_fetched_when_nothing_needs_them(served):
    server = served(PlainSite())
    run(crawl_command(url=f"{server.url}/list", types="record"))
    assert {request.path for request in server.requests} == {"/robots.txt", "/list"}


def test_max_pages_is_exact(served):
    server = served(PlainSite())
    outcome = run(crawl_command(url=f"{server.url}/list", max_pages=7, settings={"CONCURRENT_REQUESTS_PER_DOMAIN": 8}))
    assert (len(outcome.of("page")), len(server.requests)) == (7, 7 + 1)
    assert (outcome.exit, outcome.site["status"]) == (0, "ok")
    assert outcome.site["reason"].startswith("stopped at max_pages=7")


def test_rows_and_next_overrule_inference(served):
    def site(request):
        page = int(request.query().get("p", 1))
        picks = "".join(f'<p class="pick"><a href="/pick/{page}{n}">Pick {page}{n}</a></p>' for n in range(2))
        onward = '<a id="onward" href="/?p=2">elsewhere</a>' if page == 1 else ""
        return Reply(framed("Picks", PlainSite().rows(make_notices(10), 1) + picks + onward))

    outcome = run(crawl_command(url=served(site).url, rows="p.pick", next="//a[@id='onward']", types="record"))
    assert [record["fields"]["title"] for record in outcome.of("record")] == [
        "Pick 10",
        "Pick 11",
        "Pick 20",
        "Pick 21",
    ]


@pytest.mark.parametrize(
    ("body", "status", "reason"),
    [
        (framed("关于我们", "<p>本局负责全市自然资源的管理工作。</p>"), "empty", "name its rows with `rows`"),
        ('<div id="app"></div><script src="/app.js"></script>', "needs_browser", "give `curl`"),
        ('<h1>访问过于频繁</h1><form>请输入验证码 <input name="code"></form>', "blocked", "CAPTCHA"),
        ('<title>Sign in</title><form><input name="u"><input type="password"></form>', "blocked", "login form"),
        (framed("提示", "<p>系统维护中，请稍后再试。</p>"), "down", "out of service"),
    ],
)
def test_a_page_without_a_list_says_what_it_showed(body, status, reason, served):
    outcome = run(crawl_command(url=served(lambda request: Reply(body)).url, render="never"))
    assert (outcome.exit, outcome.of("record"), outcome.site["status"]) == (1, [], status)
    told = f"{outcome.site['reason']}. {outcome.site['action']}"
    assert reason in told
    assert outcome.site["action"] in outcome.stderr


def test_a_dead_link_is_reported_without_an_alarm(served):
    url = served(Faulty(PlainSite(make_notices(5)), at("/notice/3.html", NOT_FOUND))).url
    outcome = run(crawl_command(url=f"{url}/list"))
    assert (outcome.exit, outcome.site["status"], len(outcome.of("page"))) == (0, "ok", 5)
    assert outcome.site["skipped"] == [{"url": f"{url}/notice/3.html", "reason": "HTTP 404 Not Found"}]


def test_a_page_that_fails_in_the_middle_makes_the_list_incomplete(served):
    url = served(Faulty(PlainSite(), at("/list?page=3", Reply("", 500)))).url
    outcome = run(crawl_command(url=f"{url}/list"))
    assert (outcome.exit, outcome.site["status"], len(outcome.of("record"))) == (1, "incomplete", 20)
    assert len([page for page in outcome.of("page") if page["kind"] == "detail"]) == 20


def test_an_unreadable_page_does_not_end_the_crawl(served):
    url = served(Faulty(PlainSite(make_notices(5)), at("/notice/3.html", Reply("<div>" * 3000)))).url
    outcome = run(crawl_command(url=f"{url}/list"))
    assert len(outcome.of("page")) == 5
    assert "nest deeper than the limit" in outcome.site["skipped"][0]["reason"]


def test_a_malformed_link_is_skipped_and_counted(served):
    site = PlainSite(make_notices(6))
    url = served(lambda request: Reply(site(request).content.replace(b"/notice/4.html", b"http://[bad"))).url
    outcome = run(crawl_command(url=f"{url}/list", types="record"))
    assert [record["link"] is None for record in outcome.of("record")] == [False, False, True, False, False, False]
    assert "malformed links skipped: 1" in outcome.stderr


def test_an_undeclared_gbk_page_is_read(served):
    site = PlainSite(make_notices(12))
    url = served(lambda request: Reply(site(request).content.decode().encode("gbk"), content_type="text/html")).url
    assert titles(run(crawl_command(url=f"{url}/list", types="record")), site) == [n.title for n in site.notices]


def test_a_selector_for_next_that_finds_nothing_raises_the_alarm(served):
    site = run(crawl_command(url=f"{served(PlainSite()).url}/list", next="a.gone", types="record")).site
    assert (site["status"], "next=a.gone selects nothing" in site["reason"]) == ("incomplete", True)
