"""From pages to events: what each notice, which is a row with its page and attachments, does to each entity."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby

from webcrawl.filling.attributes import NAME, Attribute, Holds
from webcrawl.filling.corrections import Change
from webcrawl.filling.dating import Day
from webcrawl.filling.identity import Name, Names, is_part, name_of, shape_of
from webcrawl.filling.merging import Evidence, Offer
from webcrawl.filling.stages import AMENDMENTS, TURNS, Act, Role, role_of
from webcrawl.filling.wording import Clause, Wording
from webcrawl.text.quantities import find_quantities
from webcrawl.urls import host_of

SURE = 2.0  # the score of a value that may decide something

_MENTION = 4.0  # the score of a name that is known from another notice
_OUTCOMES = frozenset({Act.AWARD, Act.FAILURE})
_ENDS = _OUTCOMES | {Act.CANCELLATION, Act.SUSPENSION}
# By the kind of its title, what else a notice may do to one of its entities.
_EXCEPTIONS: dict[Act | None, frozenset[Act]] = {
    None: _ENDS | AMENDMENTS | {Act.REOFFER},
    Act.OFFER: _ENDS,
    Act.CORRECTION: TURNS | {Act.REOFFER},
    Act.RESULT: _ENDS,
    Act.AWARD: _ENDS,
    Act.FAILURE: frozenset({Act.AWARD}),
}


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


@dataclass(eq=False)
class Notice:
    """Its row comes first, then its page, then the attachments."""

    parts: list[Part]

    @cached_property
    def page(self) -> Part:
        return next((part for part in self.parts if not part.is_row), self.parts[0])

    @cached_property
    def host(self) -> str:
        return host_of(self.parts[0].url)

    @cached_property
    def is_of_trade(self) -> bool:
        return any(part.wording.is_of_trade for part in self.parts)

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

    @cached_property
    def best(self) -> dict[int, Offer]:
        offers = (offer for one in self.evidence for offer in one.offers if offer.score > 0)
        return {offer.attribute: offer for offer in sorted(offers, key=lambda offer: offer.score)}


@dataclass
class _Said:
    """A notice's clauses, by the entity that they are about. Those under None name no entity."""

    clauses: defaultdict[Name | None, list[tuple[Part, Clause]]] = field(default_factory=lambda: defaultdict(list))
    in_title: list[Name] = field(default_factory=list)
    in_text: dict[Name, None] = field(default_factory=dict)

    def add(self, names: Sequence[Name], part: Part, clause: Clause) -> None:
        for turn, name in enumerate(names or [None]):
            own = clause._replace(changes=[_share(change, turn, len(names)) for change in clause.changes])
            self.clauses[name].append((part, own))


def notices_of(parts: Iterable[Part]) -> list[Notice]:
    by_record: defaultdict[object, list[Part]] = defaultdict(list)
    for part in parts:
        by_record[part.record or part].append(part)
    return [Notice(sorted(own, key=lambda part: (not part.is_row, part.place))) for own in by_record.values()]


def events_of(notices: Sequence[Notice], attributes: Sequence[Attribute]) -> Iterator[Event]:
    """A change that names no entity gives an event without a name."""
    describing = (one for notice in notices if notice.act not in AMENDMENTS for one in notice.evidence)
    names = Names(_written_name(one) for one in describing if NAME in one.best and _describes(one, attributes))
    outcomes = {place for place, attribute in enumerate(attributes) if role_of(attribute) is Role.OUTCOME}
    outcomes -= {place for place in outcomes if attributes[place].holds is Holds.DATE} | {NAME}
    for notice in notices:
        events = _described(notice, attributes)
        if notice.is_of_trade:
            said = _said_in(notice, names)
            events = _with_mentions(notice, events, said, names)
            _tell_acts(events, said, outcomes)
        yield from events


def _written_name(one: Evidence) -> str:
    return one.offer_for(NAME).text


