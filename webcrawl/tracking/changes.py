"""What differs between two readings of rows, and which differences are the site's doing and not an editor's."""

import re
from collections import defaultdict
from dataclasses import dataclass

from webcrawl.state.rows import Cells
from webcrawl.text.fingerprints import same_text

_MIN_ROWS = 3
_SHARE = 2 / 3
_COUNT = re.compile(r"(\D*)\d{1,3}(?:,?\d{3}){0,2}(\D*)")


@dataclass(frozen=True)
class Sweeps:
    """Columns that differ in most rows: `all`, those in which a whole number moved, and those that lost their text."""

    all: set[str]
    counted: set[str]
    emptied: set[str]


def changed_cells(old: Cells, new: Cells) -> list[str]:
    """A column that only one of the two readings has is no change."""
    return [name for name, value in new.items() if name in old and not same_text(old[name], value)]


def is_sweeping(count: int, rows: int) -> bool:
    return count >= max(_MIN_ROWS, _SHARE * rows)


def sweeping_columns(pairs: list[tuple[Cells, Cells]], unchanged: int) -> Sweeps:
    """`pairs` are old and new readings of the known rows of a page, of which `unchanged` more are as they were."""
    differences: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
    for old, new in pairs:
        for name in changed_cells(old, new):
            differences[name].append((old[name] or "", new[name] or ""))
    swept = {name: cells for name, cells in differences.items() if is_sweeping(len(cells), len(pairs) + unchanged)}
    return Sweeps(
        set(swept),
        {name for name, cells in swept.items() if all(_only_count_differs(*pair) for pair in cells)},
        {name for name, cells in swept.items() if not any(new for _, new in cells)},
    )


def _only_count_differs(old: str, new: str) -> bool:
    before, after = _COUNT.fullmatch(old), _COUNT.fullmatch(new)
    return bool(before and after and before.groups() == after.groups())
