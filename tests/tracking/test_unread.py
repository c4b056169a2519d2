"""For how long a page behind a server error keeps its site's alarm up."""

import sqlite3

from webcrawl.downloading.failures import Cause, FetchError
from webcrawl.downloading.retries import _is_withheld
from webcrawl.fetch import Fetch
from webcrawl.page import Kind
from webcrawl.state.frontier import Frontier, Task
from webcrawl.state.sites import Memory
from webcrawl.tracking.site import Site
from webcrawl.tracking.unread import UnreadPages

DAY = 86_400
FILE = Task(1, Kind.DETAIL, Fetch("http://a.example/plan.pdf", memo={"notice": "n"}), parent="r", id=7)


def site_with(memory):
    return Site(1, Fetch("http://a.example/"), FILE.host, memory)


def test_an_attachment_is_withheld_by_a_server_error_and_not_by_a_refusal():
    causes = (Cause.TRANSIENT, Cause.REFUSED, Cause.GONE)
    assert [_is_withheld(FILE, site_with(Memory()), FetchError(cause, "")) for cause in causes] == [True, False, False]


def test_the_alarm_lasts_thirty_days_and_does_not_start_anew():
    memory, frontier, alarmed = Memory(), Frontier(sqlite3.connect(":memory:")), []
    for day in range(70):
        site, unread = site_with(memory), UnreadPages(frontier, day * DAY)
        if day in (0, 1, 17, 33, 63):
            site.skip(FILE.fetch.url, "HTTP 503")
            unread.withheld(FILE, site, "HTTP 503")
        unread.report(site)
        alarmed.append(bool(site.alarms) and len(site.skipped) == 1)
    assert alarmed == [True] * 30 + [False] * 40
