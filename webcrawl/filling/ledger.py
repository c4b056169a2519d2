"""The one table: from pages as they were read to entities, with their lives, their constants and the typed values."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from webcrawl.filling.amending import Amender
from webcrawl.filling.attributes import ISO_DAY, NAME, Holds, Known, day_in
from webcrawl.filling.events import events_of
from webcrawl.filling.grouping import day_of, groups_of
from webcrawl.filling.lives import Life
from webcrawl.filling.merging import Dispute, Entity, Evidence, Filled, Offer, entity_of, shown
from webcrawl.filling.model import Model
from webcrawl.filling.notices import Event, Part, notices_of
from webcrawl.filling.rules import Rule
from webcrawl.filling.stages import AMENDMENTS, Act, Role, role_of, stage_named, word_for
from webcrawl.filling.typed import Matches, is_correction, match, typed_offer

_MIN_NAMELESS = 2  # values of an entity without a name
_DISPUTING = 0.5  # the confidence from which a page's other value is worth telling
_STAGE_CONFIDENCE = 0.95


@dataclass(eq=False)
class File:
    """All that is known of one entity: its events, and the rows that the user has typed for it."""

    events: list[Event]
    rows: list[list[str]] = field(default_factory=list)

    @property
    def evidence(self) -> list[Evidence]:
        return [one for event in self.events for one in event.evidence]

    @property
    def parts(self) -> list[Part]:
        return [part for event in self.events for part in event.notice.parts]


class Ledger:
    """`constant` are the places of the columns that sites have constants for.

    `files` sets `matches`, and `is_prompt`: whether the known rows' days of sale are the days of their results.
    """

    def __init__(self, known: Known, model: Model, rules: Sequence[Rule] = (), constant: Collection[int] = ()) -> None:
        self._known, self._values, self._rules, self._constant = known, model.values, rules, constant
        self._attributes, self._amender = known.attributes, Amender(model)
        outcomes = [place for place, attribute in enumerate(known.attributes) if role_of(attribute) is Role.OUTCOME]
        self._sale_days = [place for place in outcomes if known.attributes[place].holds is Holds.DATE]
        self.matches, self.is_prompt = Matches(), False

    def entities(self, parts: Iterable[Part]) -> list[Entity]:
        return list(filter(None, map(self.entity, self.files(parts))))

    def files(self, parts: Iterable[Part]) -> list[File]:
        events = list(events_of(notices_of(parts, self._attributes), self._attributes))
        groups = [group for group in groups_of(events, self._attributes) if not _is_hearsay(group)]
        self._place_by_old_values([event for event in events if not event.evidence], groups)
        self.matches = match(self._known, groups, self._values)
        files = [File(group, self.matches.rows[place]) for place, group in enumerate(groups)]
        prompt = [is_same for file in files for is_same in self._sold_on_day_of_result(file)]
        self.is_prompt = bool(prompt) and all(prompt)
        return files

    def entity(self, file: File) -> Entity | None:
        """One without a name must have two values, or it may be no entity at all."""
        life = Life(file.events, self._attributes, self._amender, is_prompt=self.is_prompt)
        offered = [pair for own in life.standing.values() for pair in own]
        origin = life.offer or file.events[0]
        evidence = [*sorted(origin.evidence, key=lambda one: one.place), *file.evidence]
        entity = entity_of(list(dict.fromkeys(evidence)), offered, self._attributes, self._rules)
        is_called_off = any(event.act in AMENDMENTS for event in file.events)
        needed = (not is_called_off) if entity.name else min(_MIN_NAMELESS, len(self._attributes) - 1)
        if len(entity.attributes) < needed:
            return None
        entity.stage, entity.history = life.stage, life.history
        for place, text in origin.notice.page.constants.items():
            self._set(entity, typed_offer(text, place, self._values[place]))
        for row in file.rows:
            self._type_in(entity, row, life)
        self._show_stage(entity)
        return entity

    def _sold_on_day_of_result(self, file: File) -> Iterator[bool]:
        days = {day_of(event) for event in file.events if event.act is Act.AWARD}
        for row in file.rows if days else ():
            typed = filter(None, (day_in(row[place]) for place in self._sale_days))
            yield from (day[:ISO_DAY] in days for day in typed)

    def _place_by_old_values(self, events: list[Event], groups: list[list[Event]]) -> None:
        """A change that names no entity is of the one on its site that had its old value."""
        by_host: defaultdict[str, list[list[Event]]] = defaultdict(list)
        for group in groups if events else ():
            by_host[group[0].notice.host].append(group)
        for event in sorted(events, key=day_of):
            for part, change in (pair for pair in event.changes if pair[1].old):
                found = list(self._having_old_value(replace(event, changes=[(part, change)]), by_host))
                if len(found) == 1:
                    found[0].append(replace(event, evidence=[part.as_evidence()], changes=[(part, change)]))

    def _having_old_value(self, event: Event, by_host: dict[str, list[list[Event]]]) -> Iterator[list[Event]]:
        ((_, change),) = event.changes
        stated = [offer for n in range(NAME + 1, len(self._values)) for offer in self._amender.values_in(change, n)]
        for group in by_host[event.notice.host]:
            earlier = [other for other in group if day_of(other) <= day_of(event)]
            if any(other.changes or _shows_any(other, stated) for other in earlier):
                present = Life(earlier, self._attributes, self._amender).present
                if self._amender.offer_of(change, present, needs_old=True):
                    yield group

    def _type_in(self, entity: Entity, row: list[str], life: Life) -> None:
        """A known row's stage is as it was when the row was typed, so only a correction sets that."""
        entity.confidence = 1.0
        cells = (typed_offer(row[place], place, self._values[place]) for place in range(NAME + 1, len(row)))
        for typed in filter(None, cells):
            if not (entity.stage and role_of(self._attributes[typed.attribute]) is Role.STATUS):
                self._overrule(entity, typed, life.present.get(typed.attribute))
            elif is_correction(row, self._attributes, self._constant):
                entity.stage = stage_named(typed.text) or entity.stage
                self._set(entity, typed)

    def _overrule(self, entity: Entity, typed: Offer, present: Offer | None) -> None:
        name = self._attributes[typed.attribute].name
        read = entity.attributes.get(name)
        agrees = present is not None and typed.agrees_with(present)
        if read and read.url and not agrees and read.confidence >= _DISPUTING:
            entity.disputes.append(Dispute(name, typed.text, read.text, read.url))
        self._set(entity, typed, read if agrees else None)

    def _set(self, entity: Entity, typed: Offer | None, read: Filled | None = None) -> None:
        """`read` is the same value as a page has it."""
        if typed:
            attribute = self._attributes[typed.attribute]
            own = read or Filled("", attribute.unit, typed.text, None, 1.0, typed.low, typed.high)
            entity.attributes[attribute.name] = replace(own, value=shown(typed, attribute), confidence=1.0)

    def _show_stage(self, entity: Entity) -> None:
        for attribute in (a for a in self._attributes[1:] if entity.stage and role_of(a) is Role.STATUS):
            assert entity.stage
            there = entity.attributes.get(attribute.name)
            if not (there and there.confidence == 1):
                word = word_for(entity.stage, attribute)
                entity.attributes[attribute.name] = Filled(word, None, word, entity.history[-1].url, _STAGE_CONFIDENCE)


def _is_hearsay(group: list[Event]) -> bool:
    """Whether no notice describes the entity: its name is that of another site's."""
    return all(event.is_mention for event in group)


def _shows_any(event: Event, offers: list[Offer]) -> bool:
    return any(offer.attribute in event.best and offer.agrees_with(event.best[offer.attribute]) for offer in offers)