def _describes(one: Evidence, attributes: Sequence[Attribute]) -> bool:
    """Whether it has more than a name and a date, which any title has."""
    return any(place != NAME and attributes[place].holds is not Holds.DATE for place in one.best)


def _has_numbers(one: Evidence, attributes: Sequence[Attribute]) -> bool:
    return any(attributes[place].holds is Holds.NUMBER for place in one.best)


def _described(notice: Notice, attributes: Sequence[Attribute]) -> list[Event]:
    """An event for each entity that the model has found. The other parts tell what those have in common."""
    own = _telling(notice, attributes)
    events: list[Event] = []
    by_name: defaultdict[Name | None, list[Event]] = defaultdict(list)
    for one in own:
        name = name_of(_written_name(one)) if NAME in one.best else None
        if not (name and by_name[name] and _is_more_of(by_name[name][-1], one, attributes)):
            events.append(Event(notice, name, []))
            by_name[name].append(events[-1])
        by_name[name][-1].evidence.append(one)
    taken = set(own)
    for other in (one for one in notice.evidence if one not in taken):
        for event in events:
            event.evidence.append(other if len(events) == 1 else _in_common(other, event, attributes))
    return events


def _telling(notice: Notice, attributes: Sequence[Attribute]) -> list[Evidence]:
    """The evidence of the parts that list the entities, as against a row, or a page that points to its attachment."""
    pages = [part for part in notice.parts if part.evidence and not part.is_row]
    named = [part for part in pages if any(NAME in one.best for one in part.evidence)]
    with_numbers = [part for part in named if any(_has_numbers(one, attributes) for one in part.evidence)]
    return [one for part in with_numbers or named or pages or notice.parts for one in part.evidence]


def _is_more_of(event: Event, one: Evidence, attributes: Sequence[Attribute]) -> bool:
    """Namesakes on one page whose numbers differ are two entities, except as the old and the new of a correction."""
    if event.notice.act in AMENDMENTS or event.evidence[-1].url != one.url:
        return True
    earlier = event.evidence[-1]
    shared = (place for place in one.best.keys() & earlier.best.keys() if attributes[place].holds is Holds.NUMBER)
    return all(one.offer_for(place).agrees_with(earlier.offer_for(place)) for place in shared)


def _in_common(other: Evidence, event: Event, attributes: Sequence[Attribute]) -> Evidence:
    """It tells, of the entities that it does not name, nothing but texts and dates."""
    if NAME in other.best and name_of(_written_name(other)) == event.name:
        return other
    common = [o for o in other.offers if o.attribute != NAME and attributes[o.attribute].holds is not Holds.NUMBER]
    return replace(other, key=f"{other.key} {event.evidence[0].key}", offers=common)


def _said_in(notice: Notice, names: Names) -> _Said:
    said = _Said(in_title=[name for part in notice.titled for name in names.in_text(part.wording.title)])
    for part in notice.parts:
        subjects: list[Name] = []
        lead: Clause | None = None
        for _, line in groupby(part.wording.clauses, lambda clause: clause.line):
            clauses = list(line)
            if subjects and not (clauses[0].row or clauses[0].is_terse or any(one.changes for one in clauses)):
                subjects = []  # a paragraph of terms is not about the last entity
            about = _in_cells(clauses, subjects, names) if clauses[0].row else _in_prose(clauses, subjects, names)
            for clause, named, subjects in about:  # the last subjects go on to the next line
                said.in_text |= dict.fromkeys(named)
                if clause.leads and clause.act and not named and not (subjects and clause.is_terse is False):
                    lead, subjects = clause, []
                if lead and named:
                    said.add(named, part, lead._replace(changes=()))
                if clause.act or clause.changes:
                    said.add(subjects, part, clause)
    return said


_About = Iterator[tuple[Clause, list[Name], list[Name]]]  # each clause, the names in it, and those that it is about


