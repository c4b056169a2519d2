"""A notice, which is a row with its page and attachments, and the entities that it describes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from webcrawl.filling.attributes import NAME, Attribute
from webcrawl.filling.corrections import Change
from webcrawl.filling.dating import Day
from webcrawl.filling.identity import Name, name_of
from webcrawl.filling.merging import Evidence, Offer
from webcrawl.filling.stages import AMENDMENTS, Act, is_sheet_of_trade
from webcrawl.filling.wording import Wording
from webcrawl.urls import host_of

SURE = 2.0  # the score of a value that may decide something


@dataclass(eq=False)
class Part:
    """One page or row as it was read. `constants` are its site's, by the place of their column."""

    key: str
    url: str
    evidence: list[Evidence]
    wording: Wording
    record: str | None = None
    is_row: bool = False
    fetched: str = ""
    place: int = 0
    constants: dict[int, str] = field(default_factory=dict)
    site: int = 0

    def as_evidence(self, offers: Sequence[Offer] = (), name: str = "") -> Evidence:
        """For what is read from its wording, and not by the model."""
        key = f"{self.key} {name}".rstrip()
        return Evidence(key, self.url, list(offers), self.record, self.is_row, self.fetched, self.place)


@dataclass(eq=False)
class Notice:
    """Its row comes first, then its page, then the attachments."""

    parts: list[Part]
    is_of_trade: bool = False

    @cached_property
    def page(self) -> Part:
        return next((part for part in self.parts if not part.is_row), self.parts[0])

    @cached_property
    def host(self) -> str:
        return host_of(self.parts[0].url)

    @cached_property
    def titled(self) -> list[Part]:
        """An attachment's title counts only if the others tell nothing: an offer may attach the form of an award."""
        main = [part for part in self.parts if part.is_row or part is self.page]
        return main if any(part.wording.acts for part in main) else self.parts

    @cached_property
    def acts(self) -> list[Act]:
        return [act for act in Act if self.is_of_trade and any(act in part.wording.acts for part in self.titled)]

    @property
    def act(self) -> Act | None:
        return self.acts[0] if self.acts else None

    @cached_property
    def day(self) -> Day | None:
        main = [part.wording.day for part in self.parts if part.is_row or part is self.page]
        days = list(filter(None, main)) or list(filter(None, (part.wording.day for part in self.parts)))
        return max(days, key=lambda day: day.score, default=None)

    @property
    def closed(self) -> Day | None:
        return next(filter(None, (part.wording.closed for part in self.parts)), None)

    @cached_property
    def changes(self) -> list[Change]:
        return [change for part in self.parts for clause in part.wording.clauses for change in clause.changes]

    @property
    def evidence(self) -> list[Evidence]:
        return [one for part in self.parts for one in part.evidence]


@dataclass(eq=False)
class Event:
    """What one notice says of one entity. With `is_mention`, only its name was found, in running text."""

    notice: Notice
    name: Name | None
    evidence: list[Evidence]
    act: Act | None = None
    changes: list[tuple[Part, Change]] = field(default_factory=list)
    is_mention: bool = False
    passages: list[str] = field(default_factory=list)  # what an amendment says of it, by sentence or row

    @cached_property
    def best(self) -> dict[int, Offer]:
        offers = (offer for one in self.evidence for offer in one.offers if offer.score > 0)
        return {offer.attribute: offer for offer in sorted(offers, key=lambda offer: offer.score)}


def notices_of(parts: Iterable[Part], attributes: Sequence[Attribute]) -> list[Notice]:
    """On a site of trade, a title that tells a kind is enough."""
    by_record: defaultdict[object, list[Part]] = defaultdict(list)
    for part in parts:
        by_record[part.record or part].append(part)
    notices = [Notice(sorted(own, key=lambda part: (not part.is_row, part.place))) for own in by_record.values()]
    hosts = {notice.host for notice in notices if any(part.wording.is_of_trade for part in notice.parts)}
    for notice in notices if is_sheet_of_trade(attributes) else ():
        notice.is_of_trade = notice.host in hosts and any(map(_may_be_notice, notice.parts))
    return notices


def _may_be_notice(part: Part) -> bool:
    return part.wording.is_of_trade or bool(part.wording.acts)


def described_in(notice: Notice, numbers: set[int]) -> list[Event]:
    """An event for each entity that the model has found. The other parts tell what those have in common.

    `numbers` are the columns that hold numbers.
    """
    telling = _telling(notice, numbers)
    events = _by_entity(notice, [one for part in telling for one in part.evidence], numbers)
    for other in (one for part in notice.parts if part not in telling for one in part.evidence):
        for event in events:
            event.evidence.append(other if len(events) == 1 else _in_common(other, event, numbers))
    return events


def _telling(notice: Notice, numbers: set[int]) -> list[Part]:
    """The parts that list the entities, as against a row, or a page that only points to its attachment."""

    def worth(part: Part) -> tuple[bool, ...]:
        found = {place for one in part.evidence for place in one.best}
        return bool(found), not part.is_row, NAME in found, NAME in found and not found.isdisjoint(numbers)

    most = max(map(worth, notice.parts))
    return [part for part in notice.parts if worth(part) == most]


def _by_entity(notice: Notice, evidence: list[Evidence], numbers: set[int]) -> list[Event]:
    events: list[Event] = []
    latest: dict[Name | None, Event] = {}
    for one in evidence:
        name = _name_in(one)
        if name is None or name not in latest or not _is_more_of(latest[name], one, numbers):
            events.append(Event(notice, name, []))
            latest[name] = events[-1]
        latest[name].evidence.append(one)
    return events


def _name_in(one: Evidence) -> Name | None:
    return name_of(one.offer_for(NAME).text) if NAME in one.best else None


def _is_more_of(event: Event, one: Evidence, numbers: set[int]) -> bool:
    """Namesakes on one page whose numbers differ are two entities, except as the old and the new of a correction."""
    earlier = event.evidence[-1]
    if event.notice.act in AMENDMENTS or earlier.url != one.url:
        return True
    shared = one.best.keys() & earlier.best.keys() & numbers
    return all(one.offer_for(place).agrees_with(earlier.offer_for(place)) for place in shared)


def _in_common(other: Evidence, event: Event, numbers: set[int]) -> Evidence:
    """It tells, of the entities that it does not name, nothing but texts and dates."""
    if event.name and _name_in(other) == event.name:
        return other
    common = [offer for offer in other.offers if offer.attribute not in (NAME, *numbers)]
    return replace(other, key=f"{other.key} {event.evidence[0].key}", offers=common)
