"""Which columns of `known` a site's notices fill, and which they used to."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from webcrawl.filling.attributes import NAME, Known
from webcrawl.filling.ledger import File
from webcrawl.filling.notices import Notice, Part, notices_of
from webcrawl.filling.stages import AMENDMENTS, Act
from webcrawl.items import Status
from webcrawl.tracking.actions import Action
from webcrawl.tracking.site import Site
from webcrawl.tracking.yields import MANY

_SPARSE = AMENDMENTS | {Act.FAILURE}
_CHANCE = 0.002  # of so many notices in a row lacking a column, below which it is lost


@dataclass
class Yield:
    """A row with its pages and attachments, or a lone page: the day it was read, and the columns that it fills."""

    day: str
    has_page: bool = False
    columns: set[str] = field(default_factory=set)
    act: Act | None = None


def note_yields(sites: Iterable[Site], parts: Iterable[Part], files: Iterable[File], known: Known) -> None:
    """A notice that amends or calls off a sale has few values by its nature, so it counts as a name alone."""
    names = [attribute.name for attribute in known.attributes]
    sparse = {event.notice.page for file in files for event in file.events if event.act in _SPARSE}
    yields: defaultdict[int, list[Yield]] = defaultdict(list)
    for notice in notices_of(parts, known.attributes):
        columns = {names[place] for place in ({NAME} if notice.page in sparse else _columns_of(notice))}
        day = notice.parts[0].fetched.partition("T")[0]
        yields[notice.page.site].append(Yield(day, not notice.page.is_row, columns, notice.act))
    for site in sites:
        if yields[site.id] and not site.scope:
            _note_values(site, yields[site.id], names[NAME])


def _columns_of(notice: Notice) -> set[int]:
    """A row counts only where it has no page."""
    return {place for one in notice.evidence if notice.page.is_row or not one.is_row for place in one.best}


def _note_values(site: Site, notices: list[Yield], name: str) -> None:
    """Compare the latest notices with the earlier ones. `name` is the column that names an entity."""
    judged = [notice for notice in notices if notice.has_page] or notices
    site.memory.gives_values = any(len(notice.columns | {name}) > 2 or notice.columns > {name} for notice in judged)
    site.memory.lacks_names = _lack_names(judged, name)
    lost = _lost_columns(judged, name)
    if new := [column for column in lost if column not in site.memory.lost_columns]:
        reason = f"its latest notices no longer fill {', '.join(new)}"
        site.alarm(Status.LAYOUT_CHANGED, reason, Action.ADD_KNOWN, once=True)
    site.memory.lost_columns = lost


def _lack_names(notices: list[Yield], name: str) -> bool:
    describing = [notice for notice in notices if notice.act and notice.columns - {name}]
    return len(describing) >= MANY and not any(name in notice.columns for notice in describing)


def _lost_columns(notices: list[Yield], name: str) -> list[str]:
    """A notice that only names its entity, as one that calls a sale off does, says nothing of the other columns."""
    by_day: defaultdict[str, list[Yield]] = defaultdict(list)
    for notice in notices:
        if notice.columns != {name}:
            by_day[notice.day].append(notice)
    columns = {column for notice in notices for column in notice.columns}
    return sorted(column for column in columns if _is_lost(column, [by_day[day] for day in sorted(by_day)]))


def _is_lost(column: str, days: list[list[Yield]]) -> bool:
    hits = [sum(column in notice.columns for notice in day) for day in days]
    last = max((place for place, count in enumerate(hits, 1) if count), default=0)
    earlier, since = sum(map(len, days[:last])), sum(map(len, days[last:]))
    share = (sum(hits) + 1) / (earlier + 2)
    return since >= MANY and (1 - share) ** since < _CHANCE
