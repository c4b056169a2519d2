"""Lists with quirks, read night after night: each true row comes once, and again only when it has changed."""

import json
from datetime import date, timedelta

import pytest

from webcrawl.fetch import Fetch
from webcrawl.inputs.arguments import Arguments
from webcrawl.items import digest
from webcrawl.jsonlists import infer_json_wrapper
from webcrawl.page import Kind, Page
from webcrawl.state.database import State
from webcrawl.tracking.rows import KnownRows, key_column
from webcrawl.tracking.sites import Sites
from webcrawl.tracking.visit import Visit
from webcrawl.wrappers import infer_wrapper

SIZE = 6
PLACES = "Ash Birch Cedar Dock Elm Fern Gate Hill Ivy Kiln Lake Mill Nook Oak Pond Quay Reed".split()


class Reader:
    def __init__(self):
        self.state = State()
        self.site = Sites(self.state, Arguments()).open(Fetch("http://a.example/"))
        self.known, self.wrapper, self.key = KnownRows(self.state.rows), None, None

    def read(self, night, number, text, node=None):
        page = Page(text, url=f"http://a.example/list?p={number}")
        is_first = self.wrapper is None
        self.wrapper = self.wrapper or (infer_json_wrapper(page) if text[0] == "[" else infer_wrapper(page, "tr"))
        listing = self.wrapper.apply(page)
        self.key = key_column(listing) if is_first else self.key
        return self.known.identify(Visit(page, self.site, Kind.LIST, run_number=night, node=node), listing, self.key)


def table(rows, header=()):
    head = f"<thead><tr>{''.join(f'<th>{name}</th>' for name in header)}</tr></thead>" if header else ""
    return f"<table>{head}{''.join('<tr>' + ''.join(f'<td>{c}</td>' for c in row) + '</tr>' for row in rows)}</table>"


def day(number):
    return str(date(2026, 1, 1) + timedelta(number))