def _in_prose(clauses: list[Clause], subjects: list[Name], names: Names) -> _About:
    """Names add up until something is said of them, as in "G01, G02 and G03 are withdrawn"."""
    is_open, last = False, ""
    for clause in clauses:
        is_listed = last.endswith(",") and is_open and clause.text[:1].isdigit()
        if named := names.in_text(f"#{clause.text}" if is_listed else clause.text):
            subjects = list(dict.fromkeys(subjects + named)) if is_open else named
        is_open = bool(named) and not (clause.act or clause.changes or clause.text.endswith(("。", ".")))
        last = clause.text
        yield clause, named, subjects


def _in_cells(cells: list[Clause], subjects: list[Name], names: Names) -> _About:
    """A cell is about the name in its row; or else in the last row with names, where several each have a column."""
    by_column: dict[int, list[Name]] = {}
    headers = {cell.column: cell.text for cell in cells if cell.row == 1}
    for _, cells_of_row in groupby(cells, lambda cell: cell.row):
        row = list(cells_of_row)
        for_names = {cell.column for cell in row if _is_for_names(headers.get(cell.column, ""), row[0].text)}
        in_cells = {cell.column: names.in_text(cell.text, is_name_cell=cell.column in for_names) for cell in row}
        if found := {column: named for column, named in in_cells.items() if named}:
            by_column, subjects = found, next(iter(found.values()))
        is_sideways = not found and len({tuple(named) for named in by_column.values()}) > 1
        for cell in row:
            yield cell, found.get(cell.column, []), by_column.get(cell.column, []) if is_sideways else subjects


def _is_for_names(*labels: str) -> bool:
    return any(name_of(f"{label} 1") == ("1",) for label in labels if label)


def _share(change: Change, turn: int, count: int) -> Change:
    """Of as many new values as there are entities, each has its own."""
    old, new = (
        [text[one.start : one.end] for one in find_quantities(text)] if count > 1 else [] for text in change[1:3]
    )
    if len(new) != count or count <= 1:
        return change
    return change._replace(old=old[turn] if len(old) == count else "", new=new[turn])


def _with_mentions(notice: Notice, events: list[Event], said: _Said, names: Names) -> list[Event]:
    """A name that is known from other notices overrules a piece of it, and a longer text around it."""
    mentioned = [*said.in_title, *said.in_text]
    for event in (event for event in events if event.name not in said.in_text and event.name not in said.in_title):
        alike = {name for name in mentioned if event.name and (is_part(event.name, name) or is_part(name, event.name))}
        if len(alike) == 1:
            event.name = alike.pop()
            event.evidence.append(_mention(notice, event.name, names))
    subjects = _subjects(notice, said)
    if subjects and (notice.act in AMENDMENTS or len(events) == 1):
        events = _of_subjects(events, subjects, names)
    events = _one_for_each(events) if notice.act in AMENDMENTS else events
    described = {event.name for event in events}
    events += (Event(notice, n, [_mention(notice, n, names)], is_mention=True) for n in subjects if n not in described)
    has_lost_changes = not any(event.name for event in events) and any(c.changes for _, c in said.clauses[None])
    return [Event(notice, None, [], is_mention=True)] if has_lost_changes and notice.act in AMENDMENTS else events


def _one_for_each(events: list[Event]) -> list[Event]:
    firsts: dict[Name | None, Event] = {}
    for event in events:
        if (first := firsts.setdefault(event.name, event)) is not event:
            first.evidence += event.evidence
    return list(firsts.values())


def _subjects(notice: Notice, said: _Said) -> list[Name]:
    """The entities that its words are about. A plot that borders on them is only named."""
    is_offer = notice.act is Act.OFFER
    told = [n for n, own in said.clauses.items() if n and any(_may_count(c, notice) or c.changes for _, c in own)]
    subjects = list(dict.fromkeys([*(said.in_title if notice.act and not is_offer else ()), *told]))
    return subjects or (list(said.in_text) if notice.act in {*AMENDMENTS, Act.FAILURE, Act.REOFFER} else [])


