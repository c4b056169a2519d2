"""Notices in frames, in attachments and inside JSON; and the alarms for sites whose notices give nothing."""

import json
import zipfile
from dataclasses import dataclass
from datetime import date
from html import escape
from io import BytesIO
from pathlib import Path
from urllib.parse import quote

import pytest

from demo.commands import WEBCRAWL, crawl_command, run
from demo.server import Reply
from demo.sites.indirect import HEADER, INDIRECT, AttachedSite, FramedSite, cells, in_base64, parcel_table
from demo.sites.notices import framed, make_notice, make_notices
from demo.sites.plain import Faulty, PlainSite
from webcrawl import api
from webcrawl.dom.attachments import attachments_of
from webcrawl.dom.frames import content_frames
from webcrawl.page import Page
from webcrawl.run.files import keep_file


@pytest.fixture
def known(tmp_path):
    (path := tmp_path / "known.csv").write_text(",".join(HEADER), encoding="utf-8")
    return path


def prices(items):
    return {
        item["entity"]: (item["attributes"]["起始价"] or {}).get("value") for item in items if item["type"] == "filled"
    }


def test_each_way_gives_its_values_and_so_does_its_archive(served, known, tmp_path):
    notices = make_notices(9)
    servers = [served(site(notices[3 * n : 3 * n + 3], per_page=2)) for n, site in enumerate(INDIRECT.values())]
    urls, archive = " ".join(f"{server.url}/list" for server in servers), tmp_path / "pages.warc"
    outcome = run(crawl_command(urls=urls, known=known, archive=archive, render="never"))
    assert prices(outcome.items) == {notice.code: notice.price for notice in notices}
    assert [(site["status"], site["coverage"]["起始价"]) for site in outcome.of("site")] == [("ok", 1.0)] * 3
    assert not [request.path for request in servers[0].requests if request.path.startswith(("/ads", "/map", "/menu"))]
    again = run([*WEBCRAWL, "extract", str(archive), "--known", str(known)])
    assert prices(again.items) == prices(outcome.items)
    assert {item["id"] for item in again.of("page")} == {item["id"] for item in outcome.of("page")}


def test_an_attachment_belongs_to_its_notice_and_row_and_is_fetched_once(nights, known):
    night = nights(AttachedSite(make_notices(1)))
    listed = night(0)
    assert (len(listed.of("page")[1]["attachments"]), len(listed.of("page"))) == (1, 2)
    outcome = night(1, known=known, attachments="keep")
    (file,), (table,), (filled,) = outcome.of("page"), outcome.of("table"), outcome.of("filled")
    assert (file["notice"], file["record"]) == (listed.of("page")[1]["id"], listed.of("record")[0]["id"])
    assert (table["rows"], table["record"]) == ([cells(make_notices(1)[0])], file["record"])
    assert filled["attributes"]["面积"]["url"] == file["url"]
    assert Path(file["file"]).name == f"{file['id']}-出让地块一览表.xlsx"
    assert zipfile.is_zipfile(file["file"])
    assert night(48, known=known, attachments="keep").site["status"] == "nothing_new"
    assert "/download" not in [request.path for request in night.requests]


@dataclass
class Packed(AttachedSite):
    def file(self, notice):
        if notice.number == 2:
            return Reply(b"%PDF-1.4 and no more", content_type="application/pdf")
        packed = BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            archive.writestr("../地块.xlsx", super().file(notice).content)
        return Reply(packed.getvalue(), content_type="application/zip")


def test_an_archives_members_are_pages_and_a_broken_file_is_named(served, known):
    outcome = run(crawl_command(url=served(Packed(make_notices(2))).url + "/list", known=known))
    assert prices(outcome.items)["TD2026-0001"] == make_notices(1)[0].price
    assert [skipped["url"][-14:] for skipped in outcome.site["skipped"]] == ["/download?id=2"]
    assert len({page["id"] for page in outcome.of("page")}) == len(outcome.of("page")) == 6


@pytest.mark.parametrize("name", ["../../etc/passwd", "..\\..\\x", "/abs", "CON", "a\0b", "长" * 300, ""])
def test_a_kept_file_stays_in_its_folder(name, tmp_path):
    path = keep_file(tmp_path, "5f0c", name, "../pdf", b"x")
    assert (path.resolve().parent, path.read_bytes(), path.name[:4]) == (tmp_path / "attachments", b"x", "5f0c")


def test_a_frame_that_changes_or_fails_while_its_page_does_not(nights):
    site = Faulty(FramedSite(make_notices(1)))
    night = nights(site)
    night(0, render="never")
    site.site.notices[0].price += 1
    (page,) = night(24, render="never").of("page")
    assert str(site.site.notices[0].price) in page["text"]
    site.site.notices.insert(0, make_notice(2, date(2026, 7, 2)))
    site.fault = lambda request: Reply("", 503) if request.path == "/text.jsp" else None
    broken = night(30, render="never")
    assert (broken.site["status"], [page["kind"] for page in broken.of("page")]) == ("incomplete", [])


