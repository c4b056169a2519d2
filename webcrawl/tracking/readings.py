"""A row as tonight's page shows it, in the terms in which it is compared with the known ones."""

from dataclasses import dataclass, field
from datetime import date

from webcrawl.dom.conventions import date_on
from webcrawl.items import digest
from webcrawl.state.rows import Cells, StoredRow
from webcrawl.text.epochs import epoch_day
from webcrawl.tracking.clues import Clues, link_clues
from webcrawl.tracking.visit import Visit
from webcrawl.urls import without_tokens
from webcrawl.wrappers.listing import Listing, Role, Row


@dataclass(eq=False, slots=True)
class Reading:
    """`name` and `label` are as in schema.sql. `candidates` are the known rows that it may be."""

    row: Row
    name: str
    label: str
    cells: Cells
    clues: Clues
    fingerprint: str
    day: date | None
    candidates: list[StoredRow] = field(default_factory=list)


def clues_of(known: StoredRow) -> Clues:
    return link_clues(known.link) | (known.handles or {})


class Columns:
    """The columns of a page that say something of their rows, and those among them that have a part in naming one."""

    def __init__(self, listing: Listing, key: str | None) -> None:
        self.key = key
        self.roles: dict[str, Role] = {
            c.name: c.role for c in listing.columns if c.role not in (Role.ORDINAL, Role.COUNTER)
        }
        self.title = next(iter(self._with_role(Role.TITLE)), key)
        self.dates = self._with_role(Role.DATE)
        self.date = self.dates[0] if self.dates else None
        self.code = key if self.roles.get(key or "") is Role.CODE else None
        self.addresses = {name for name in self.roles if name != self.title and _holds_links(name, listing.rows)}

    def _with_role(self, role: Role) -> list[str]:
        return [name for name in self.roles if self.roles[name] is role]

    def _cell_or_undated(self, column: str | None, cells: Cells) -> str | list[str]:
        return cells.get(column or "") or [value for name, value in cells.items() if value and name not in self.dates]

    def read(self, row: Row, visit: Visit) -> Reading:
        cells = {name: row.fields[name] for name in self.roles}
        name = without_tokens(row.link) if row.link else self._cell_or_undated(self.key, cells)
        label = self._cell_or_undated(self.title, cells)
        day = _day_of(cells.get(self.date or ""), row, visit)
        clues = link_clues(row.link) | row.handles
        return Reading(
            row, visit.site.digest(name), digest(label), cells, clues, digest(*filter(None, cells.values())), day
        )


def _day_of(when: str | None, row: Row, visit: Visit) -> date | None:
    if not when:
        return None
    span = date_on(visit.page, when)
    return epoch_day(when, row.text) or (span.day if span and not span.ambiguous else None)


def _holds_links(name: str, rows: list[Row]) -> bool:
    """As a key of a JSON record may."""
    cells = ((row.link, (row.fields[name] or "").lstrip(".")) for row in rows)
    return all(link.endswith(cell) and ("/" in cell or "?" in cell) if link else not cell for link, cell in cells) and (
        any(row.link for row in rows)
    )
