"""Thirty sites for thirty nights, with new rows, corrections, outages and a redesign."""

import random
from collections import Counter
from datetime import date, timedelta

from demo.commands import crawl_command, run
from demo.server import Reply
from demo.sites.notices import make_notice, make_notices
from demo.sites.pagers import PAGERS, table
from demo.sites.plain import Faulty, PlainSite

OUTAGES = {(3, 5): 503, (3, 6): 503, (3, 7): 503, (21, 12): 403, (6, 20): 500}  # by site and night
REDESIGN = (0, 15)


def test_a_month(served, tmp_path):
    chance, kinds = random.Random(1), list(PAGERS.values())
    sites = [Faulty(kinds[n % len(kinds)](make_notices(14), per_page=5)) for n in range(30)]
    urls = [served(site).url + site.site.start for site in sites]
    expected, delivered, alarms = Counter(), Counter(), {}
    for night in range(30):
        day = date(2026, 7, 1) + timedelta(night)
        for number, (faulty, url) in enumerate(zip(sites, urls, strict=True)):
            site, status = faulty.site, OUTAGES.get((number, night))
            faulty.fault = lambda request, status=status: status and Reply("", status)
            site.day = night
            if night and not status and (number, night - 1) not in OUTAGES and chance.random() < 0.05:
                site.notices[0].title += "（更正）"
            for _ in range(chance.choice([0, 0, 0, 0, 0, 1, 1, 7])):
                site.notices.insert(0, make_notice(len(site.notices) + 1, day))
            expected.update({(url.split("/")[2], n.title) for n in site.notices} - set(expected))
        if night == REDESIGN[1]:
            assert isinstance(sites[0].site, PlainSite)
            sites[0].site.rows = table
        command = crawl_command(
            urls=" ".join(urls), state=tmp_path / "state", types="record", settings={"WEBCRAWL_NOW": f"{day}T02:00Z"}
        )
        outcome = run(command)
        titles = {title for _, title in expected}
        delivered.update(
            (r["url"].split("/")[2], v) for r in outcome.of("record") for v in r["fields"].values() if v in titles
        )
        raised = {
            (urls.index(s["url"]), night): s["status"]
            for s in outcome.of("site")
            if s["status"] not in ("ok", "nothing_new")
        }
        assert outcome.exit == bool(raised)
        alarms |= raised
    assert delivered == expected
    assert alarms == {when: "blocked" if status == 403 else "down" for when, status in OUTAGES.items()} | {
        REDESIGN: "layout_changed"
    }
