from dataclasses import dataclass

from demo.commands import WEBCRAWL, run
from demo.server import Reply
from demo.sites.notices import framed, make_notices
from demo.sites.plain import PlainSite


@dataclass
class Styled(PlainSite):
    """Each notice has false digits, which a sheet that another imports hides."""

    status: int = 200

    def __call__(self, request):
        sheets = {"/site.css": '@import "more.css";', "/more.css": ".q7 { display: none }"}
        if request.path in sheets:
            return Reply(sheets[request.path], self.status, "text/css")
        return super().__call__(request)

    def detail(self, notice):
        body = f'<h1>{notice.title}</h1><p>宗地编号：{notice.path}</p><p>起始价：42<span class="q7">99</span>00万元</p>'
        return Reply(framed(notice.title, body, '<link rel="stylesheet" href="/site.css">'))


def texts(outcome):
    return [page["text"] for page in outcome.of("page") if page["kind"] == "detail"]


def sheets_asked(night):
    return [request.path for request in night.requests if request.path.endswith(".css")]


def test_a_sites_sheets_are_fetched_once_and_serve_filling_and_the_archive(nights, tmp_path):
    (known := tmp_path / "known.csv").write_text("宗地编号,起始价(万元)\n", encoding="utf-8")
    night = nights(site := Styled(make_notices(2)))
    first = night(known=known, archive=tmp_path / "pages.warc")
    assert [text[-6:] for text in texts(first)] == ["4200万元"] * 2
    assert {item["attributes"]["起始价"]["value"] for item in first.of("filled")} == {4200}
    assert sheets_asked(night) == ["/site.css", "/more.css"]
    assert texts(run([*WEBCRAWL, "extract", str(tmp_path / "pages.warc")])) == texts(first)
    site.notices[:] = make_notices(3)
    assert [text[-6:] for text in texts(night(24, types="page,record"))][-1:] == ["4200万元"]
    assert sheets_asked(night) == []


def test_a_sheet_that_cannot_be_had_is_no_alarm_and_is_asked_for_once_a_run(nights):
    night = nights(Styled(make_notices(3), status=503))
    outcome = night()
    assert (outcome.site["status"], outcome.site["skipped"], len(texts(outcome))) == ("ok", [], 3)
    assert sheets_asked(night) == ["/site.css"]
