"""Rows that only a click can open."""

import pytest

from demo.commands import crawl_command, run
from demo.sites.handlers import HandlerSite
from demo.sites.notices import make_notices
from demo.sites.portal import Portal, guid_of

pytestmark = pytest.mark.usefixtures("chromium")


def read(outcome, notices):
    """Those of the notices whose pages came."""
    texts = [page["text"] for page in outcome.of("page") if page["kind"] == "detail"]
    return [notice for notice in notices if any(notice.code in text for text in texts)]


def link_of(url, notice):
    return f"{url}#/landSupplyDetail?id={guid_of(notice)}&type=%E4%BE%9B%E5%9C%B0%E7%BB%93%E6%9E%9C"


def test_a_vue_portal_is_clicked_once_and_again_when_its_request_changes(vue, nights):
    notices = make_notices(18)
    site = Portal(notices[4:])
    night = nights(site, "/")
    first = night(0)
    assert [record["link"] for record in first.of("record")] == [link_of(night.url, one) for one in site.notices]
    assert (read(first, notices), first.site["status"]) == (site.notices, "ok")

    site.notices, site.detail_path = notices[1:], "/api/v2/detail"
    second = night(1)
    assert [request.path for request in night.requests].count("/") == 1  # no row was clicked
    assert (len(second.of("record")), second.site["status"]) == (3, "incomplete")

    site.notices = notices
    third = night(2)
    assert (read(third, notices), len(third.of("record")), third.site["status"]) == (notices[:4], 1, "ok")


def test_dialogs_and_handlers_that_cannot_be_read(vue, served, tmp_path):
    notices = make_notices(6)
    dialog = served(Portal(notices, way="dialog")).url
    packed = served(HandlerSite(notices, per_page=4, way="packed")).url
    (tmp_path / "sites.csv").write_text(f"name,url\ndialog,{dialog}/\npacked,{packed}/list")
    outcome = run(crawl_command(urls_file=tmp_path / "sites.csv"))
    links = {name: [r["link"] for r in outcome.of("record") if r["site"] == name] for name in ("dialog", "packed")}
    assert links == {
        "dialog": [None] * len(notices),
        "packed": [packed + one.path for one in notices],
    }
    assert [(site["status"], site["reason"]) for site in outcome.of("site")] == [("ok", None)] * 2
    texts = [page["text"] for page in outcome.of("page") if page["kind"] == "detail"]
    assert [sum(one.code in text for text in texts) for one in notices] == [2] * len(notices)
