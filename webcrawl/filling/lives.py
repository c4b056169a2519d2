"""An entity's life: its events in order, the values that stand after each, and its stage."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from webcrawl.filling.amending import Amender
from webcrawl.filling.attributes import ISO_DAY, NAME, Attribute, Holds
from webcrawl.filling.dating import Day, is_published
from webcrawl.filling.doubting import is_questioned
from webcrawl.filling.grouping import day_of
from webcrawl.filling.identity import name_of
from webcrawl.filling.merging import Offer, Offered, Step, shown
from webcrawl.filling.notices import SURE, Event
from webcrawl.filling.stages import AMENDMENTS, STAGE_AFTER, Act, Role, Stage, role_of

_DOUBT = 0.3  # the score of a notice's own day as the day of its award
_QUESTIONED = 1.5  # the most for a value that an amendment may have changed, so that any sure one outweighs it
_NEVER_AMENDED = (Role.ANNOUNCED, Role.STATUS)
# By the stage that an entity is in, the order of the notices of one day.
_USUAL = (Act.OFFER, None, Act.CORRECTION, Act.SUSPENSION, Act.RESUMPTION, Act.FAILURE, Act.CANCELLATION, Act.AWARD)
_ORDERS: dict[Stage | None, tuple[Act | None, ...]] = {
    Stage.OFFERED: (None, Act.CORRECTION, *_USUAL[3:-1], Act.OFFER, Act.AWARD),
    Stage.SUSPENDED: (None, Act.RESUMPTION, *_USUAL[2:4], *_USUAL[5:-1], Act.OFFER, Act.AWARD),
}
# By whether it is a number, the notices that may give a value anew. A resumption may only reword a text.
_RESTATING = {True: (Act.CORRECTION, Act.RESUMPTION), False: (Act.CORRECTION,)}


class Life:
    """`standing` has, for each attribute, the offers among which its value is to be chosen."""

    def __init__(
        self, events: Sequence[Event], attributes: Sequence[Attribute], amender: Amender, *, is_prompt: bool = False
    ) -> None:
        """With `is_prompt`, results are known to come out on the day of the sale."""
        self._attributes, self._amender, self._is_prompt = attributes, amender, is_prompt
        self._roles = [None, *map(role_of, attributes[1:])]
        self._past: list[Offer] = []
        self.standing: defaultdict[int, list[Offered]] = defaultdict(list)
        self.stage: Stage | None = None
        self.offer: Event | None = None  # the latest
        self.history: list[Step] = []
        for _, of_day in groupby(sorted(events, key=day_of), day_of):
            waiting = list(of_day)
            while waiting:
                waiting.remove(event := min(waiting, key=self._turn))
                self._take(event)

    @property
    def present(self) -> dict[int, Offer]:
        """Each attribute's best offer."""
        best = {place: _best(offered) for place, offered in self.standing.items()}
        return {place: offer for place, offer in best.items() if offer}

    def _turn(self, event: Event) -> tuple[object, ...]:
        """By the time, by what can follow this stage, by whose old values are the present ones, and by the URL."""
        day = event.notice.day
        fitting = (self._amender.offer_of(change, self.present, needs_old=True) for _, change in event.changes)
        numbers = [int(digits) for digits in re.findall(r"\d{1,18}", event.notice.page.url)]
        order = _ORDERS.get(self.stage, _USUAL)
        return day.iso if day else "", order.index(event.act), not all(fitting), numbers

    def _take(self, event: Event) -> None:
        before, offered = self.present, self._offered_by(event)
        self._past += before.values()
        is_new_offer = event.act is Act.OFFER and not self._is_copy(event)
        if is_new_offer:
            self.offer = event
            self._forget(Role.OUTCOME)
        for place, own in offered.items():
            self.standing[place] = self._merged(event, place, own, is_new_offer=is_new_offer)
        if event.act in AMENDMENTS or is_new_offer:
            self._amend(event, before)
        if event.act in AMENDMENTS:
            self._doubt(event, before)
        if event.act in (Act.FAILURE, Act.CANCELLATION):
            self._forget(Role.OUTCOME)
        if event.act:
            self._record(event, before, is_copy=event.act is Act.OFFER and not is_new_offer)

    def _record(self, event: Event, before: dict[int, Offer], *, is_copy: bool) -> None:
        assert event.act
        if not is_copy:
            self.stage = STAGE_AFTER.get(event.act, self.stage or Stage.OFFERED)
        day, changes = event.notice.day, self._differences(before, self.present)
        self.history.append(Step(day and day.iso[:ISO_DAY], event.act.value, event.notice.page.url, changes))

    def _is_copy(self, event: Event) -> bool:
        """Whether another site repeats an offer that is still open."""
        is_open = self.stage in (Stage.OFFERED, Stage.SUSPENDED)
        return is_open and self.offer is not None and self.offer.notice.host != event.notice.host

    def _forget(self, role: Role) -> None:
        for place in (place for place, own in enumerate(self._roles) if own is role):
            self.standing.pop(place, None)

    def _offered_by(self, event: Event) -> dict[int, list[Offered]]:
        """The event's offers for the attributes that a notice of its kind can tell, with those of its dates."""
        offered: defaultdict[int, list[Offered]] = defaultdict(list)
        for one in event.evidence:
            for offer in one.offers:
                offered[offer.attribute].append((one, offer))
        told = (n for n, role in enumerate(self._roles) if self._may_tell(event, role))
        return {n: self._completed(event, n, offered[n]) for n in told if n not in event.notice.page.constants}

    def _completed(self, event: Event, place: int, own: list[Offered]) -> list[Offered]:
        """With what the notice's wording has shown of the name and the days."""
        role = self._roles[place] if self._attributes[place].holds is Holds.DATE else None
        if place == NAME:
            return _names(event, own)
        if role is Role.ANNOUNCED and event.act is Act.OFFER:
            return _offer_days(event, place, own)
        if role is Role.OUTCOME and event.act is Act.AWARD:
            return _award_days(event, place, own, is_prompt=self._is_prompt)
        return own

    def _may_tell(self, event: Event, role: Role | None) -> bool:
        if role is Role.ANNOUNCED:
            return event.act is Act.OFFER or (event.act not in AMENDMENTS and not self.offer)
        is_of_award = event.act is Act.CORRECTION and self.stage is not Stage.OFFERED
        return role is not Role.OUTCOME or event.act in (Act.AWARD, None) or is_of_award

    def _merged(self, event: Event, place: int, own: list[Offered], *, is_new_offer: bool) -> list[Offered]:
        """An offer sets its values, and an award its own. Other notices confirm a sure value, and never move it."""
        earlier = self.standing[place]
        if event.act is None and not self.stage:
            return earlier + own
        if event.act in AMENDMENTS and place != NAME:
            return self._restated(event, place, own) or earlier
        sets_it = is_new_offer or (event.act is Act.AWARD and self._roles[place] is Role.OUTCOME)
        return _replaced(earlier, own) if sets_it else _confirmed(earlier, own)

    def _restated(self, event: Event, place: int, own: list[Offered]) -> list[Offered]:
        """A correction may just give the values anew. That is new which neither stood before nor is in a change."""
        is_number = self._attributes[place].holds is Holds.NUMBER
        if event.act not in _RESTATING[is_number] or (event.changes and not is_number):
            return []
        old = list(self._stated_or_past(event, place))
        sure = ((one, offer) for one, offer in own if _is_sure(offer) and not _is_own_day(offer, event))
        return [(one, offer) for one, offer in sure if not any(map(offer.agrees_with, old))]

    def _stated_or_past(self, event: Event, place: int) -> Iterator[Offer]:
        yield from (offer for offer in self._past if offer.attribute == place)
        for change in event.notice.changes:
            yield from self._amender.values_in(change, place)

    def _amend(self, event: Event, before: dict[int, Offer]) -> None:
        """A value that is given outright comes after one that is worked out from a difference."""
        changes = (pair for pair in event.changes if event.act in AMENDMENTS or not pair[1].sign)
        for part, change in sorted(changes, key=lambda pair: not pair[1].sign):
            if offer := self._amender.offer_of(change, before, needs_old=event.name is None):
                is_open_to_it = self._roles[offer.attribute] is not Role.OUTCOME or self.stage is not Stage.OFFERED
                if is_open_to_it and offer.attribute not in event.notice.page.constants:
                    self.standing[offer.attribute] = [(part.as_evidence(), offer)]

    def _doubt(self, event: Event, before: dict[int, Offer]) -> None:
        """A value is no longer sure if the amendment speaks of it, and no change of it could be read."""
        present = self.present
        for place, offer in before.items():
            is_exempt = place in (NAME, *event.notice.page.constants) or self._roles[place] in _NEVER_AMENDED
            if is_exempt or present.get(place) is not offer:
                continue
            if is_questioned(
                event, offer, self._attributes[place].holds, [*self._past, *present.values()], self._amender
            ):
                self.standing[place] = [
                    (one, own._replace(score=min(own.score, _QUESTIONED), is_guess=True))
                    for one, own in self.standing[place]
                    if own.agrees_with(offer)
                ]

    def _differences(self, before: dict[int, Offer], after: dict[int, Offer]) -> dict[str, dict[str, object]]:
        changes: dict[str, dict[str, object]] = {}
        for place in sorted((before.keys() | after.keys()) - {NAME}):
            old, new, attribute = before.get(place), after.get(place), self._attributes[place]
            if self._roles[place] is not Role.STATUS and not (old and new and _is_unchanged(old, new)):
                changes[attribute.name] = {"old": old and shown(old, attribute), "new": new and shown(new, attribute)}
        return changes


