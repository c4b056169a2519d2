"""What each notice does to each entity: from its title, from the clauses about that entity, and from its values."""

from collections.abc import Iterator, Sequence

from webcrawl.filling.attributes import NAME, Attribute, Holds, key_of
from webcrawl.filling.attribution import Said
from webcrawl.filling.citing import Offers
from webcrawl.filling.identity import Name, Names, is_part, shape_of
from webcrawl.filling.merging import Evidence, Offer
from webcrawl.filling.notices import SURE, Event, Notice, described_in
from webcrawl.filling.stages import AMENDMENTS, TURNS, Act, Role, role_of
from webcrawl.filling.wording import Clause
from webcrawl.text.normalize import fold
from webcrawl.text.quantities import split_unit
from webcrawl.words import pattern

_MENTION = 4.0  # the score of a name that is known from another notice
_MAX_AMENDED = 4  # values of an entity, its name among them, in a correction that no title calls one
_AGAINST_TITLE = 2  # values that only an award gives, for a notice titled as an offer to be one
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
_OF_ALL_NAMED = AMENDMENTS | {Act.FAILURE, Act.REOFFER}  # titles that hold for any entity in the text
_OF_ALL_CITED = AMENDMENTS | {Act.FAILURE}  # and for those of an offer that it cites
_VAGUE = (None, Act.RESULT, Act.OFFER)  # titles under which a clause that names nobody is about the one entity


def events_of(notices: Sequence[Notice], attributes: Sequence[Attribute]) -> Iterator[Event]:
    """Changes that name no entity give an event with no name and no evidence."""
    telling = set(range(NAME + 1, len(attributes))) - _holding(Holds.DATE, attributes)
    outcomes = {place: attributes[place] for place in _with_role(Role.OUTCOME, attributes) & telling}
    asking = _with_role(Role.ASKING, attributes) & telling
    numbers = _holding(Holds.NUMBER, attributes)
    names = Names(_given_names(notices, telling))
    offers, unnamed = Offers(), []
    for notice in notices:
        events = described_in(notice, numbers)
        if notice.is_of_trade:
            said = Said(notice, names)
            events = _with_mentions(notice, events, said, names)
            _tell_acts(events, said, outcomes)
            _tell_offers(events, asking)
            offers.add(events)
            if _may_cite(notice, said, events, names):
                unnamed.append((notice, said, events))
                continue
        yield from events
    for notice, said, events in unnamed:
        yield from _of_cited(notice, said, offers.cited_by(notice, names), names) or events


def _act_on_all(notice: Notice, said: Said) -> Act | None:
    """That of its title, or else of a clause that names nobody."""
    return notice.act or next((clause.act for clause in said.about(None) if clause.act in TURNS), None)


def _of_cited(notice: Notice, said: Said, cited: list[Name], names: Names) -> list[Event]:
    """A notice that names no entity is about those of the offer that it cites. Its changes are, if that has one."""
    act = _act_on_all(notice, said)
    events = [Event(notice, name, [_mention(notice, name, names)], act, is_mention=True) for name in cited]
    if len(events) == 1:
        events[0].changes, events[0].passages = said.changes_of([None]), said.passages_of([None])
        return events
    if not events or act is Act.CORRECTION:
        return []
    return [*events, Event(notice, None, [], act, said.changes_of([None]), is_mention=True)]


def _may_cite(notice: Notice, said: Said, events: list[Event], names: Names) -> bool:
    return _act_on_all(notice, said) in _OF_ALL_CITED and not any(event.name in names.written for event in events)


def _holding(holds: Holds, attributes: Sequence[Attribute]) -> set[int]:
    return {place for place, attribute in enumerate(attributes) if place != NAME and attribute.holds is holds}


def _with_role(role: Role, attributes: Sequence[Attribute]) -> set[int]:
    return {place for place, attribute in enumerate(attributes) if role_of(attribute) is role}


def _given_names(notices: Sequence[Notice], telling: set[int]) -> Iterator[str]:
    """Those that come with more than a date, which any title has."""
    for one in (one for notice in notices if notice.act not in AMENDMENTS for one in notice.evidence):
        if NAME in one.best and not telling.isdisjoint(one.best):
            yield one.offer_for(NAME).text


def _with_mentions(notice: Notice, events: list[Event], said: Said, names: Names) -> list[Event]:
    subjects = _subjects(notice, said)
    mentioned = {*said.in_title, *said.in_text}
    for event in events:
        if name := _true_name(event, mentioned, subjects, is_alone=len(events) == 1):
            event.name = name
            event.evidence.append(_mention(notice, name, names))
    if notice.act in AMENDMENTS:
        events = _amended(events, [*subjects, *said.in_text] if notice.act is Act.CORRECTION else subjects, names)
    described = {event.name for event in events}
    events += (Event(notice, n, [_mention(notice, n, names)], is_mention=True) for n in subjects if n not in described)
    return [Event(notice, None, [], is_mention=True)] if _has_stray_changes(notice, events, said) else events


def _has_stray_changes(notice: Notice, events: list[Event], said: Said) -> bool:
    names_none = not any(event.name for event in events)
    return notice.act in AMENDMENTS and names_none and any(clause.changes for clause in said.about(None))


def _subjects(notice: Notice, said: Said) -> list[Name]:
    """The entities that its words are about. A plot that borders on them is only named."""
    titled = said.in_title if _has_kind(notice, said) else []
    told = (name for name in said.clauses if name and any(_tells(clause, notice) for clause in said.about(name)))
    spoken_of = filter(said.has_figures, said.in_text if notice.act is Act.CORRECTION else ())
    return list(dict.fromkeys([*titled, *told, *spoken_of])) or (
        list(said.in_text) if notice.act in _OF_ALL_NAMED else []
    )


