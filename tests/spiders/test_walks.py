"""Where a list's walks go, night after night."""

import os
import random
from collections import Counter
from datetime import timedelta

import pytest

from tests.spiders.simulation import FIRST_DAY, Board, Notice, Watcher, backlog


def watched(notices, **options):
    board = Board(notices, **options)
    night = Watcher(board)
    assert len(night().records) == len(notices)
    return board, night


def today(board):
    return FIRST_DAY + timedelta(board.night)


@pytest.mark.parametrize("fault", ["404", "empty", "repeat", "first", "home", "soft home"])
def test_a_hole_is_an_alarm_the_rest_still_comes_and_the_next_night_closes_it(fault):
    night = Watcher(board := Board(backlog(42), faults={5: fault}))
    first = night()
    assert (first.site.status, "page 5" in first.site.reason, len(first.records)) == ("incomplete", True, 37)
    board.faults = {}
    second = night()
    assert (second.numbers, second.site.status) == ([22, 21, 20, 19, 18], "ok")


def test_an_end_that_only_a_dead_link_shows_needs_a_second_night():
    night = Watcher(board := Board(backlog(42), faults={5: "404", 6: "404"}))
    assert "the next run looks again" in night().site.reason
    board.faults = {}
    assert night().numbers == list(range(22, 0, -1))


@pytest.mark.parametrize("past_end", [None, "404", "empty", "repeat", "first"])
@pytest.mark.parametrize("rows", [35, 37])
def test_quiet_nights_are_cheap_and_calm(past_end, rows):
    _, night = watched(backlog(rows), past_end=past_end)
    nights = [night() for _ in range(11)][1:]
    assert {(one.site.status, one.site.reason) for one in nights} == {("nothing_new", None)}
    assert sum(len(one.asked) for one in nights) <= 40


@pytest.mark.parametrize("can_jump", [True, False])
def test_thirty_pages_are_read_whole_in_any_week(can_jump):
    _, night = watched(backlog(150), can_jump=can_jump)
    asked = [night().asked for _ in range(20)]
    for first in range(14):
        assert {page for pages in asked[first : first + 7] for page in pages} == set(range(1, 31))
    assert not can_jump or max(map(len, asked)) <= 9


def test_a_long_list_is_swept_at_six_pages_a_night():
    board, night = watched(backlog(400))
    board.notices[59 * 5].title += " (corrected)"
    assert [len(night().records) for _ in range(11)] == [0] * 9 + [1, 0]


def test_a_list_that_grows_at_its_end_is_looked_at_there():
    board, night = watched(backlog(100)[::-1])
    board.notices += [Notice(number, today(board)) for number in range(101, 108)]
    second = night()
    assert (second.numbers, len(second.asked) < 12) == (list(range(101, 108)), True)


def test_news_under_pinned_rows_comes_the_same_night():
    notices = backlog(100)
    board, night = watched(notices[-22:] + notices[:-22])
    board.notices.insert(22, Notice(101, today(board)))
    assert night().numbers == [101]


@pytest.mark.parametrize("shows_dates", [True, False])
def test_a_list_that_is_reversed_one_day(shows_dates):
    board, night = watched(backlog(100), shows_dates=shows_dates)
    for number in (101, 102, 103):
        board.notices = [*sorted(board.notices, key=lambda one: one.number), Notice(number, today(board))]
        assert night().numbers == [number]


@pytest.mark.parametrize("by_deadline", [True, False])
def test_a_list_whose_news_may_be_anywhere_is_read_whole(by_deadline):
    notices = (
        [Notice(number, FIRST_DAY + timedelta(9 + number)) for number in range(100)] if by_deadline else backlog(100)
    )
    board, night = watched(notices if by_deadline else sorted(notices, key=lambda one: one.title))
    for number, place in ((201, 71), (202, 33), (203, 90)):
        board.notices.insert(place, Notice(number, board.notices[place].day))
        assert night().numbers == [number]


def test_a_total_that_has_grown_is_searched_for():
    board, night = watched(backlog(300), states_total=True)
    board.notices.insert(250, Notice(301, board.notices[250].day))
    assert night().numbers == [301]


def test_rows_that_slip_while_pages_are_turned_come_the_same_night_if_the_total_shows_it():
    board = Board(backlog(42), states_total=True)
    board.after_page = lambda number: number == 3 and len(board.notices) == 42 and board.notices.__delitem__(slice(2))
    first = Watcher(board)()
    assert (sorted(first.numbers), first.site.status) == (list(range(1, 43)), "ok")


@pytest.mark.parametrize(("fault", "is_numbered"), [("404", True), ("first", True), ("no pager", True), ("419", False)])
def test_a_list_that_keeps_ending_before_its_pager_does_is_an_alarm_every_night(fault, is_numbered):
    night = Watcher(Board(backlog(22), is_numbered=is_numbered, faults=dict.fromkeys(range(2, 9), fault)))
    assert [night().site.status for _ in range(4)] == ["incomplete"] * 4


def test_stale_totals_on_later_pages_cost_nothing():
    _, night = watched(backlog(60), states_total=True, stale_from=5)
    second = night()
    assert (second.site.status, max(second.asked)) == ("nothing_new", 4)


def test_no_address_is_guessed_past_what_may_be_a_block():
    first = Watcher(Board(backlog(42), faults={5: "unknown"}))()
    assert (first.site.status, max(first.asked)) == ("incomplete", 5)


