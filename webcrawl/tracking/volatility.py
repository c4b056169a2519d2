"""Learning which clues do not stay with their rows: tokens, clocks, positions and page numbers."""

from dataclasses import dataclass

from webcrawl.tracking.changes import MIN_ROWS, is_sweeping
from webcrawl.tracking.clues import Clues, PageClues, are_later_serials, counts_places
from webcrawl.tracking.readings import Reading

_MIN_GROUPS = 2  # one may be a known row and its new twin


@dataclass(frozen=True)
class Twins:
    """The clues of the rows that have the same cells, often just one: as they were, and as they are."""

    old: list[Clues]
    new: list[Clues]
    is_dated: bool
    has_others_link: bool  # one of them now has a link that another row had

    def values(self, name: str) -> tuple[set[str], set[str]]:
        return {c[name] for c in self.old if name in c}, {c[name] for c in self.new if name in c}

    def kept(self, name: str) -> bool:
        old, new = self.values(name)
        return not old.isdisjoint(new)

    def lost(self, name: str) -> bool:
        return all(self.values(name)) and not self.kept(name)


def volatile_clues(groups: list[Twins], page: PageClues) -> set[str]:
    return {name for name in page.values if _is_volatile(name, groups, page)}


def is_position(code: str, readings: list[Reading], run: int) -> bool:
    """Whether the codes count down the page, and most known rows now have one that another row had."""
    if not counts_places([reading.cells[code] or "" for reading in readings]):
        return False
    known = [reading for reading in readings if _earlier_codes(code, reading, run)]
    moved = [reading for reading in known if reading.cells[code] not in _earlier_codes(code, reading, run)]
    return is_sweeping(len(moved), len(known), _MIN_GROUPS) and any(_has_others_code(code, one) for one in moved)


def _earlier_codes(code: str, reading: Reading, run: int) -> set[str | None]:
    return {row.cells.get(code) for row in reading.candidates if row.label == reading.label and row.run != run}


def _has_others_code(code: str, reading: Reading) -> bool:
    return any(row.label != reading.label and row.cells.get(code) == reading.cells[code] for row in reading.candidates)


def _is_volatile(name: str, groups: list[Twins], page: PageClues) -> bool:
    lost = [group for group in groups if group.lost(name)]
    if not lost:
        return False
    if name in page.positions and any(_was_displaced(name, group, page) for group in lost):
        return True
    if all(any(map(group.kept, page.distinct)) for group in lost):
        return _is_proved_beside_id(name, lost, len(groups), page)
    return _is_proved_alone(name, lost, len(groups), page)


def _is_proved_beside_id(name: str, lost: list[Twins], groups: int, page: PageClues) -> bool:
    """Another clue stayed with each row. A page's number leaves only the rows that have slipped to the next."""
    if name in page.constant and sum(len(group.new) for group in lost) >= _MIN_GROUPS:
        return True
    return is_sweeping(len(lost), groups, 1 if name in page.tokens else _MIN_GROUPS)


def _is_proved_alone(name: str, lost: list[Twins], groups: int, page: PageClues) -> bool:
    if name in page.tokens:
        return is_sweeping(len(lost), groups, 1)
    if name in page.constant and page.is_perishable(lost[0].new[0]):  # a page's number, beside a place on that page
        return sum(len(group.new) for group in lost) >= _MIN_GROUPS
    if not page.is_weak(name) and _may_be_posted_again(name, lost):
        return False
    has_enough_rows = sum(len(group.new) for group in lost) >= min(MIN_ROWS, len(page.values[name]))
    return has_enough_rows and is_sweeping(len(lost), groups, _MIN_GROUPS)


def _was_displaced(name: str, group: Twins, page: PageClues) -> bool:
    """An id is never handed on to another row, and a position is."""
    return group.has_others_link or not group.values(name)[0].isdisjoint(page.values[name])


def _may_be_posted_again(name: str, lost: list[Twins]) -> bool:
    """A bulletin without dates may have the same titles every day, under new numbers."""
    old = [value for group in lost for value in group.values(name)[0]]
    new = [value for group in lost for value in group.values(name)[1]]
    return not any(group.is_dated for group in lost) and are_later_serials(old, new)