def _best(offered: Sequence[Offered]) -> Offer | None:
    return max((offer for _, offer in offered if offer.score > 0), key=lambda offer: offer.score, default=None)


def _replaced(earlier: list[Offered], own: list[Offered]) -> list[Offered]:
    """Unless the new value is doubtful and the old one sure."""
    is_better = _is_sure(_best(own)) or not _is_sure(_best(earlier))
    return own if _best(own) and is_better else _confirmed(earlier, own)


def _confirmed(earlier: list[Offered], own: list[Offered]) -> list[Offered]:
    present = _best(earlier)
    if present and _is_sure(present):
        return earlier + [(one, offer) for one, offer in own if offer.agrees_with(present)]
    return earlier + own


def _names(event: Event, own: list[Offered]) -> list[Offered]:
    if NAME not in event.best or name_of(event.best[NAME].text) == event.name:
        return own
    return [(one, offer) for one, offer in own if name_of(offer.text) == event.name]


def _offer_days(event: Event, place: int, own: list[Offered]) -> list[Offered]:
    """A row has too few dates to show whether their days or their months come first."""
    day = event.notice.day
    if day and day.score > SURE:
        own = [(one, offer) for one, offer in own if not one.is_row or _is_own_day(offer, event)]
    return [*own, *_dated(event, place, day)]


