"""What the user has typed: which rows may teach, and which entity each row is about."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress

from webcrawl.filling.attributes import NAME, Attribute, Holds, Known, is_empty, key_of
from webcrawl.filling.identity import Name, name_of
from webcrawl.filling.merging import Offer
from webcrawl.filling.notices import Event
from webcrawl.filling.stages import Role, role_of
from webcrawl.filling.values import Values

_MIN_TEACHING = 2  # values of a row; with fewer it is a correction


@dataclass
class Matches:
    """The known rows by the place of their entity's group, and the names of those that have no one entity."""

    rows: defaultdict[int, list[list[str]]] = field(default_factory=lambda: defaultdict(list))
    unmatched: list[str] = field(default_factory=list)
    ambiguous: list[str] = field(default_factory=list)


def is_correction(row: Sequence[str], attributes: Sequence[Attribute], constant: Collection[int]) -> bool:
    """Whether it has only a name, its site's constants and one value, in a table that has room for more."""
    own = [n for n in range(NAME + 1, len(attributes)) if n not in constant]
    return sum(not is_empty(row[n]) for n in own) < min(_MIN_TEACHING, len(own))


def lessons_of(known: Known, constant: Collection[int] = ()) -> Known:
    """The table without its corrections, whose values are just those that no page shows."""
    teaches = [not is_correction(row, known.attributes, constant) for row in known.rows]
    attributes = []
    for place, attribute in enumerate(known.attributes):
        kept = list(compress(teaches, (not is_empty(row[place]) for row in known.rows)))
        examples, numbers = list(compress(attribute.examples, kept)), list(compress(attribute.numbers, kept))
        attributes.append(replace(attribute, examples=examples, numbers=numbers))
    return replace(known, attributes=attributes, rows=list(compress(known.rows, teaches)))


def typed_offer(cell: str, place: int, values: Values) -> Offer | None:
    """A bare number is in its column's unit. A cell that is no date in a column of dates stands as text."""
    if is_empty(cell):
        return None
    if reading := values.reading(cell, values.attribute.unit):
        return Offer(place, reading.value, cell, 0.0, "", reading.low, reading.high)
    return None if values.attribute.holds is Holds.NUMBER else Offer(place, cell, cell, 0.0, "")


def match(known: Known, groups: Sequence[list[Event]], values: Sequence[Values]) -> Matches:
    """Among namesakes, the site's constants and the row's values decide; then, on one site, the latest."""
    by_name: defaultdict[Name | None, list[int]] = defaultdict(list)
    for place, group in enumerate(groups):
        by_name[group[0].name].append(place)
    matches = Matches()
    for row in known.rows:
        best = _fitting(_comparable(row, values), {place: groups[place] for place in by_name[name_of(row[NAME])]})
        if not best:
            matches.unmatched.append(row[NAME])
        elif len({groups[place][0].notice.host for place in best}) > 1:
            matches.ambiguous.append(row[NAME])
        else:
            matches.rows[max(best, key=lambda place: _last_day(groups[place]))].append(row)
    return matches


def _comparable(row: Sequence[str], values: Sequence[Values]) -> list[Offer]:
    places = (n for n in range(NAME + 1, len(row)) if role_of(values[n].attribute) is not Role.STATUS)
    return list(filter(None, (typed_offer(row[place], place, values[place]) for place in places)))


def _fitting(typed: list[Offer], groups: dict[int, list[Event]]) -> list[int]:
    """Those whose pages show the most typed values. One that shows others for all of several is another entity."""
    same = {place: _agreement(typed, group) for place, group in groups.items() if _is_of_site(typed, group)}
    fits = {place: sum(own) for place, own in same.items() if any(own) or len(own) <= _MIN_TEACHING}
    return [place for place, fit in fits.items() if fit == max(fits.values())]


def _is_of_site(typed: list[Offer], group: list[Event]) -> bool:
    constants = group[0].notice.page.constants
    return all(key_of(constants[one.attribute]) == key_of(one.text) for one in typed if one.attribute in constants)


def _agreement(typed: list[Offer], group: list[Event]) -> list[bool]:
    """For each typed value whose column the pages fill, whether any shows it."""
    own = (one for one in typed if one.attribute not in group[0].notice.page.constants)
    shown = [(one, [event.best[one.attribute] for event in group if one.attribute in event.best]) for one in own]
    return [any(map(one.agrees_with, offers)) for one, offers in shown if offers]


def _last_day(group: list[Event]) -> str:
    return max(event.notice.day.iso if event.notice.day else "" for event in group)
