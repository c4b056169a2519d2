from dataclasses import replace
from datetime import date
from zlib import crc32

import pytest

from demo.commands import WEBCRAWL, run
from demo.server import Reply
from demo.sites.notices import framed, make_notice, make_notices
from demo.sites.pagers import PAGERS, table
from demo.sites.plain import Faulty, PlainSite


def numbers(outcome):
    return [int(record["link"].rpartition("/")[2].partition(".")[0]) for record in outcome.of("record")]


def publish(site, count):
    newest = max(notice.number for notice in site.notices)
    site.notices[:0] = [make_notice(newest + n, date(2026, 7, 1)) for n in range(count, 0, -1)]


def details(requests):
    return [request.path for request in requests if request.path.startswith("/notice")]


class Restless(PlainSite):
    """Row numbers, views, relative dates and session tokens that differ at every visit."""

    visits = 0

    def rows(self, notices, first_number):
        self.visits += 1
        rows = (
            f'<tr><td>{first_number + place}</td><td><a href="{n.path}?PHPSESSID={self.visits}">{n.title}</a></td>'
            f"<td>{self.visits}小时前</td><td>{n.area + self.visits}</td></tr>"
            for place, n in enumerate(notices)
        )
        return f"<table><tr><th>序号</th><th>标题</th><th>时间</th><th>浏览</th></tr>{''.join(rows)}</table>"


@pytest.mark.parametrize("site", [PlainSite, Restless, PAGERS["landchina"], PAGERS["jpaas"], PAGERS["vsb"]])
def test_a_quiet_night_then_a_busy_one(site, nights):
    site = site(make_notices(80))
    night = nights(site, site.start)
    night(0)
    quiet = night(1)
    assert ([item["status"] for item in quiet.items], len(night.requests) <= 4) == (["nothing_new"], True)
    publish(site, 14)
    busy = night(2)
    assert (numbers(busy), len(details(night.requests)), busy.site["status"]) == (list(range(94, 80, -1)), 14, "ok")


def test_a_page_of_pinned_rows_does_not_end_the_walk(nights):
    site = PlainSite(make_notices(60))
    night = nights(site)
    night(0)
    site.notices[10:10] = [make_notice(number, date(2026, 7, 1)) for number in (62, 61)]
    assert numbers(night(1)) == [62, 61]


def test_a_corrected_row_comes_again_under_its_id(nights):
    site = PlainSite()
    night = nights(site)
    before = night(0).of("record")[3]
    site.notices[3].title += "（更正）"
    (after,) = night(1).of("record")
    assert (after["id"], after["fields"]["title"]) == (before["id"], site.notices[3].title)


def test_detail_pages_are_rechecked_at_a_falling_rate(nights):
    site = PlainSite(make_notices(3))
    night = nights(site)
    night(0)
    site.notices[0].price += 1
    checks = {}
    for hour in (11, 24, 48, 72, 96, 24 * 40, 24 * 90):
        checks[hour] = (len(night(hour).of("page")), len(details(night.requests)))
    assert list(checks.values()) == [(0, 0), (1, 3), (0, 3), (0, 0), (0, 3), (0, 3), (0, 0)]


def test_conditional_requests(nights):
    site, answers = PlainSite(make_notices(15)), []

    def tagging(request):
        reply = site(request)
        tag = f'"{crc32(reply.content)}"'
        answers.append(
            Reply(status=304) if request.headers.get("if-none-match") == tag else replace(reply, headers={"ETag": tag})
        )
        return answers[-1]

    night = nights(tagging)
    night(0)
    answers.clear()
    assert (night(24).site["status"], {answer.status for answer in answers[1:]}) == ("nothing_new", {304})
    site.notices.insert(12, make_notice(16, date(2026, 6, 24)))
    assert numbers(night(25)) == [16]


@pytest.mark.parametrize("pager", ["next link", "postback", "hanweb"])
def test_what_max_pages_left_is_caught_up_behind_known_rows(pager, nights):
    site = PAGERS[pager](make_notices(150))
    night, found = nights(site, site.start), []
    for hour in range(6):
        found += numbers(night(hour, max_pages=4, types="record"))
        site.day = hour + 1
        publish(site, 2)
    assert sorted(found + numbers(night(7, types="record"))) == list(range(1, 163))


def test_an_outage_in_the_middle_and_a_failed_detail_are_caught_up(nights):
    site = Faulty(
        PlainSite(make_notices(70)),
        lambda r: Reply("", 503) if r.target in ("/list?page=5", "/notice/69.html") else None,
    )
    night = nights(site)
    assert night(0).site["status"] == "incomplete"
    site.fault = lambda request: None
    later = night(1)
    assert (numbers(later), "/notice/69.html" in details(night.requests), later.exit) == (
        list(range(30, 0, -1)),
        True,
        0,
    )


