"""Which columns of `known` a site's notices fill, and which they used to."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from webcrawl.filling.attributes import NAME, Holds, Known
from webcrawl.filling.ledger import File
from webcrawl.filling.notices import Notice, Part, notices_of
from webcrawl.filling.stages import AMENDMENTS, Act
from webcrawl.items import Status
from webcrawl.tracking.actions import Action
from webcrawl.tracking.site import Site
from webcrawl.tracking.unread_files import MAX_REMEMBERED
from webcrawl.tracking.yields import MANY

_SPARSE = AMENDMENTS | {Act.FAILURE}
_CHANCE = 0.002  # of so many notices in a row lacking a column, below which it is lost
_CHANCE_OF_NONE = 0.01  # and of so many lacking all values


@dataclass
class Yield:
    """A row with its pages and attachments, or a lone page: the day it was read, and the columns that it fills."""

    day: str
    has_page: bool = False
    columns: set[str] = field(default_factory=set)
    act: Act | None = None
    record: str | None = None
    has_values: bool = False  # a name with a value, or two values
    has_numbers: bool = False  # or `known` asks for none
    is_sparse: bool = False

    @property
    def is_wanting(self) -> bool:
        return not (self.is_sparse or (self.has_values and self.has_numbers))


def note_yields(sites: Iterable[Site], parts: Iterable[Part], files: Iterable[File], known: Known) -> None:
    sparse = {event.notice.page for file in files for event in file.events if event.act in _SPARSE}
    yields: defaultdict[int, list[Yield]] = defaultdict(list)
    for notice in notices_of(parts, known.attributes):
        yields[notice.page.site].append(_yield_of(notice, known, is_sparse=notice.page in sparse))
    for site in sites:
        if yields[site.id] and not site.scope:
            _note_values(site, yields[site.id], known.attributes[NAME].name)


def _yield_of(notice: Notice, known: Known, *, is_sparse: bool) -> Yield:
    """A notice that amends or calls off a sale has few values by its nature, so it counts as a name alone."""
    places = {NAME} if is_sparse else _columns_of(notice)
    numbers = {place for place, attribute in enumerate(known.attributes) if attribute.holds is Holds.NUMBER} - {NAME}
    return Yield(
        day=notice.parts[0].fetched.partition("T")[0],
        has_page=not notice.page.is_row,
        columns={known.attributes[place].name for place in places},
        act=notice.act,
        record=notice.page.record,
        has_values=len(places) > 1,
        has_numbers=not numbers or bool(numbers & places),
        is_sparse=is_sparse,
    )


def _columns_of(notice: Notice) -> set[int]:
    """A row counts only where it has no page."""
    return {place for one in notice.evidence if notice.page.is_row or not one.is_row for place in one.best}


def _note_values(site: Site, notices: list[Yield], name: str) -> None:
    """Compare the latest notices with the earlier ones. `name` is the column that names an entity."""
    judged = [notice for notice in notices if notice.has_page] or notices
    last_day = max((notice.day for notice in judged if notice.has_values), default="")
    giving = _giving_kinds(judged, last_day)
    site.memory.gives_values = any(notice.has_values for notice in judged)
    site.memory.lacks_names = _lack_names(judged, name)
    site.memory.valueless = _valueless(notices, giving, last_day)
    site.memory.dry_notices = _dry_notices(judged, giving, last_day)
    _note_lost_columns(site, judged, giving, name)


def _note_lost_columns(site: Site, notices: list[Yield], giving: set[Act | None], name: str) -> None:
    """Notices that have lost all their values have an alarm of their own."""
    lost = _lost_columns([notice for notice in notices if notice.has_values or notice.act not in giving], name)
    if new := [column for column in lost if column not in site.memory.lost_columns]:
        reason = f"its latest notices no longer fill {', '.join(new)}"
        site.alarm(Status.LAYOUT_CHANGED, reason, Action.ADD_KNOWN, once=True)
    site.memory.lost_columns = lost


def _giving_kinds(notices: list[Yield], last_day: str) -> set[Act | None]:
    """The kinds of notice of which most gave values, up to the last day on which any did."""
    lead: Counter[Act | None] = Counter()
    for notice in notices:
        if notice.day <= last_day and notice.act not in _SPARSE:
            lead[notice.act] += 1 if notice.has_values else -1
    return set(+lead)


def _valueless(notices: list[Yield], giving: set[Act | None], last_day: str) -> dict[str, bool]:
    """Where a site's notices of trade tell their kind, one that tells none is about no entity, as on a holiday."""
    counts_kindless = None in giving or not any(notice.act for notice in notices)
    missed = [notice for notice in notices if notice.is_wanting and (notice.act or counts_kindless)]
    return {notice.record: notice.day >= last_day for notice in missed[-MAX_REMEMBERED:] if notice.record}


def _dry_notices(notices: list[Yield], giving: set[Act | None], last_day: str) -> int:
    """How many have come since the last that gave values, if that is more than chance."""
    usual = [notice for notice in notices if notice.act in giving and not notice.is_sparse]
    since, hits = sum(notice.day > last_day for notice in usual), sum(notice.has_values for notice in usual)
    return since if since >= MANY and _chance(hits, len(usual) - since, since) < _CHANCE_OF_NONE else 0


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
    return since >= MANY and _chance(sum(hits), earlier, since) < _CHANCE


def _chance(hits: int, earlier: int, since: int) -> float:
    """Of no hit in `since` notices, after so many hits in the earlier ones, by Laplace's rule."""
    return (1 - (hits + 1) / (earlier + 2)) ** since
