"""What a site's notices give: any text at all, any values, and the columns that they used to fill."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from webcrawl.dom.attachments import attachments_in
from webcrawl.dom.content import content_of, title_of
from webcrawl.items import Status
from webcrawl.text.dates import find_dates
from webcrawl.tracking.actions import Action
from webcrawl.tracking.site import Site
from webcrawl.tracking.visit import Visit

_MANY = 3  # notices in a row
_MAX_BYLINE = 60  # characters
_CHANCE = 0.002  # of so many notices in a row lacking a column, below which it is lost


@dataclass
class Notice:
    """A row with its pages and attachments, or a lone page: the day it was read, and the columns that it fills."""

    day: str
    has_page: bool = False
    columns: set[str] = field(default_factory=set)


def note_text(visit: Visit) -> None:
    """Count the notices in a row that have nothing but a title and a byline."""
    page, memory = visit.page, visit.site.memory
    headings = [title_of(page) or "", *("".join(map(str, node.itertext())) for node in page.tree.iter("h1", "h2"))]
    lines = (line for line in content_of(page).splitlines() if not any(line in heading for heading in headings))
    has_text = any(len(line) > _MAX_BYLINE or not find_dates(line) for line in lines)
    memory.textless = 0 if has_text or any(one.is_own for one in attachments_in(page)) else memory.textless + 1


def note_values(site: Site, notices: Iterable[Notice], name: str) -> None:
    """Compare the latest notices with the earlier ones. `name` is the column that names an entity."""
    notices = list(notices)
    judged = [notice for notice in notices if notice.has_page] or notices
    site.memory.gives_values = any(len(notice.columns | {name}) > 2 or notice.columns > {name} for notice in judged)
    lost = _lost_columns(judged, name)
    if new := [column for column in lost if column not in site.memory.lost_columns]:
        reason = f"its latest notices no longer fill {', '.join(new)}"
        site.alarm(Status.LAYOUT_CHANGED, reason, Action.ADD_KNOWN, once=True)
    site.memory.lost_columns = lost


def report_yield(site: Site, *, fills: bool) -> None:
    """These alarms stay for as long as their cause does."""
    if site.alarms:
        return
    if site.memory.textless >= _MANY:
        reason = (
            f"its last {site.memory.textless} notices have a title and no text, as when that is a picture or a script's"
        )
        site.alarm(Status.INCOMPLETE, reason, Action.FIND_TEXT)
    elif fills and site.memory.gives_values is False:
        site.alarm(Status.INCOMPLETE, "its pages give no value for the columns of known", Action.ADD_KNOWN)


def _lost_columns(notices: list[Notice], name: str) -> list[str]:
    """A notice that only names its entity, as one that calls a sale off does, says nothing of the other columns."""
    by_day: defaultdict[str, list[Notice]] = defaultdict(list)
    for notice in notices:
        if notice.columns != {name}:
            by_day[notice.day].append(notice)
    columns = {column for notice in notices for column in notice.columns}
    return sorted(column for column in columns if _is_lost(column, [by_day[day] for day in sorted(by_day)]))


def _is_lost(column: str, days: list[list[Notice]]) -> bool:
    hits = [sum(column in notice.columns for notice in day) for day in days]
    last = max((place for place, count in enumerate(hits, 1) if count), default=0)
    earlier, since = sum(map(len, days[:last])), sum(map(len, days[last:]))
    share = (sum(hits) + 1) / (earlier + 2)
    return since >= _MANY and (1 - share) ** since < _CHANCE
