"""Crawls of lists whose rows open by script, with no browser."""

from demo.commands import WEBCRAWL, crawl_command, run
from demo.sites.handlers import HANDLERS, HandlerSite
from demo.sites.notices import make_notices


def test_each_way_leads_to_the_notices(served, tmp_path):
    servers = {way: served(site(make_notices(12))) for way, site in HANDLERS.items()}
    names = "".join(f"{way},{server.url}/list\n" for way, server in servers.items())
    (tmp_path / "sites.csv").write_text(f"name,url\n{names}")
    archive = tmp_path / "pages.warc"
    outcome = run(crawl_command(urls_file=tmp_path / "sites.csv", render="never", archive=archive))
    for way, server in servers.items():
        links = [item["link"] for item in outcome.of("record") if item["site"] == way]
        assert links == [None if way in ("form", "packed") else server.url + n.path for n in make_notices(12)]
        codes = {item["records"][0]["宗地编号"] for item in outcome.of("table") if item["site"] == way}
        assert codes == (set() if way == "packed" else {notice.code for notice in make_notices(12)})
    assert {item["site"]: (item["status"], item["reason"]) for item in outcome.of("site") if item["reason"]} == {
        "packed": ("ok", "rows open by a script that leads to no notice: show(12)")
    }
    assert [request.path for request in servers["file"].requests].count("/js/site.js") == 1
    extracted = run([*WEBCRAWL, "extract", str(archive), "--types", "record"])
    assert {r["id"]: r["link"] for r in extracted.items} == {r["id"]: r["link"] for r in outcome.of("record")}


def test_rows_that_gain_a_link_come_once_more_and_rows_that_lose_it_are_an_alarm(nights):
    site = HandlerSite(make_notices(35), per_page=5, way="packed")
    night = nights(site)
    first = night(0, render="never")
    site.way = "function"
    second = night(24, render="never")
    assert [r["id"] for r in second.of("record") if r["link"]] == [r["id"] for r in first.of("record")]
    assert len(second.of("table")) == len(site.notices)
    assert night(25, render="never").site["status"] == "nothing_new"
    site.way = "packed"
    last = night(26, render="never")
    assert (last.site["status"], last.of("record")) == ("incomplete", [])
    assert ("show(35)" in last.site["reason"], "cURL" in last.site["action"]) == (True, True)


def test_with_known_rows_that_lead_nowhere_are_an_alarm_every_night(nights, tmp_path):
    (tmp_path / "known.csv").write_text("宗地编号,行政区\nTD2026-0003,青禾区\n", encoding="utf-8")
    night = nights(HandlerSite(make_notices(5), way="packed"))
    for hour in (0, 24):
        site = night(hour, known=tmp_path / "known.csv", render="never").site
        assert (site["status"], "leads to no notice: show(5)" in site["reason"]) == ("incomplete", True)