def _of_subjects(events: list[Event], subjects: list[Name], names: Names) -> list[Event]:
    """Without what was taken for an entity and is none, such as the number of the notice itself."""
    shapes = set(map(shape_of, subjects))
    kept = []
    for event in events:
        is_amendment = event.notice.act in AMENDMENTS
        is_like_them = event.name is not None and shape_of(event.name) in shapes
        if event.name in subjects or (is_like_them and not (is_amendment and event.name in names.written)):
            kept.append(event)
        elif len(subjects) == len(events) == 1 and (is_amendment or event.name is None):
            event.name = subjects[0]
            event.evidence.append(_mention(event.notice, subjects[0], names))
            kept.append(event)
        elif not is_amendment and event.name:
            kept.append(event)
    return kept


def _mention(notice: Notice, name: Name, names: Names) -> Evidence:
    page, text = notice.page, names.written[name]
    offer = Offer(NAME, "".join(name), text, _MENTION, text)
    return Evidence(f"{page.key} {text}", page.url, [offer], page.record, page.is_row, page.fetched, page.place)


def _may_count(clause: Clause, notice: Notice) -> bool:
    """An offer's terms speak of awards and failures too, so only a status counts there."""
    possible = _EXCEPTIONS.get(notice.act, frozenset()) | (set(notice.acts) & (TURNS | _OUTCOMES))
    return clause.act in possible and (notice.act is not Act.OFFER or (clause.is_terse and not clause.leads))


def _tell_acts(events: list[Event], said: _Said, outcomes: set[int]) -> None:
    counts = [sum(n in event.best and event.best[n].score > SURE for n in outcomes) for event in events]
    are_changes_named = any(clause.changes for name, own in said.clauses.items() if name for _, clause in own)
    for event, count in zip(events, counts, strict=True):
        own = said.clauses[event.name] if event.name else []
        general = said.clauses[None] if len(events) == 1 or not are_changes_named else []
        event.changes = [(part, change) for part, clause in (*own, *general) for change in clause.changes]
        told = own + said.clauses[None] * (len(events) == 1 and event.notice.act in (None, Act.RESULT, Act.OFFER))
        act = _told_act(event, [clause for _, clause in told], count)
        event.act = act or _implied_act(event, said, count, are_others_awarded=any(counts))
        event.act = Act.OFFER if event.act is Act.REOFFER else event.act


def _told_act(event: Event, clauses: list[Clause], outcomes: int) -> Act | None:
    """By the clauses about this entity. Its own come before a heading's, and an award's values before a failure."""
    counting = [clause for clause in clauses if _may_count(clause, event.notice)]
    acts = {clause.act for clause in counting if not clause.leads} or {clause.act for clause in counting}
    if Act.AWARD in acts and outcomes:
        return Act.AWARD
    if event.notice.act is Act.OFFER:
        acts.discard(Act.AWARD)
    return next((act for act in Act if act in acts), None)


def _implied_act(event: Event, said: _Said, outcomes: int, *, are_others_awarded: bool) -> Act | None:
    """By the title, and by how many values this entity has that only an award gives."""
    titled = event.notice.act
    general = {clause.act for _, clause in said.clauses[None]}
    if titled is Act.RESULT:
        has_failed = not outcomes and (are_others_awarded or Act.FAILURE in general)
        return Act.FAILURE if has_failed else Act.AWARD
    if titled is Act.OFFER and outcomes > 1:
        return Act.AWARD
    if titled is Act.FAILURE and Act.AWARD in event.notice.acts and outcomes:
        return Act.AWARD
    if titled or outcomes:
        return titled or Act.AWARD
    anywhere = {clause.act for own in said.clauses.values() for _, clause in own}
    return Act.OFFER if Act.OFFER in anywhere else Act.CORRECTION if event.changes and event.is_mention else None
