"""What differs between two readings of rows, and which differences are the site's doing and not an editor's."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from webcrawl.state.rows import Cells
from webcrawl.text.durations import seconds_in
from webcrawl.text.fingerprints import same_text
from webcrawl.tracking.clues import looks_like_token
from webcrawl.words import pattern
from webcrawl.wrappers.listing import Role

MIN_ROWS = 3
_SHARE = 2 / 3
_COUNT = re.compile(r"(\D*)(\d{1,3}(?:,?\d{3}){0,2})(\D*)")
_WHOLE = re.compile(r"-?\d{1,13}")
_HEADERLESS = re.compile(r"(?:number|text)[ _]?\d*")  # the names that a column gets when the page gives it none
_RANDOM = re.compile(r"[\da-f]{16,}|(?=.*\d)(?=.*[a-z])(?=.*[A-Z])[\w+/=-]{16,}")

_TICKS = (60, 1, 0.001)  # seconds in the units in which a bare number may count down; a stock may fall by 1 or 24
_LEAST_TICKS = 60
_DRIFT = 0.1  # of the time between two runs, as a page is not read at its run's start


class Reread(NamedTuple):
    """Two readings of a row, and the seconds between them: 0 if unknown."""

    old: Cells
    new: Cells
    elapsed: float


class Change(NamedTuple):
    old: str
    new: str
    elapsed: float


Changes = list[Change]


@dataclass
class Sweeps:
    """Columns that differ in most rows: `all`, and those that lost their text.

    `volatile` ones move by themselves. `data` ones moved as no counter does. `rejoined` ones have taken in
    the text of a column that is gone, so the old reading was cut in pieces.
    """

    all: set[str] = field(default_factory=set)
    emptied: set[str] = field(default_factory=set)
    volatile: set[str] = field(default_factory=set)
    data: set[str] = field(default_factory=set)
    rejoined: set[str] = field(default_factory=set)


def changed_cells(old: Cells, new: Cells) -> list[str]:
    """A column that only one of the two readings has is no change."""
    return [name for name, value in new.items() if name in old and not same_text(old[name], value)]


def is_sweeping(count: int, rows: int, least: int = MIN_ROWS) -> bool:
    return count >= max(least, _SHARE * rows)


def sweeping_columns(rows: list[Reread], roles: dict[str, Role]) -> Sweeps:
    """`rows` are the known rows of a page."""
    sweeps = Sweeps()
    for name, changes in _changes_by_column(rows).items():
        if is_sweeping(len(changes), len(rows)):
            sweeps.all.add(name)
            if not any(change.new for change in changes):
                sweeps.emptied.add(name)
        if any(_is_rejoined(name, row) for row in rows):
            sweeps.rejoined.add(name)
        if _moves_by_itself(name, roles[name], changes, len(rows)):
            sweeps.volatile.add(name)
        elif _is_stock(name, changes):
            sweeps.data.add(name)
    return sweeps


def _changes_by_column(rows: list[Reread]) -> dict[str, Changes]:
    changes: defaultdict[str, Changes] = defaultdict(list)
    for old, new, elapsed in rows:
        for name in changed_cells(old, new):
            changes[name].append(Change(old[name] or "", new[name] or "", elapsed))
    return changes


def _is_rejoined(name: str, row: Reread) -> bool:
    """The cell is made of its old text and of other old cells, and some old cell is in it no more: a decoy."""
    pieces = [text for column, text in row.old.items() if text and (column == name or not row.new.get(column))]
    rest, used = row.new.get(name) or "", 0
    for piece in sorted(pieces, key=len, reverse=True):
        used += piece in rest
        rest = rest.replace(piece, "", 1)
    return 1 < used < len(pieces) and not rest.strip()


def _moves_by_itself(name: str, role: Role, changes: Changes, rows: int) -> bool:
    if role is Role.DATE and len(changes) == rows and _is_named(name, "clock"):
        return True
    if role not in (Role.TITLE, Role.PRICE) and _is_countdown(name, changes, rows):
        return True
    if role in (Role.TEXT, Role.CODE) and sum(_is_token(name, change.new, rows) for change in changes) == rows:
        return True
    return role is Role.TEXT and _is_counter(name, _steps(changes), rows)


def _is_counter(name: str, steps: list[int], rows: int) -> bool:
    if not steps:
        return False
    is_audience = bool(pattern("steady", "audience").search(name.lower()))
    return is_audience or _counts_days(name, steps, rows) or _counts_views(name, steps, rows)


def _is_countdown(name: str, changes: Changes, rows: int) -> bool:
    """A few of its rows may have run out, or have been given more time."""
    is_named = _is_named(name, "countdown") or bool(pattern("steady", "timer").search(name.lower()))
    ticks = sum(_has_ticked(change, is_named=is_named) for change in changes)
    return is_sweeping(ticks, len(changes), least=1 if is_named else min(MIN_ROWS, rows))


def _has_ticked(change: Change, *, is_named: bool) -> bool:
    before, after = seconds_in(change.old), seconds_in(change.new)
    if before is not None and after is not None:
        is_time_of_day = not any(map(str.isalpha, change.old))
        return after < before and (is_named or not is_time_of_day or _is_about(before - after, change.elapsed))
    if not (_WHOLE.fullmatch(change.old) and _WHOLE.fullmatch(change.new)):
        return False
    fall = int(change.old) - int(change.new)
    return fall > 0 and (is_named or _falls_with_clock(fall, change.elapsed))


def _falls_with_clock(fall: int, elapsed: float) -> bool:
    return fall >= _LEAST_TICKS and any(_is_about(fall * tick, elapsed) for tick in _TICKS)


def _is_about(seconds: float, elapsed: float) -> bool:
    return abs(seconds - elapsed) <= _DRIFT * elapsed


def _is_token(name: str, value: str, rows: int) -> bool:
    is_word = value.isascii() and " " not in value and not _is_named(name, "quantity")
    return is_word and (looks_like_token(name, value) or (rows >= MIN_ROWS and bool(_RANDOM.fullmatch(value))))


def _counts_views(name: str, steps: list[int], rows: int) -> bool:
    """Views only rise, and on an old page only in a few rows."""
    return min(steps) > 0 and len(steps) >= min(MIN_ROWS, max(rows, 2)) and not _is_named(name, "quantity")


def _counts_days(name: str, steps: list[int], rows: int) -> bool:
    in_step = len(set(steps)) == 1 and is_sweeping(len(steps), rows)
    return max(steps) < 0 and (_is_named(name, "countdown") or (in_step and bool(_HEADERLESS.fullmatch(name))))


def _is_stock(name: str, changes: Changes) -> bool:
    steps = _steps(changes)
    return bool(steps) and (_is_named(name, "quantity") or min(steps) < 0 < max(steps) or _falls_unevenly(steps))


def _falls_unevenly(steps: list[int]) -> bool:
    return max(steps) < 0 and len(set(steps)) > 1


def _steps(changes: Changes) -> list[int]:
    """By how much a whole number moved in each cell; nothing, if anything else changed."""
    steps = []
    for old, new, _ in changes:
        before, after = _COUNT.fullmatch(old), _COUNT.fullmatch(new)
        if not (before and after and _words_around(before) == _words_around(after)):
            return []
        steps.append(int(after[2].replace(",", "")) - int(before[2].replace(",", "")))
    return steps


def _words_around(count: re.Match[str]) -> tuple[str, str]:
    return count[1], count[3].removesuffix("s")


def _is_named(name: str, kind: str) -> bool:
    return bool(pattern("columns", kind).search(name.lower()))