def _is_sure(offer: Offer | None) -> bool:
    return offer is not None and offer.score > SURE and not offer.is_guess


def _is_unchanged(old: Offer, new: Offer) -> bool:
    return old.value == new.value or (old.agrees_with(new) and not new.snippet.startswith("change "))


def _dated(event: Event, place: int, day: Day | None) -> Iterator[Offered]:
    if day:
        yield event.notice.page.as_evidence(), Offer(place, day.iso[:ISO_DAY], day.text, day.score, f"day {place}")


def _is_own_day(offer: Offer | None, event: Event) -> bool:
    return offer is not None and str(offer.value)[:ISO_DAY] == day_of(event)


def _award_days(event: Event, place: int, own: list[Offered], *, is_prompt: bool) -> list[Offered]:
    """A result may come out days after the sale, so its byline counts only with `is_prompt`, and last."""
    day, closed = event.notice.day, event.notice.closed
    stated = [(one, offer) for one, offer in own if not (_is_own_day(offer, event) and _is_byline(offer))]
    if _is_sure(best := _best(stated)) and not (closed and _is_own_day(best, event)):
        return stated
    return [*stated, *_dated(event, place, closed or (day._replace(score=_DOUBT) if day and is_prompt else None))]


def _is_byline(offer: Offer) -> bool:
    return is_published(offer.snippet.removesuffix(offer.text)) or not offer.snippet.removesuffix(offer.text).strip()
