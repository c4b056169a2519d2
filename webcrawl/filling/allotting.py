"""Whose the values are that stand in sentences and notes, on a page about several entities.

Each value leans toward the names near it. Where a line names several entities, an integer program decides for all at
once: a value is one entity's, an entity has one value of an attribute, and values keep the order of their names.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from webcrawl.filling.assigning import Claim, match
from webcrawl.filling.attributes import NAME, key_of
from webcrawl.filling.snippets import Snippet
from webcrawl.filling.spans import Scope

Bools = NDArray[np.bool_]

# How strongly a value leans toward a name, by where the name stands.
_WEIGHTS = {"same_clause": 2.0, "same_sentence": 2.0, "just_before": 1.5, "just_after": 1.0}
_MAX_NAMES = 50  # in one line; the values of a line with more are nobody's


class Subject(NamedTuple):
    """Entities that a line names one after another, with no value between them."""

    place: int
    entities: tuple[int, ...]


@dataclass
class Allotter:
    """`is_value` says, by snippet and attribute, what is a labelled value; `adds_up`, of which attributes a sum may be
    given for several entities. `named` has the entity for each snippet that is its name.
    """

    snippets: Sequence[Snippet]
    is_value: Bools
    adds_up: Bools
    named: Mapping[int, int]
    count: int
    own: defaultdict[int, list[int]] = field(default_factory=lambda: defaultdict(list))
    shared: list[int] = field(default_factory=list)

    def allot(self, places: Iterable[int]) -> None:
        """A heading that names one entity gives it the lines below."""
        headed: dict[str, tuple[int, ...]] = {}
        for _, group in groupby(places, key=lambda place: self.snippets[place].line):
            line = list(group)
            subjects, section = self._subjects(line), self.snippets[line[0]].section
            entities = tuple(dict.fromkeys(chain.from_iterable(subject.entities for subject in subjects)))
            if len(entities) == 1 and key_of(self.snippets[subjects[0].place].text) in key_of(section):
                headed[section] = entities
            self._allot_line(line, subjects, entities or headed.get(section, ()))

    def _allot_line(self, line: list[int], subjects: list[Subject], entities: tuple[int, ...]) -> None:
        if not entities:
            self._allot_unnamed(line)
        elif len(entities) == 1:
            self.own[entities[0]] += line
        elif len(entities) <= _MAX_NAMES:
            self._allot_among(line, subjects)

    def _subjects(self, line: list[int]) -> list[Subject]:
        telling = (place for place in line if place in self.named or self.is_value[place, NAME + 1 :].any())
        runs = groupby(telling, key=lambda place: place in self.named and self.snippets[place].clause + 1)
        names = (list(run) for is_name, run in runs if is_name)
        return [Subject(run[0], tuple(dict.fromkeys(self.named[place] for place in run))) for run in names]

    def _allot_unnamed(self, line: list[int]) -> None:
        """A list with a value for each entity is in their order. All else is shared."""
        listed = set()
        for _, values in self._values(line):
            if len(values) == self.count and len({self.snippets[place].sentence for place in values} - {0}) == 1:
                listed.update(values)
                for entity, place in enumerate(values):
                    self.own[entity].append(place)
        self.shared += (place for place in line if place not in listed)

    def _allot_among(self, line: list[int], subjects: list[Subject]) -> None:
        for place in filter(self.named.__contains__, line):
            self.own[self.named[place]].append(place)
        for attribute, values in self._values(line):
            leanings = {place: self._leanings(place, subjects) for place in values}
            nearest = {place: max(own, key=own.__getitem__) for place, own in leanings.items()}
            claims: list[Claim] = []
            for subject, group in groupby(values, key=nearest.__getitem__):
                places = list(group)
                if len(places) < len(subject.entities):
                    self._give_to_all(places, subject, attribute)
                else:
                    claims += (claim for place in places for claim in _claims(place, leanings[place]))
            self._settle(claims, nearest)

    def _give_to_all(self, places: list[int], subject: Subject, attribute: int) -> None:
        """One price for two parcels is neither's."""
        for entity in subject.entities:
            self.own[entity] += (
                p for p in places if not self.adds_up[attribute] or self.snippets[p].scope is Scope.EACH
            )

    def _settle(self, claims: list[Claim], nearest: dict[int, Subject]) -> None:
        """A value that the program leaves over stays a rival of the nearest entity's own."""
        owners = {claim.value: claim.entity for claim in match(claims)}
        for place in dict.fromkeys(claim.value for claim in claims):
            if place in owners:
                self.own[owners[place]].append(place)
            elif len(nearest[place].entities) == 1:
                self.own[nearest[place].entities[0]].append(place)

    def _values(self, line: list[int]) -> Iterator[tuple[int, list[int]]]:
        """Each attribute with the places of its values, less totals, and less pieces where there are whole ones."""
        for attribute in np.flatnonzero(self.is_value[line].any(axis=0)).tolist():
            if attribute != NAME:
                places = self._whole([p for p in line if self.is_value[p, attribute] and p not in self.named])
                yield attribute, [place for place in places if self.snippets[place].scope is not Scope.TOTAL]

    def _whole(self, places: list[int]) -> list[int]:
        return [place for place in places if self.snippets[place].part in ("said", "role")] or places

    def _leanings(self, place: int, subjects: list[Subject]) -> dict[Subject, float]:
        """Toward the subjects just before and after the value. It leaves its clause only for the nearer of them."""
        value, after = self.snippets[place], sum(subject.place < place for subject in subjects)
        leanings = {}
        for subject in subjects[max(0, after - 1) : after + 1]:
            name = self.snippets[subject.place]
            features = {
                "same_clause": name.clause == value.clause,
                "same_sentence": name.sentence == value.sentence,
                "just_before": subject.place < place,
                "just_after": subject.place > place,
            }
            leanings[subject] = sum(_WEIGHTS[feature] for feature, holds in features.items() if holds)
        best = max(leanings.values())
        return {subject: weight for subject, weight in leanings.items() if best - weight < _WEIGHTS["same_clause"]}


def _claims(place: int, leanings: dict[Subject, float]) -> Iterator[Claim]:
    for subject, weight in leanings.items():
        yield from (Claim(place, entity, (subject.place, n), weight) for n, entity in enumerate(subject.entities))
