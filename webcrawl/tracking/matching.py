"""Whether a row on the page is a known one: by its link, its handle and its code, and last by its cells alone."""

import re
from collections import Counter
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from webcrawl.state.rows import StoredRow
from webcrawl.text.tokens import tokens_of
from webcrawl.tracking.changes import changed_cells
from webcrawl.tracking.clues import ORIGIN, PageClues, link_clues, without_slug
from webcrawl.tracking.readings import Columns, Reading
from webcrawl.urls import link_shape

_CORRECTED_SHARE = 4  # one cell in so many may be corrected in a row that nothing else names
_SAME_TITLE = 0.75  # of the tokens of the shorter one
_DIGIT = re.compile(r"\d")
_NOT_DIGITS = re.compile(r"\D")


class Says(Enum):
    """What the clues say of two rows."""

    SAME = auto()
    SAME_PLACE = auto()  # they agree, but may only count positions
    SAME_IF_CELLS_ARE = auto()  # they differ only in what may be a token or a page's number
    NOTHING = auto()
    OTHER_FORM = auto()  # the links are built differently, as after a redesign
    DIFFERENT = auto()


@dataclass(frozen=True, slots=True)
class Match:
    reading: Reading
    known: StoredRow
    says: Says
    changed: list[str]

    @property
    def rank(self) -> tuple[int, int]:
        """The lowest claims its known row first, or a new namesake could pass for a correction of it."""
        return len(self.changed), self.says.value