@pytest.mark.parametrize(("shown", "status"), [(0, "incomplete"), (1, "incomplete")])
def test_rows_behind_a_page_that_was_empty_or_a_repeat_are_caught_up(shown, status, nights):
    site = PlainSite(make_notices(75))
    usual, night = site.notices_on, nights(site)
    site.notices_on = lambda page: usual(page) if page != 4 else usual(1) * shown
    first = night(0, types="record")
    site.notices_on = usual
    assert (first.site["status"], sorted(numbers(first) + numbers(night(1, types="record")))) == (
        status,
        list(range(1, 76)),
    )


def test_asking_for_more_fetches_what_that_needs(nights):
    night = nights(PlainSite(make_notices(80)))
    assert numbers(night(0, since="2026-06-26", types="record")) == list(range(80, 70, -1))
    assert len(night.requests) == 3
    assert numbers(night(1, since="2026-06-11", types="record")) == list(range(70, 40, -1))
    more = night(2, since="2026-06-11")
    assert (numbers(more), len(details(night.requests))) == ([], 40)


def test_a_redesign_keeps_names_and_ids_and_is_told_once(nights):
    site = PlainSite()
    night = nights(site)
    night(0)
    site.rows = table
    publish(site, 1)
    changed = night(1)
    assert (numbers(changed), changed.site["status"]) == ([48], "layout_changed")
    assert changed.of("record")[0]["fields"]["title"] == site.notices[0].title
    assert night(2).site["status"] == "nothing_new"


@pytest.mark.parametrize(
    ("content", "status"),
    [
        ('<ul class="notices"></ul>', "empty"),
        ("<p>系统维护中，请稍后再试。</p>", "down"),
        ('<form>请登录 <input type="password"></form>', "blocked"),
        ("<p>请输入验证码</p>", "blocked"),
    ],
)
def test_a_stand_in_raises_an_alarm_and_teaches_nothing(content, status, nights):
    site = Faulty(PlainSite())
    night = nights(site)
    night(0)
    sidebar = "".join(
        f'<li><a href="/news/{n}">本局召开第{n}次工作会议并部署任务</a> 2026-06-0{n}</li>' for n in range(1, 7)
    )
    site.fault = lambda request: Reply(framed("公告", f'{content}<div class="sidebar"><ul>{sidebar}</ul></div>'))
    outcome = night(1, types="record")
    assert (outcome.site["status"], outcome.of("record")) == (status, [])
    site.fault = lambda request: None
    assert [item.get("status") for item in night(2, types="record").items] == ["nothing_new"]


def test_a_column_gone_empty_is_an_alarm_and_no_correction(nights):
    site = PlainSite()
    night = nights(site)
    night(0)
    site.rows = lambda notices, first: PlainSite().rows([replace(notice, day="") for notice in notices], first)
    (item,) = night(1).items
    assert (item["status"], "lacks date" in item["reason"]) == ("layout_changed", True)


def test_a_list_that_stops_short_of_its_total_or_is_scrambled_is_incomplete(nights):
    site = PlainSite()
    site.totals = lambda: "共6000条"
    site.notices[0].title = "青禾\ue001区\ue002路\ue003号地块挂牌出让公告"
    outcome = nights(site)(0)
    assert (outcome.exit, outcome.site["status"]) == (1, "incomplete")
    assert ("scrambled" in outcome.site["reason"], "47 of the 6,000 rows" in outcome.site["reason"]) == (True, True)


def test_a_long_retry_after_is_honoured_across_runs(nights):
    site = Faulty(PlainSite(), lambda r: Reply("", 429, headers={"Retry-After": "7200"}) if r.path == "/list" else None)
    night = nights(site)
    assert (night(0).site["status"], len(night.requests)) == ("blocked", 2)
    site.fault = lambda request: None
    assert (night(1).site["status"], night.requests) == ("blocked", [])
    assert night(3).site["status"] == "ok"


def test_looking_into_the_state_and_forgetting_a_site(nights, tmp_path):
    night = nights(PlainSite())
    night(0)
    command = [*WEBCRAWL, "state", str(tmp_path / "state")]
    assert "47 rows known; 0 pages waiting" in run(command, text=True).stdout
    assert run([*command, "--forget", night.url], text=True).exit == 0
    assert len(night(1).of("record")) == 47
