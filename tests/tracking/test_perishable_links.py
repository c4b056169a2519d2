"""A detail page whose link does not last is rechecked only by the link that its row has tonight."""

from webcrawl.fetch import Fetch
from webcrawl.page import Kind
from webcrawl.state.database import State
from webcrawl.state.frontier import Task

DAY = 86_400.0


def test_a_recheck_waits_for_a_fresh_link():
    state = State()
    site, frontier = state.sites.open("key", "http://a.example/"), state.frontier()

    def task(position, **memo):
        fetch = Fetch(f"http://a.example/n/{position}", memo=memo)
        return Task(site, Kind.DETAIL, fetch, parent="row", first_seen=0.0, key="first link")

    frontier.add([task(0)])
    frontier.finish(first := frontier.take(), 0.0)
    frontier.release(first)

    frontier.resume([site], DAY)
    state.rows.hold_details(site, run=2)
    assert frontier.take() is None
    frontier.resume([site], 2 * DAY)
    assert frontier.take() is None
    frontier.add([task(5, perishable=True)])
    again = frontier.take()
    assert (again.id, again.fetch.url) == (first.id, "http://a.example/n/5")
