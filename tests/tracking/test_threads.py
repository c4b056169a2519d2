from datetime import UTC, datetime

import pytest

from webcrawl.fetch import Fetch
from webcrawl.forums import Thread
from webcrawl.inputs.arguments import Arguments
from webcrawl.page import Kind, Page
from webcrawl.run.run import Run
from webcrawl.tracking.visit import Visit


@pytest.mark.parametrize(
    ("updated", "relative", "moved"),
    [
        ("2026-07-01", False, True),
        ("2026-07-01T09:00:00", True, True),
        ("2026-07-01T01:00:00", False, False),
        ("2026-06-20", False, False),
    ],
)
def test_an_equal_count_proves_nothing_if_the_date_may_be_after_the_last_look(updated, relative, moved):
    trackers = Run(Arguments.read({}, frozenset())).trackers
    site = trackers.sites.open(Fetch("http://a.example/"))
    thread = Thread(
        title="Plot 7",
        author=None,
        views=None,
        link="http://a.example/t?t=7",
        replies=3,
        updated=updated,
        relative=relative,
    )
    for day in (1, 2):
        page = Page("", site.start.url, datetime(2026, 7, day, 2, tzinfo=UTC))
        movement = trackers.threads.meet(Visit(page, site, Kind.BOARD, run_number=day), thread)
    assert movement.moved is moved