class Matcher:
    """For one page. Changes in the `ignored` columns are none."""

    def __init__(self, readings: list[Reading], columns: Columns, clues: PageClues, ignored: set[str]) -> None:
        self._readings, self._columns, self._clues, self._ignored = readings, columns, clues, ignored
        self._code = None if columns.code in ignored else columns.code
        self._names = Counter(reading.name for reading in readings)
        self._labels = Counter(reading.label for reading in readings)
        self._holders = Counter(name for name, _ in {(self.name_of(r), r.fingerprint) for r in readings})

    def name_of(self, reading: Reading) -> tuple[str | None, ...]:
        """Its link less the volatile parts, and its handle."""
        link = (value for name, value in link_clues(reading.row.link).items() if name not in self._clues.volatile)
        handle = self._clues.handle if self._clues.handle not in self._clues.positions or not reading.row.link else None
        return (*link, reading.clues.get(handle or ""))

    def changed(self, reading: Reading, known: StoredRow) -> list[str]:
        return [name for name in changed_cells(known.cells, reading.cells) if name not in self._ignored]

    def matches(self, reading: Reading) -> list[Match]:
        """With those of its candidates that no clue tells from it."""
        verdicts = ((known, self.says(reading, known)) for known in reading.candidates)
        return [Match(reading, k, says, self.changed(reading, k)) for k, says in verdicts if says is not Says.DIFFERENT]

    def says(self, reading: Reading, known: StoredRow) -> Says:
        link, handle = self._link_says(reading, known), self._handle_says(reading, known)
        if link in (Says.NOTHING, Says.SAME_PLACE) and handle is not Says.NOTHING:
            return handle
        is_shared = link is Says.SAME and self._names[reading.name] > 1
        tells_apart = handle is Says.DIFFERENT and not self._clues.is_weak(self._clues.handle or "")
        return handle if is_shared and tells_apart else link

    def is_correction(self, match: Match, rivals: list[Match], *, places_hold: bool) -> bool:
        """`rivals` are all the reading's matches. If `places_hold`, most rows of the page are where they were."""
        reading = match.reading
        if match.says in (Says.SAME_IF_CELLS_ARE, Says.OTHER_FORM):
            return False
        is_alone = self._holders[self.name_of(reading)] == 1 == sum(rival.says is match.says for rival in rivals)
        is_named = is_alone and self._is_named(match, places_hold)
        if self._code and reading.cells[self._code]:
            return self._is_correction_by_code(match, rivals, is_named=is_named)
        return is_named or self._is_small_change(match)

    def _is_correction_by_code(self, match: Match, rivals: list[Match], *, is_named: bool) -> bool:
        if self._code in match.changed:
            return is_named and len(match.changed) == 1
        return self._columns.date not in match.changed or sum(self._code not in rival.changed for rival in rivals) == 1

    def is_pinned_copy(self, match: Match) -> bool:
        """A row shown twice in one walk, once in other markup, lacks cells or has words before its title."""
        is_alone = self._holders[self.name_of(match.reading)] == 1
        return match.says is Says.SAME and is_alone and all(self._is_restyled(name, match) for name in match.changed)

    def _is_restyled(self, column: str, match: Match) -> bool:
        old, new = match.known.cells[column], match.reading.cells[column]
        return not (old and new) or (column == self._columns.title and (old.endswith(new) or new.endswith(old)))

    def is_named(self, match: Match) -> bool:
        """Whether more than their cells says that two rows with the same cells are one."""
        return match.says in (Says.SAME, Says.SAME_IF_CELLS_ARE) or bool(match.reading.cells.get(self._code or ""))

    def _is_named(self, match: Match, places_hold: bool) -> bool:
        is_replaced = {self._columns.title, self._columns.date} <= set(match.changed)
        return match.says is Says.SAME or (match.says is Says.SAME_PLACE and places_hold and not is_replaced)

    def _is_small_change(self, match: Match) -> bool:
        """A row with a new date is a new row, and so is one of many namesakes that has other figures."""
        reading, changed, title = match.reading, match.changed, self._columns.title
        if self._columns.date in changed or len(changed) > max(1, len(reading.cells) // _CORRECTED_SHARE):
            return False
        if match.says is Says.SAME:
            return True
        if title and title in changed:
            return _is_marked(match.known.cells[title], reading.cells[title])
        has_own_title = bool(title) and self._labels[reading.label] == 1
        return has_own_title or all(self._is_status(name, reading) for name in changed)

    def _is_status(self, column: str, reading: Reading) -> bool:
        has_few_values = 2 * len({row.cells[column] for row in self._readings}) <= len(self._readings)
        return has_few_values and not _DIGIT.search(reading.cells[column] or "")

    def _link_says(self, reading: Reading, known: StoredRow) -> Says:
        old, new, page = link_clues(known.link), link_clues(reading.row.link), self._clues
        if not (old or new):
            return Says.NOTHING
        differing = {name for name in old.keys() | new.keys() if old.get(name) != new.get(name)} - page.volatile
        agreeing = [name for name in page.distinct if name in new and name not in differing]
        if not differing:
            return self._equal_links_say(reading, agreeing)
        return self._other_links_say(reading, known, differing, agreeing)

    def _other_links_say(self, reading: Reading, known: StoredRow, differing: set[str], agreeing: list[str]) -> Says:
        page = self._clues
        if self._has_new_slug(reading, known):
            return Says.SAME
        if all(map(page.is_weak, differing)) and self._has_witness(reading, agreeing):
            return Says.SAME_IF_CELLS_ARE
        if differing <= page.constant and page.is_perishable(link_clues(reading.row.link)):
            return Says.NOTHING
        return Says.DIFFERENT if link_shape(known.link) == link_shape(reading.row.link) else Says.OTHER_FORM

    def _has_new_slug(self, reading: Reading, known: StoredRow) -> bool:
        """The number beside the slug must be an id: a year or a month is shared by other rows of the page."""
        stem, title = without_slug(reading.row.link), self._columns.title or ""
        if stem is None or stem != without_slug(known.link) or self._clues.is_perishable(link_clues(known.link)):
            return False
        are_ids = self._stems[stem] == 1 and len(self._stems) > len(self._readings) / 2
        keeps_date = self._columns.date not in self.changed(reading, known)
        return are_ids and keeps_date and _are_alike(known.cells.get(title), reading.cells.get(title))

    @cached_property
    def _stems(self) -> Counter[str | None]:
        return Counter(without_slug(reading.row.link) for reading in self._readings)

    def _has_witness(self, reading: Reading, agreeing: list[str]) -> bool:
        return any(self._is_witness(name, reading) for name in agreeing)

    def _equal_links_say(self, reading: Reading, agreeing: list[str]) -> Says:
        page = self._clues
        if page.is_perishable(link_clues(reading.row.link)):
            return Says.SAME if self._has_witness(reading, agreeing) else Says.NOTHING
        return Says.SAME_PLACE if agreeing and page.positions.issuperset(agreeing) else Says.SAME

    def _is_witness(self, name: str, reading: Reading) -> bool:
        """A part of a link that could be an id. One that repeats the row's date is not, nor a lone link's folder."""
        digits = _NOT_DIGITS.sub("", reading.clues[name])
        is_date = bool(reading.day) and len(digits) > 1 and digits in _spellings(f"{reading.day:%Y%m%d}")
        is_lone = len(self._clues.values[name]) == 1
        return name != ORIGIN and not is_date and not (is_lone and not digits)

    def _handle_says(self, reading: Reading, known: StoredRow) -> Says:
        name = self._clues.handle or ""
        old, new = (known.handles or {}).get(name), reading.clues.get(name)
        if old is None or new is None:
            return Says.NOTHING
        if old != new:
            return Says.DIFFERENT
        return Says.SAME_PLACE if name in self._clues.positions else Says.SAME


def _spellings(day: str) -> tuple[str, ...]:
    return day, day[2:], day[4:], day[:6]


def _are_alike(old: str | None, new: str | None) -> bool:
    before, after = set(tokens_of(old or "")), set(tokens_of(new or ""))
    return len(before & after) >= _SAME_TITLE * min(len(before), len(after))


def _is_marked(old: str | None, new: str | None) -> bool:
    """Whether one title is the other with a word such as "[Cancelled]" before or after it."""
    short, long = sorted((old or "", new or ""), key=len)
    mark = long.replace(short, "", 1)
    return bool(short) and short in long and not _DIGIT.search(mark) and not mark.strip().isalnum()