def _has_kind(notice: Notice, said: Said) -> bool:
    """Other than an offer's."""
    return notice.act is not Act.OFFER if notice.act else any(_tells(one, notice) for one in said.about(None))


def _tells(clause: Clause, notice: Notice) -> bool:
    return bool(clause.changes) or _may_count(clause, notice)


def _true_name(event: Event, mentioned: set[Name], subjects: list[Name], *, is_alone: bool) -> Name | None:
    """A name from other notices overrules a piece of it, a longer text around it, and the lack of any."""
    if event.name is None:
        return subjects[0] if is_alone and len(subjects) == 1 else None
    if event.name in mentioned:
        return None
    alike = [name for name in mentioned if is_part(event.name, name) or is_part(name, event.name)]
    return alike[0] if len(alike) == 1 else None


def _amended(events: list[Event], subjects: list[Name], names: Names) -> list[Event]:
    """One for each entity, without what was taken for one and is none, such as the number of the notice itself."""
    shapes = set(map(shape_of, subjects))
    firsts: dict[Name | None, Event] = {}
    for event in events:
        is_new_like_them = event.name not in names.written and shape_of(event.name or ()) in shapes
        if subjects and event.name not in subjects and not is_new_like_them:
            continue
        if (first := firsts.setdefault(event.name, event)) is not event:
            first.evidence += event.evidence
    return list(firsts.values())


def _mention(notice: Notice, name: Name, names: Names) -> Evidence:
    text = names.written[name]
    return notice.page.as_evidence([Offer(NAME, "".join(name), text, _MENTION, text)], text)


def _may_count(clause: Clause, notice: Notice) -> bool:
    """An offer's terms speak of awards and failures too, so only a status counts there."""
    possible = _EXCEPTIONS.get(notice.act, frozenset()) | (set(notice.acts) & (TURNS | _OUTCOMES))
    if notice.act in TURNS and pattern("stages", "continuing").search(fold(clause.text)):
        possible |= TURNS
    return clause.act in possible and (notice.act is not Act.OFFER or (clause.is_terse and not clause.leads))


def _tell_acts(events: list[Event], said: Said, outcomes: dict[int, Attribute]) -> None:
    """`outcomes` are the columns that only an award fills."""
    counts = [sum(_sign_of_award(event.best.get(n), column) for n, column in outcomes.items()) for event in events]
    is_alone, has_awards = len(events) == 1, any(counts)
    shares_changes = is_alone or not _are_changes_named(said)
    for event, count in zip(events, counts, strict=True):
        subjects = dict.fromkeys([event.name, None] if shares_changes else [event.name])
        event.changes, event.passages = said.changes_of(subjects), said.passages_of(subjects)
        act = _told_act(event, said, count, is_alone=is_alone) or _implied_act(
            event, said, count, has_awards=has_awards
        )
        event.act = Act.OFFER if act is Act.REOFFER else act


def _sign_of_award(offer: Offer | None, column: Attribute) -> int:
    """A number under its column's very name is no misreading, so it weighs as two other values."""
    if offer is None or offer.score <= SURE:
        return 0
    label = offer.snippet.removesuffix(offer.text).strip()
    is_named = column.holds is Holds.NUMBER and key_of(split_unit(label)[0]) == key_of(column.name)
    return _AGAINST_TITLE if is_named else 1


def _tell_offers(events: list[Event], asking: set[int]) -> None:
    """Where no word tells the kind, an asking price makes an offer."""
    for event in events:
        if event.act is None and any(event.best[place].score > SURE for place in asking & event.best.keys()):
            event.act = Act.OFFER


def _are_changes_named(said: Said) -> bool:
    return any(clause.changes for name in said.clauses if name for clause in said.about(name))


def _told_act(event: Event, said: Said, outcomes: int, *, is_alone: bool) -> Act | None:
    """By the clauses about this entity. An award's values settle it, and an offer needs them."""
    clauses = said.about(event.name) if event.name else []
    if is_alone and event.notice.act in _VAGUE:
        clauses += said.about(None)
    acts = _acts_of(clauses, event.notice)
    if Act.AWARD in acts and outcomes:
        return Act.AWARD
    if event.notice.act is Act.OFFER:
        acts.discard(Act.AWARD)
    return next(filter(acts.__contains__, Act), None)


def _acts_of(clauses: list[Clause], notice: Notice) -> set[Act | None]:
    """An entity's own clauses come before a heading's."""
    counting = [clause for clause in clauses if _may_count(clause, notice)]
    return {clause.act for clause in counting if not clause.leads} or {clause.act for clause in counting}


def _implied_act(event: Event, said: Said, outcomes: int, *, has_awards: bool) -> Act | None:
    """By the title, and by how many values this entity has that only an award gives."""
    titled = event.notice.act
    if titled is Act.RESULT:
        tells_of_failure = has_awards or any(clause.act is Act.FAILURE for clause in said.about(None))
        return Act.FAILURE if tells_of_failure and not outcomes else Act.AWARD
    if outcomes >= _outcomes_needed(event.notice):
        return Act.AWARD
    return titled or _untitled_act(event, said)


def _outcomes_needed(notice: Notice) -> float:
    """For an award, whatever the title says. One value in an offer may be misread."""
    if notice.act is None or (notice.act is Act.FAILURE and Act.AWARD in notice.acts):
        return 1
    return _AGAINST_TITLE if notice.act is Act.OFFER else float("inf")


def _untitled_act(event: Event, said: Said) -> Act | None:
    if event.changes and len(event.best) <= _MAX_AMENDED:
        return Act.CORRECTION
    return Act.OFFER if any(one.act is Act.OFFER for name in said.clauses for one in said.about(name)) else None
