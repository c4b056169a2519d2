"""What differs between two readings of rows, and which differences are the site's doing and not an editor's."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from webcrawl.state.rows import Cells
from webcrawl.text.fingerprints import same_text
from webcrawl.tracking.clues import looks_like_token
from webcrawl.words import pattern
from webcrawl.wrappers.listing import Role

MIN_ROWS = 3
_SHARE = 2 / 3
_COUNT = re.compile(r"(\D*)(\d{1,3}(?:,?\d{3}){0,2})(\D*)")
_HEADERLESS = re.compile(r"(?:number|text)[ _]?\d*")  # the names that a column gets when the page gives it none
_RANDOM = re.compile(r"[\da-f]{16,}|(?=.*\d)(?=.*[a-z])(?=.*[A-Z])[\w+/=-]{16,}")

Changes = list[tuple[str, str]]  # old and new text


@dataclass
class Sweeps:
    """Columns that differ in most rows: `all`, and those that lost their text.

    `volatile` ones move by themselves. `data` ones moved as no counter does.
    """

    all: set[str] = field(default_factory=set)
    emptied: set[str] = field(default_factory=set)
    volatile: set[str] = field(default_factory=set)
    data: set[str] = field(default_factory=set)


def changed_cells(old: Cells, new: Cells) -> list[str]:
    """A column that only one of the two readings has is no change."""
    return [name for name, value in new.items() if name in old and not same_text(old[name], value)]


def is_sweeping(count: int, rows: int, least: int = MIN_ROWS) -> bool:
    return count >= max(least, _SHARE * rows)


def sweeping_columns(pairs: list[tuple[Cells, Cells]], roles: dict[str, Role]) -> Sweeps:
    """`pairs` are old and new readings of the known rows of a page."""
    differences: defaultdict[str, Changes] = defaultdict(list)
    for old, new in pairs:
        for name in changed_cells(old, new):
            differences[name].append((old[name] or "", new[name] or ""))
    sweeps = Sweeps()
    for name, changes in differences.items():
        if is_sweeping(len(changes), len(pairs)):
            sweeps.all.add(name)
            if not any(new for _, new in changes):
                sweeps.emptied.add(name)
        if _moves_by_itself(name, roles[name], changes, len(pairs)):
            sweeps.volatile.add(name)
        elif _is_stock(name, changes):
            sweeps.data.add(name)
    return sweeps


def _moves_by_itself(name: str, role: Role, changes: Changes, rows: int) -> bool:
    in_every_row = len(changes) == rows
    if role is Role.DATE:
        return in_every_row and _is_named(name, "clock")
    if role in (Role.TEXT, Role.CODE) and in_every_row and all(_is_token(name, new, rows) for _, new in changes):
        return True
    steps = _steps(changes)
    if role is not Role.TEXT or not steps:
        return False
    return _counts_down(name, changes, steps, rows) or _counts_views(name, steps, rows)


def _is_token(name: str, value: str, rows: int) -> bool:
    is_word = value.isascii() and " " not in value and not _is_named(name, "quantity")
    return is_word and (looks_like_token(name, value) or (rows >= MIN_ROWS and bool(_RANDOM.fullmatch(value))))


def _counts_views(name: str, steps: list[int], rows: int) -> bool:
    """Views only rise, and on an old page only in a few rows."""
    return min(steps) > 0 and len(steps) >= min(MIN_ROWS, max(rows, 2)) and not _is_named(name, "quantity")


def _counts_down(name: str, changes: Changes, steps: list[int], rows: int) -> bool:
    is_time = _is_named(name, "countdown") or all(pattern("steady", "span").fullmatch(new) for _, new in changes)
    in_step = len(set(steps)) == 1 and is_sweeping(len(steps), rows)
    return max(steps) < 0 and (is_time or (in_step and bool(_HEADERLESS.fullmatch(name))))


def _is_stock(name: str, changes: Changes) -> bool:
    steps = _steps(changes)
    return bool(steps) and (_is_named(name, "quantity") or min(steps) < 0 < max(steps) or _falls_unevenly(steps))


def _falls_unevenly(steps: list[int]) -> bool:
    return max(steps) < 0 and len(set(steps)) > 1


def _steps(changes: Changes) -> list[int]:
    """By how much a whole number moved in each cell; nothing, if anything else changed."""
    steps = []
    for old, new in changes:
        before, after = _COUNT.fullmatch(old), _COUNT.fullmatch(new)
        if not (before and after and _words_around(before) == _words_around(after)):
            return []
        steps.append(int(after[2].replace(",", "")) - int(before[2].replace(",", "")))
    return steps


def _words_around(count: re.Match[str]) -> tuple[str, str]:
    return count[1], count[3].removesuffix("s")


def _is_named(name: str, kind: str) -> bool:
    return bool(pattern("columns", kind).search(name.lower()))
