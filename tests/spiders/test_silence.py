"""Sites that stop giving values, and what the user is told of the cause."""

from dataclasses import dataclass, replace
from datetime import date
from html import escape

from demo.commands import crawl_command, run
from demo.server import Reply
from demo.sites.indirect import HEADER, AttachedSite, parcel_table
from demo.sites.notices import framed, make_notice, make_notices
from webcrawl import api
from webcrawl.tracking.actions import Action

EARLY = 4  # so many notices have their table in their page


def pointer(notice):
    return f"<p>根据有关法律法规，现将第{notice.number}批有关事项予以公告，具体情况详见附件。</p>"


def attached(notice):
    return f'{pointer(notice)}<p>附件：<a href="/download?id={notice.number}">一览表.xlsx</a></p>'


def scripted(notice):
    return f'{pointer(notice)}<a href="javascript:;" onclick="get({notice.number})">一览表.xlsx</a>'


def inline(notice):
    return f'<iframe width="100%" height="800" srcdoc="{escape(parcel_table(notice))}"></iframe>'


@dataclass
class Changing(AttachedSite):
    later: object = attached
    fault: str = ""

    def __call__(self, request):
        if request.path == "/robots.txt" and self.fault == "robots":
            return Reply("User-agent: *\nDisallow: /download", content_type="text/plain")
        return super().__call__(request)

    def detail(self, notice):
        body = parcel_table(notice) if notice.number <= EARLY else self.later(notice)
        return Reply(framed(notice.title, f"<h1>{notice.title}</h1><p>发布时间：{notice.day}</p>{body}"))

    def file(self, notice):
        if self.fault == "broken":
            return Reply(b"%PDF-1.4 and no more", content_type="application/pdf")
        return Reply("", 404) if self.fault == "dead" else super().file(notice)

    def publish(self, *titles):
        for title in titles:
            self.notices.insert(0, replace(make_notice(len(self.notices) + 1, date(2026, 7, 1)), title=title))


def offers(*roads):
    return [f"{road}国有建设用地使用权挂牌出让公告" for road in roads]


def watch(served, tmp_path, sites):
    (known := tmp_path / "known.csv").write_text(",".join(HEADER), encoding="utf-8")
    urls = " ".join(f"{served(site).url}/list" for site in sites.values())

    def night(day, **more):
        clock = {"WEBCRAWL_NOW": f"2026-07-0{day}T02:00Z"}
        command = crawl_command("lists", clock, urls=urls, known=known, state=tmp_path / "s", render="never", **more)
        return dict(zip(sites, run(command).of("site"), strict=True))

    return night


def alarms(sites):
    return {name: site["action"] for name, site in sites.items() if site["status"] not in ("ok", "nothing_new")}


def test_a_site_that_stops_giving_values_is_told_with_its_cause(served, tmp_path):
    sites = {fault: Changing(make_notices(EARLY), fault=fault) for fault in ("robots", "broken", "dead")}
    sites |= {
        "holiday": Changing(make_notices(EARLY), fault="broken"),
        "script": Changing(make_notices(EARLY), later=scripted),
        "pointers": Changing(make_notices(EARLY), later=pointer),
        "pictures": Changing(make_notices(EARLY), later=lambda notice: f'<img src="/{notice.number}.jpg">'),
        "srcdoc": Changing(make_notices(EARLY), later=inline),
    }
    night = watch(served, tmp_path, sites)
    assert alarms(night(1)) == {}
    for name, site in sites.items():
        site.publish(*(["关于国庆节放假安排的通知"] if name == "holiday" else offers("滨江路")))
    unread = {"robots": Action.ASK_FOR_FILES} | dict.fromkeys(("broken", "dead", "script"), Action.READ_FILES_BY_HAND)
    second = night(2)
    assert (alarms(second), "robots.txt" in second["robots"]["reason"]) == (unread, True)
    for name in ("pointers", "pictures", "srcdoc"):
        sites[name].publish(*offers("望湖街", "青山大道"))
    sites["dead"].fault, sites["broken"].later = "", parcel_table
    sites["broken"].publish(*offers("望湖街"))
    third = night(4)  # on which the earlier notices are read again
    del unread["dead"], unread["broken"]
    assert alarms(third) == unread | {"pointers": Action.FIND_VALUES, "pictures": Action.FIND_TEXT}
    assert [third[name]["reason"][:18] for name in ("pointers", "pictures")] == ["its last 3 notices"] * 2


def test_attachments_that_are_only_listed_are_named_as_the_cause(served, tmp_path):
    night = watch(served, tmp_path, {"files": AttachedSite(make_notices(2))})
    assert alarms(night(1, attachments="list")) == {"files": Action.READ_ATTACHMENTS}
    assert alarms(night(2)) == {}


def test_a_saved_page_gives_the_table_in_its_srcdoc():
    notice = make_notices(1)[0]
    advert = '<iframe class="banner" width="100%" srcdoc="<p>Buy now</p>"></iframe>'
    page, table = api.extract(f"<h1>{notice.title}</h1>{advert}{inline(notice)}", types="page,table")
    assert (table["records"][0]["宗地编号"], "Buy now" in page["text"]) == (notice.code, False)