@pytest.mark.parametrize(
    ("frame", "is_content"),
    [
        ('<iframe src="/show.aspx?id=3"></iframe>', True),
        ('<iframe id="mainFrame" src="//docs.other.example/n/3" style="width:100%"></iframe>', True),
        ('<iframe src="/show.aspx?id=3" height="0" onload="fit(this)"></iframe>', True),
        ('<iframe src="//maps.other.example/embed?q=3" width="100%" height="600"></iframe>', False),
        ('<iframe src="//other.example/x" width="300" height="250"></iframe>', False),
        ('<iframe src="/count.html" width="0" height="0"></iframe>', False),
        ('<iframe src="/show.aspx?id=3" style="display:none"></iframe>', False),
        ('<div class="footer"><iframe src="/links.html" width="100%"></iframe></div>', False),
    ],
)
def test_which_frames_hold_content(frame, is_content):
    assert bool(content_frames(Page(f"<h1>Notice 3</h1>{frame}", "http://land.example/n/3"))) == is_content


@pytest.mark.parametrize(
    ("markup", "path"),
    [
        ('<a href="/getFile?id=7">Legal pack</a>', "/getFile?id=7"),
        ('<a href="/f/7" title="plan.pdf">Plan</a>', "/f/7"),
        ('<embed src="/f/7.pdf">', "/f/7.pdf"),
        ('<iframe src="/pdfjs/web/viewer.html?file=%2Ff%2F7.pdf"></iframe>', "/f/7.pdf"),
        ('<a href="/download/index_2.html">下载中心</a>', None),
        ('<a href="/news/7.html">附件说明</a>', None),
    ],
)
def test_which_links_are_attachments(markup, path):
    assert attachments_of(Page(markup, "http://a.example/n")) == ([f"http://a.example{path}"] if path else [])


@pytest.mark.parametrize("encode", [str, escape, lambda html: escape(escape(html)), quote, in_base64])
def test_html_inside_json_is_a_page_with_the_other_keys_as_labels(encode):
    notice = make_notices(1)[0]
    data = {"title": "<b>Sale</b>", "buyer": "Acme", "timestamp": 17, "body": encode(parcel_table(notice))}
    page, table = api.extract(json.dumps({"data": data}), types="page,table")
    assert (page["title"], table["records"][0]["宗地编号"]) == ("<b>Sale</b>", notice.code)
    assert ("buyer: Acme" in page["text"], "timestamp" in page["text"]) == (True, False)


def test_a_json_list_with_its_notices_in_its_rows():
    rows = [{"id": notice.number, "title": notice.title, "body": parcel_table(notice)} for notice in make_notices(3)]
    items = api.extract(json.dumps({"list": rows}), types="record,table")
    records, tables = ([item for item in items if item["type"] == name] for name in ("record", "table"))
    assert [table["record"] for table in tables] == [record["id"] for record in records]
    assert len(records) == 3


@dataclass
class Yielding(PlainSite):
    body: object = parcel_table

    def detail(self, notice):
        return Reply(framed(notice.title, f"<h1>{notice.title}</h1><p>发布时间：{notice.day}</p>{self.body(notice)}"))


def test_sites_that_yield_nothing_or_less_than_before(served, known, tmp_path):
    sites = {
        "pictures": Yielding(make_notices(4), body=lambda notice: f'<img src="/scan/{notice.number}.jpg">'),
        "no values": Yielding(
            make_notices(4), body=lambda notice: f"<p>欢迎关注{notice.district}的第{notice.number}场活动。</p>"
        ),
        "fewer": Yielding(make_notices(12)),
    }
    urls = " ".join(f"{served(site).url}/list" for site in sites.values())

    def night(day):
        clock = {"WEBCRAWL_NOW": f"2026-07-0{day}T02:00Z"}
        return run(crawl_command("lists", clock, urls=urls, known=known, state=tmp_path / "state")).of("site")

    pictures, no_values, fewer = night(1)
    assert ("no text" in pictures["reason"], "no value" in no_values["reason"], fewer["status"]) == (True, True, "ok")
    sites["fewer"].notices[:0] = [make_notice(number, date(2026, 7, 1)) for number in (15, 14, 13)]
    sites["fewer"].body = lambda n: parcel_table(n).replace(f">{n.price}<", "><") if n.number > 12 else parcel_table(n)
    pictures, no_values, fewer = night(2)
    assert [site["status"] for site in (pictures, no_values, fewer)] == ["incomplete", "incomplete", "layout_changed"]
    assert (fewer["reason"], fewer["coverage"]["起始价"]) == ("its latest notices no longer fill 起始价", 0.8)


@dataclass
class FramedByScript(FramedSite):
    """A script adds each notice's frame, and another fills that."""

    def __call__(self, request):
        reply = super().__call__(request)
        if request.path == "/text.jsp":
            return Reply(f'<div id="app"></div><script>app.innerHTML = {json.dumps(reply.body)}</script>')
        return reply

    def detail(self, notice):
        frame = f'<h1>{notice.title}</h1><iframe src="/text.jsp?code={notice.code}" width="100%"></iframe>'
        return Reply(f'<div id="app"></div><script>app.innerHTML = {json.dumps(frame)}</script>')


def test_frames_in_the_browser(served, known, chromium):
    site = FramedByScript(make_notices(1))
    outcome = run(crawl_command(url=served(site).url + "/list", known=known))
    assert (prices(outcome.items), outcome.site["status"]) == ({"TD2026-0001": site.notices[0].price}, "ok")
