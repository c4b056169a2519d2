"""How a notice's attachments are found, how often they are fetched, and which rows they belong to."""

from dataclasses import dataclass, replace

import pytest

from demo.server import Reply
from demo.sites.indirect import HEADER, AttachedSite, parcel_table
from demo.sites.notices import framed, make_notices
from webcrawl.page import Page
from webcrawl.scripting.downloads import downloads_of

HOME = "http://a.example"
OPENER = "<script>function dl(i) { window.open('/f/' + i) }</script>"
FORM = '<form name="f" method="post" action="/f"><input type="hidden" name="id" value="7">{}</form>'


def requests_in(markup):
    found = downloads_of(Page(f"<h1>Notice 3</h1>{markup}", f"{HOME}/n/3"))
    return [one.fetch and one.fetch.key.replace(HOME, "") for one in found if one.is_own]


@pytest.mark.parametrize(
    ("markup", "requests"),
    [
        (f"""<a href="javascript:;" onclick="dl('5')">地块表.xlsx</a>{OPENER}""", ["/f/5"]),
        (f"""<span onclick="dl(5)">plan.pdf (2 MB)</span>{OPENER}""", ["/f/5"]),
        (f"""<a href="#" onclick="dl('/up/5.pdf')">Plan</a>{OPENER}""", ["/f//up/5.pdf"]),
        ("""<p>地块表.pdf <button onclick="location.href='/f/5.pdf'">下载</button></p>""", ["/f/5.pdf"]),
        (f"""<p><a href="#">a.pdf</a> <input type="button" value="Download" onclick="dl(5)"></p>{OPENER}""", ["/f/5"]),
        (FORM.format("") + '<a href="javascript:f.id.value=5;f.submit()">地块表.pdf</a>', ["POST /f id=5"]),
        (FORM.format("地块表.pdf <button>下载</button>"), ["POST /f id=7"]),
        ('<a href="javascript:unseen(5)">地块表.pdf</a>', [None]),
        ('<a href="javascript:print()">打印</a><a href="javascript:void(0)">下载</a>', []),
        ('<a href="#plan">plan.pdf</a>', []),
    ],
)
def test_attachments_that_open_by_script(markup, requests):
    assert requests_in(markup) == requests


@pytest.mark.parametrize(
    ("markup", "requests"),
    [
        ('<p>附件：<a href="/f/5">出让地块一览表</a></p>', ["/f/5"]),
        ('<p>特此公告。附件：1.<a href="/f/5">地块</a>(12KB)<br>2.<a href="/f/6">红线</a></p>', ["/f/5", "/f/6"]),
        ('<a href="/f/lots">Download the schedule (PDF, 120 KB)</a>', ["/f/lots"]),
        ('<a href="/f/lots">Schedule</a> [PDF]', ["/f/lots"]),
        ('<a href="/f/lots" type="application/pdf">Schedule</a>', ["/f/lots"]),
        ('<a href="/f/5"><i class="fa fa-file-pdf"></i>Lots</a>', ["/f/5"]),
        ('<img src="/i/icon_xls.gif"><a href="/f/5">Lots</a>', ["/f/5"]),
        ('<h2>Documents</h2><ul><li><a href="/f/5">Lots</a><li><a href="/f/6">Plan</a></ul>'
         '<p><a href="/story/8">Mill sold</a></p>', ["/f/5", "/f/6"]),
        ('<p>附件：</p><p><a href="/n/2">滨江路出让公告</a><a href="/x/4">下一篇：成交公示</a></p>', []),
        ('<a href="/download/">Download</a><p><code>.po</code> files. <a href="/5.1/help/">Help</a></p>', []),
        ('<a href="/2026/03/mill-sold/"><img class="attachment-thumbnail" src="/mill.jpg"></a>', []),
        ('<p>附件：无</p><p><a href="/story/8">成交公示</a></p>', []),
        ('<h2>Attachments</h2><h2>Related</h2><a href="/story/8">Mill sold</a>', []),
        ('<h2>Documents</h2><a href="/policies">Policies</a><a href="/plans/2026.html">Plans</a>', []),
        ('<a href="/app/2">Download our app</a><a href="/story/8">Why PDF forms fail</a>', []),
        ('<h2>Documents</h2><a href="/get/3">Download the bidding app</a><a href="/get/2">下载手机客户端</a>', []),
    ],
)  # fmt: skip
def test_links_with_no_ending(markup, requests):
    assert requests_in(markup) == requests