def test_old_pinned_rows_do_not_pass_for_the_end_of_since():
    notices = backlog(60)
    night = Watcher(Board(notices[-12:] + notices[:-12]), since=FIRST_DAY - timedelta(9))
    first = night()
    assert (first.numbers, max(first.asked)) == (list(range(60, 51, -1)), 6)


@pytest.mark.parametrize("fault", ["home", "soft home"])
def test_a_list_that_leads_home_is_an_alarm_every_night_and_gives_no_rows(fault):
    board, night = watched(backlog(12))
    board.faults = {1: fault}
    for one in (night(), night()):
        assert (one.records, one.site.status, "new address" in one.site.action) == ([], "down", True)
    board.faults = {}
    assert night().site.status == "nothing_new"


class Month:
    """A list with an order, changes and faults that are all drawn at random."""

    FAULTS = ("404", "503", "empty", "repeat", "first", "home", "soft home")

    def __init__(self, seed):
        self.chance = chance = random.Random(seed)
        self.order = chance.choice(["newest", "newest", "oldest", "title", "pinned"])
        self.notices, self.next_number = backlog(chance.randint(3, 110)), 1000
        self.pinned = chance.sample(self.notices, min(len(self.notices), chance.randint(1, 22)))
        self.board = Board([], chance.choice([5, 8]), chance.random() < 0.4, chance.random() < 0.8)
        self.board.past_end = chance.choice([None, None, None, "404", "empty", "repeat", "first"])
        self.board.can_jump = chance.random() < 0.8
        self.board.is_numbered = self.board.can_jump and seed % 2

    def change(self, night):
        chance, day = self.chance, today(self.board)
        for _ in range(chance.choice([0, 0, 0, 1, 2, 9])):
            self.next_number += 1
            self.notices.append(
                Notice(self.next_number, day - timedelta(chance.randint(1, 60) * (chance.random() < 0.1)))
            )
        if chance.random() < 0.15:
            chance.choice(self.notices).title += " (corrected)"
        if chance.random() < 0.15:
            self.withdraw()
        if chance.random() < 0.03:
            self.order = chance.choice(["newest", "oldest"])
        self.arrange()

    def withdraw(self):
        for notice in self.chance.sample(self.notices, min(len(self.notices) - 3, self.chance.randint(1, 7))):
            self.notices.remove(notice)

    def arrange(self):
        notices = sorted(self.notices, key=lambda one: (one.day, one.number), reverse=self.order != "oldest")
        keys = {"title": lambda one: one.title, "pinned": lambda one: one not in self.pinned}
        self.board.notices = sorted(notices, key=keys[self.order]) if self.order in keys else notices

    def spoil(self):
        """The result is whether tonight is a bad night."""
        chance, board = self.chance, self.board
        board.faults, board.after_page = {}, None
        if chance.random() < 0.2:
            first = chance.randint(2, max(2, board.pages))
            board.faults = dict.fromkeys(range(first, first + chance.choice([1, 1, 2])), chance.choice(self.FAULTS))
        elif chance.random() < 0.1:
            at = chance.randint(1, board.pages)
            board.after_page = lambda number: number == at and self.shift()
        return bool(board.faults or board.after_page)

    def shift(self):
        self.board.after_page = None
        self.withdraw()
        self.arrange()


@pytest.mark.parametrize("seed", range(int(os.environ.get("MONTHS", "25"))))
def test_in_any_month_each_row_comes_once_within_a_week_or_there_is_an_alarm(seed):
    month, delivered, waiting, ids = Month(seed), Counter(), Counter(), {}
    night = Watcher(month.board)
    for number in range(30):
        month.change(number)
        is_bad, is_killed = month.spoil(), month.chance.random() < 0.07
        outcome = night(stop_after=month.chance.randint(1, 6)) if is_killed else night()
        assert outcome.is_calm or is_bad, (number, outcome.site.reason)
        for record, row in zip(outcome.records, outcome.numbers, strict=True):
            delivered[row, record["fields"]["title"]] += 1
            assert ids.setdefault(row, record["id"]) == record["id"]
        missing = {(one.number, one.title) for one in month.notices} - set(delivered)
        waiting = Counter({row: waiting[row] + (outcome.is_calm and not is_killed) for row in missing})
        assert max(waiting.values(), default=0) < 7, (number, waiting)
    assert set(delivered.values()) == {1}
    assert len(set(ids.values())) == len(ids)


@pytest.mark.parametrize("fault", ["404", "503", "unknown", "home"])
def test_a_failing_last_page_is_an_alarm_however_few_rows_the_total_lacks(fault):
    night = Watcher(board := Board(backlog(22), states_total=True, faults={5: fault}))
    for site in (night().site, night().site):
        assert (site.status, "after 20 of the 22 rows, page 5" in site.reason) == ("incomplete", True)
    board.faults = {}
    mended = night()
    assert (mended.numbers, mended.site.status) == ([2, 1], "ok")


@pytest.mark.parametrize("lasts", [False, True])
def test_a_short_page_that_explains_the_total_is_told_once_and_read_again(lasts):
    night = Watcher(board := Board(backlog(72), states_total=True, faults={11: "short"}))
    first = night().site
    assert (first.status, first.reason) == (
        "incomplete",
        "70 of the 72 rows came, and page 11 had fewer than the others",
    )
    board.faults = board.faults if lasts else {}
    second = night()
    assert (second.is_calm, second.numbers) == (True, [] if lasts else [22, 21])