def own_title(key):
    return f"Works at {PLACES[key % 17]} Road, phase {key}", day(key // 2)


def one_title(key):
    return "Notice of a public tender", day(key // 2)


def news(seen):
    return [one for one in seen if one.last_run is None or one.corrected]


LINKS = {
    "token in the query": 'href="/n?id={id}&v={nightly}"',
    "token in the path": 'href="/n/{nightly}/{id}.html"',
    "token in a route": 'href="#/n/{id}?k={nightly}"',
    "short token": 'href="/n?id={id}&c={short}"',
    "token of each request": 'href="/n?id={id}&v={fresh}"',
    "only a token": 'href="/n/{nightly}"',
    "only a token of each request": 'href="/n?v={fresh}"',
    "clock": 'href="/n?id={id}&at={clock}"',
    "page in the query": 'href="/n?id={id}&from={page}"',
    "page in the path": 'href="/n/{id}_{page}.html"',
    "position": 'href="/n/{position}"',
    "position and id": 'href="/n?id={id}&i={position}"',
    "page and place": 'href="/n?p={page}&i={place}"',
    "handler": 'onclick="show({id})"',
    "handler with a token": "onclick=\"show('{fresh}', {id})\"",
    "handler with a place": 'onclick="show({place})"',
    "postback": "href=\"javascript:__doPostBack('grid$ctl0{place}$open','')\"",
    "attribute": 'data-index="{place}" data-item="{id}"',
    "nothing": "",
}


def showing(link, cells, keys, night, page, first):
    rows = []
    for place, key in enumerate(keys):
        tokens = {"nightly": digest(key, night), "short": digest(key, night)[:4], "fresh": digest(key, night, page)}
        parts = {"id": 900 + 7 * key, "page": page, "place": place, "position": first + place}
        title, when = cells(key)
        rows.append([f"<a {link.format(clock=1780000000 + 99 * night + page, **parts, **tokens)}>{title}</a>", when])
    return table(rows)


@pytest.mark.parametrize("cells", [own_title, one_title])
@pytest.mark.parametrize("link", LINKS)
def test_each_row_comes_once(link, cells):
    """Rows come in pairs of one date, which some nights split over two pages. One night fills a page."""
    reader, written = Reader(), []
    for night, count in enumerate([16, 18, 18, 19, 26, 27], 1):
        keys = list(range(count))[::-1]
        for page, first in enumerate(range(0, count, SIZE), 1):
            written += news(
                reader.read(night, page, showing(LINKS[link], cells, keys[first:][:SIZE], night, page, first))
            )
        assert len({seen.id for seen in written}) == count
        assert sorted(tuple(seen.row.fields.values()) for seen in written) == sorted(map(cells, keys))


@pytest.mark.parametrize("size", [SIZE, 2])
@pytest.mark.parametrize("link", LINKS)
def test_a_pager_that_repeats_its_last_page_gives_the_same_ids(link, size):
    reader = Reader()
    reader.read(1, 1, showing(LINKS[link], own_title, range(30, 30 - SIZE, -1), 1, 1, 0))
    last, again = (
        reader.read(1, page, showing(LINKS[link], own_title, range(size, 0, -1), 1, page, SIZE * (page - 1)))
        for page in (2, 3)
    )
    assert [(seen.id, seen.last_run) for seen in again] == [(seen.id, 1) for seen in last]


@pytest.mark.parametrize("link", LINKS)
def test_a_title_that_gains_a_mark_is_a_correction(link):
    def marked(key):
        return "[Cancelled] " * (key == 8) + own_title(key)[0], own_title(key)[1]

    reader = Reader()
    before = reader.read(1, 1, showing(LINKS[link], own_title, range(9, 3, -1), 1, 1, 0))
    added, corrected = news(reader.read(2, 1, showing(LINKS[link], marked, range(10, 4, -1), 2, 1, 0)))
    assert (added.last_run, corrected.id) == (None, before[1].id)


def test_a_detail_page_follows_its_row_and_not_its_position():
    reader = Reader()
    before = reader.read(1, 1, showing(LINKS["position"], own_title, range(9, 3, -1), 1, 1, 0))
    added, *after = reader.read(2, 1, showing(LINKS["position"], own_title, range(10, 4, -1), 2, 1, 0))
    assert [(seen.detail, seen.perishable) for seen in after] == [(seen.detail, True) for seen in before[:-1]]
    assert added.detail not in [seen.detail for seen in before]


@pytest.mark.parametrize("name", ["{0}", '<a href="/goods/{0}">{0}</a>', '<span data-id="g7{0}">{0}</span>'])
def test_each_day_of_a_daily_table_has_rows_of_its_own(name):
    reader = Reader()
    nights = [reader.read(n, 1, table([[name.format(p), day(n), "3.5"] for p in PLACES[:4]])) for n in (1, 2, 3)]
    assert len({seen.id for night in nights for seen in night}) == 12


def test_a_bulletin_without_dates_is_new_under_new_numbers():
    reader = Reader()
    for night in (1, 2):
        rows = [[f'<a href="/n/{100 * night - n}">Prices at {PLACES[n]}</a>'] for n in range(SIZE)]
        assert len(news(reader.read(night, 1, table(rows)))) == SIZE


@pytest.mark.parametrize("cells", [own_title, one_title])
def test_a_status_that_changes_is_a_correction(cells):
    reader = Reader()
    before = reader.read(1, 1, table([[*cells(2 * key), "Open"] for key in range(SIZE)]))
    after = reader.read(2, 1, table([[*cells(2 * key), "Open" if key else "Closed"] for key in range(SIZE)]))
    assert [seen.id for seen in news(after)] == [before[0].id]


@pytest.mark.parametrize(
    ("header", "cell", "is_data"),
    [
        (None, lambda key, night: 40 + 9 * key + night * (key + 1), False),
        ("关注", lambda key, night: 40 + 9 * key + night * (key + 1), False),
        ("Days left", lambda key, night: 40 + 3 * key - night, False),
        ("Closes", lambda key, night: f"{key + 4 - night} day{'s' * (key + 3 != night)} left", False),
        (None, lambda key, night: f"{key + 4 - night}天", False),
        ("可售套数", lambda key, night: 90 + 9 * key - 7 * night, True),
        ("Units sold", lambda key, night: 40 + 9 * key + night * (key + 1), True),
        ("Level", lambda key, night: 40 + 9 * key + night * (-1) ** key, True),
    ],
)
def test_a_moving_number_is_data_unless_it_is_views_or_a_countdown(header, cell, is_data):
    reader = Reader()
    for night in (1, 2, 3):
        rows = [[*own_title(key), cell(key, night)] for key in range(SIZE)]
        seen = reader.read(night, 1, table(rows, header and ["Title", "Date", header]))
        assert night == 1 or [(one.last_run, one.corrected) for one in seen] == [(night - 1, is_data)] * SIZE


def test_a_column_that_was_taken_for_a_counter_is_data_again():
    reader = Reader()
    reader.site.memory.volatile_columns = ["可售套数"]
    for night in (1, 2):
        rows = [[*own_title(key), 90 + 9 * key - night] for key in range(SIZE)]
        assert len(news(reader.read(night, 1, table(rows, ["名称", "日期", "可售套数"])))) == SIZE


@pytest.mark.parametrize("cells", [own_title, one_title])
@pytest.mark.parametrize(
    "more",
    [
        lambda key, night: {"ticket": digest(key, night), "id": 900 + 7 * key},
        lambda key, night: {"url": f"/n?id={900 + 7 * key}&v={digest(key, night)}"},
        lambda key, night: {"id": 900 + 7 * key, "seen": 5 * key + night},
    ],
)
def test_json_rows_come_once(more, cells):
    reader = Reader()
    for night, added in enumerate([SIZE, 1, 1], 1):
        keys = range(10 + night, 10 + night - SIZE, -1)
        records = [{"title": cells(key)[0], "date": cells(key)[1], **more(key, night)} for key in keys]
        assert [seen.last_run for seen in news(reader.read(night, 1, json.dumps(records)))] == [None] * added


def test_rows_that_were_stored_without_handles_keep_their_ids():
    reader = Reader()
    before = reader.read(1, 1, showing("", one_title, range(9, 3, -1), 1, 1, 0))
    after = reader.read(2, 1, showing(LINKS["handler"], one_title, range(9, 3, -1), 2, 1, 0))
    assert ([seen.id for seen in after], news(after)) == ([seen.id for seen in before], [])


def test_in_a_focused_crawl_a_row_belongs_to_its_page():
    reader, text = Reader(), showing('href="/n/{id}"', own_title, range(SIZE), 1, 1, 0)
    first, second, again = ({seen.id for seen in reader.read(1, page, text, node=page)} for page in (1, 2, 1))
    assert first == again
    assert first.isdisjoint(second)
