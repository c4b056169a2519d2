"""Which columns move by themselves, which links are one row's, and which readings were cut in pieces."""

import pytest

from tests.tracking.test_identity import SIZE, Reader, day, news, own_title, table
from webcrawl.tracking.changes import Reread, sweeping_columns
from webcrawl.wrappers.listing import Role

DAY = 86_400


@pytest.mark.parametrize(
    ("header", "old", "new", "is_volatile"),
    [
        ("状态", "{}1天5小时", "{}0天10小时", True),
        ("Ends", "{}1d 5h", "{}0d 5h", True),
        ("Ends", "{}1 days, 1 hour", "{}0 days, 2 hours", True),
        ("Ends", "{}1天 04:10:09", "{}0天 04:09:51", True),
        ("remainSeconds", "{}500", "{}100", True),
        ("sysj", "{}186500", "{}100087", True),
        ("sysj", "{}186500000", "{}100087000", True),
        ("Viewing now", "1{}", "{}0", True),
        ("在线人数", "1{}", "{}0", True),
        ("Stock", "{}500", "{}100", False),
        ("可售套数", "{}1", "{}0", False),
        ("Opens", "1{}:30", "1{}:00", False),
    ],
)
def test_what_moves_by_itself(header, old, new, is_volatile):
    rows = [Reread({header: old.format(n)}, {header: new.format(n)}, DAY) for n in range(1, 7)]
    assert sweeping_columns(rows, {header: Role.TEXT}).volatile == ({header} if is_volatile else set())


def test_one_shortened_term_is_no_countdown():
    rows = [Reread({"工期": "90天"}, {"工期": "90天" if n else "60天"}, DAY) for n in range(6)]
    assert not sweeping_columns(rows, {"工期": Role.TEXT}).volatile


def test_a_title_that_was_cut_around_a_decoy_is_rejoined():
    old = {"title": "滨江路6", "number": "777", "text": "5号公告", "date": "2026-06-06"}
    roles = {"title": Role.TITLE, "date": Role.DATE}
    new = {"title": "滨江路65号公告", "date": "2026-06-06"}
    assert sweeping_columns([Reread(old, new, DAY)], roles).rejoined == {"title"}
    assert not sweeping_columns([Reread(old | {"number": None}, new, DAY)], roles).rejoined


@pytest.mark.parametrize(
    ("link", "is_same"),
    [("/n/{id}-{slug}", True), ("/n/{id}/{slug}/", True), ("/n/{slug}-{id}.html", True), ("/2026/{slug}", False)],
)
def test_a_new_slug_beside_the_same_id_is_the_same_row(link, is_same):
    reader, seen = Reader(), []
    for night in (1, 2):
        rows = []
        for key in range(SIZE):
            title, is_closed = own_title(key)[0], (night, key) == (2, 3)
            slug = f"works-{'abcdef'[key]}{'-closed' * is_closed}"
            address = link.format(id=900 - 7 * key, slug=slug)
            rows.append([f'<a href="{address}">{title}</a>', day(key), "Closed" if is_closed else "Open"])
        seen.append(reader.read(night, 1, table(rows)))
    assert [one.id == seen[0][3].id for one in news(seen[1])] == [is_same]
