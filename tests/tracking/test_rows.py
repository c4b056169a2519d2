import pytest

from webcrawl.fetch import Fetch
from webcrawl.inputs.arguments import Arguments
from webcrawl.page import Kind, Page
from webcrawl.state.database import State
from webcrawl.tracking.rows import KnownRows, key_column
from webcrawl.tracking.sites import Sites
from webcrawl.tracking.visit import Visit
from webcrawl.wrappers.listing import Column, Listing, Role, Row

ROLES = {"no": Role.ORDINAL, "code": Role.CODE, "title": Role.TITLE, "date": Role.DATE, "views": Role.COUNTER}


def identifier():
    state = State()
    site, known = Sites(state, Arguments()).open(Fetch("http://a/")), KnownRows(state.rows)

    def identify(walk, *rows):
        names = [name for name in rows[0] if name != "link"]
        columns = [Column(name, ROLES.get(name, Role.TEXT)) for name in names]
        listing = Listing(columns, [Row({name: row[name] for name in names}, row.get("link")) for row in rows])
        return known.identify(Visit(Page(""), site, Kind.LIST, run_number=walk), listing, key_column(listing))

    return identify


@pytest.fixture
def identify():
    return identifier()


def test_what_shifts_by_itself_is_no_change(identify):
    row = {"no": "1", "title": "Plot A", "date": "3 hours ago", "views": "7", "link": "http://a/1?PHPSESSID=x"}
    (before,) = identify(1, row)
    (after,) = identify(2, row | {"no": "9", "date": "2026-06-30", "views": "80", "link": "http://a/1?PHPSESSID=y"})
    assert (after.id, after.fingerprint, after.last_run) == (before.id, before.fingerprint, 1)


@pytest.mark.parametrize("name", [{"link": "http://a/1"}, {"code": "P-1"}, {}])
def test_a_corrected_row_keeps_its_id(name, identify):
    (before,) = identify(1, {"title": "Plot A", "area": "120", **name})
    (after,) = identify(2, {"title": "Plot A", "area": "125", **name})
    assert after.id == before.id
    assert after.fingerprint != before.fingerprint


@pytest.mark.parametrize("cell", ["code", "area"])
def test_parcels_that_share_a_link_are_rows_of_their_own_in_any_order(cell):
    parcels = [{"title": "Notice", cell: value, "link": "http://a/1"} for value in ("101", "102", "103")]
    ids = [seen.id for seen in identifier()(1, *parcels)]
    assert len(set(ids)) == 3
    assert [seen.id for seen in identifier()(1, *reversed(parcels))] == ids[::-1]


def test_parcels_that_share_a_link_may_stand_on_two_pages(identify):
    first, second = ({"title": "Notice", "area": area, "link": "http://a/1"} for area in ("101", "102"))
    other = {"title": "Other", "area": "5", "link": "http://a/2"}
    ids = [identify(1, other, first)[1].id, identify(1, second)[0].id]
    assert ids[0] != ids[1]
    assert [seen.id for seen in identify(2, first, second)] == ids


def test_a_new_namesake_is_no_correction(identify):
    old = {"title": "住宅", "district": "青禾区", "area": "101", "date": "2026-01-05"}
    (before,) = identify(1, old)
    (after,) = identify(2, {"title": "住宅", "district": "青禾区", "area": "999", "date": "2026-06-30"})
    assert (after.id != before.id, after.last_run) == (True, None)


def test_a_pinned_copy_is_the_same_row(identify):
    (pinned,) = identify(1, {"title": "Important: Plot A", "date": None, "link": "http://a/1"})
    (listed,) = identify(1, {"title": "Plot A", "date": "2026-06-30", "link": "http://a/1"})
    assert (listed.id, listed.last_run) == (pinned.id, 1)


def test_a_page_served_again_is_known_though_an_unnamed_counter_moved(identify):
    identify(1, {"title": "Plot A", "text": "17", "link": "http://a/1"})
    assert [seen.last_run for seen in identify(1, {"title": "Plot A", "text": "18", "link": "http://a/1"})] == [1]