@dataclass
class Linking(AttachedSite):
    link: str = ""

    def __call__(self, request):
        if request.path == "/site.js":
            return Reply("function dl(i) { location.href = '/download?id=' + i }", content_type="text/javascript")
        if request.path == "/get":
            return self.file(next(n for n in self.notices if request.query()["token"].endswith(str(n.number))))
        return super().__call__(request)

    def detail(self, notice):
        return Reply(framed(notice.title, f"<h1>{notice.title}</h1><p>详见附件。</p>{self.link.format(notice.number)}"))


@pytest.fixture
def known(tmp_path):
    (path := tmp_path / "known.csv").write_text(",".join(HEADER), encoding="utf-8")
    return path


def test_a_handler_in_a_script_file_is_followed_and_an_unseen_one_is_named(nights, known):
    links = '<a href="javascript:dl({0})">地块.xlsx</a> <a href="javascript:zz({0})">红线.pdf</a>'
    site = Linking(make_notices(1), link=f'{links}<script src="/site.js"></script>')
    outcome = nights(site)(0, known=known, render="never")
    assert [item["entity"] for item in outcome.of("filled")] == [site.notices[0].code]
    assert outcome.of("page")[1]["attachments"][0].endswith("/download?id=1")
    assert ["'红线.pdf' opens by a script" in one["reason"] for one in outcome.site["skipped"]] == [True]


def test_files_that_only_a_token_tells_apart(nights, known):
    site = Linking(make_notices(2), link='<a href="/get?token=5f0c9a7be41d38c26ab90e1f{}">地块.xlsx</a>')
    assert len(nights(site)(0, known=known, render="never").of("table")) == 2


@dataclass
class Filed(AttachedSite):
    tag: str = ""

    def detail(self, notice):
        return replace(self.file(notice), headers={"ETag": self.tag} if self.tag else {})


@pytest.mark.parametrize(("tag", "rechecks"), [("", 0), ('"1"', 1)])
def test_a_rows_own_file_is_asked_for_again_only_conditionally(nights, tag, rechecks):
    night = nights(Filed(make_notices(1), tag=tag))
    link = night(0, render="never").of("record")[0]["link"]
    night(24 * 20, render="never")
    assert sum(link.endswith(request.target) for request in night.requests) == rechecks


def test_a_shared_file_is_fetched_once_and_its_parcel_lists_each_row(nights, known):
    third, *others = make_notices(3)
    site = Linking(others, link='<a href="/download?id=1&amp;token=5f0c9a7be41d38c26ab90e1f{}">地块.xlsx</a>')
    night, rows = nights(site), set()
    for hour, fetches in ((0, 1), (24, 0)):
        outcome = night(hour, known=known, render="never")
        rows |= {record["id"] for record in outcome.of("record")}
        (parcel,) = (item for item in outcome.of("filled") if item["entity"] == "TD2026-0001")
        assert (set(parcel["records"]), len(rows)) == (rows, len(site.notices))
        assert [request.path for request in night.requests].count("/download") == fetches
        site.notices = [third, *others]


@dataclass
class Guided(AttachedSite):
    def __call__(self, request):
        if request.path == "/guide.doc":
            return Reply("<h1>竞买须知</h1><p>土地用途：住宅用地</p>", content_type="application/msword")
        return super().__call__(request)

    def detail(self, notice):
        return Reply(
            framed(notice.title, f'<h1>{notice.title}</h1>{parcel_table(notice)}<a href="/guide.doc">须知</a>')
        )


def test_a_guide_that_all_notices_attach_ties_no_rows(nights, known):
    outcome = nights(Guided(make_notices(2)))(0, known=known, render="never")
    assert [len(item["records"]) for item in outcome.of("filled")] == [1, 1]
