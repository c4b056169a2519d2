"""Distant supervision: finding the known entities' pages, and learning from where their values stand."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from webcrawl.filling.attributes import ISO_DAY, NAME, Attribute, Holds, Known, day_in, key_of, name_key, number_of
from webcrawl.filling.kinds import CODE, kinds_of
from webcrawl.filling.naming import LabelMatch, Naming
from webcrawl.filling.ranges import End, Range, read_range
from webcrawl.filling.snippets import Snippet
from webcrawl.filling.templates import H1, Template, slots_of
from webcrawl.text.quantities import Quantity, Unit, read_quantity, read_unit, units_like

_USUAL_UNITS = ("平方米", "公顷", "亩", "元", "万元", "亿元", "m", "cm", "mm", "kg", "g", "t")
_MIN_SHOWN, _SHOWN_SHARE = 2, 0.7  # of a row's cells, where its name is in no heading and has no label
_MAX_ROUNDING = 0.02  # the share by which a page's number may differ from the known one
_EPSILON = 1e-9
_LESSER_HEADING = 0.5  # what a name in any heading adds to an example's strength, where a cell adds 1
_MAX_WEAKER = 1  # than its row's strongest, for an example to count
_RECALL_SMOOTHING = 0.3  # pages
_SURE_SLOT = 0.8  # the score above which a slot's label becomes a name of the attribute

_Implied = list[Unit | None]
_Units = dict[tuple[Hashable, int], str]  # of bare numbers, by slot and attribute


@dataclass
class Example:
    """A known row with the snippets of a page that is about it. `matches` has those that show each of its cells."""

    row: int
    snippets: Sequence[Snippet]
    matches: list[list[Snippet]]
    units: _Units
    strength: float
    is_labelled: bool

    @property
    def is_headed(self) -> bool:
        """Whether the name is a heading and has no label; one that no snippet equals was part of a heading."""
        named = self.matches[NAME]
        is_labelled = any(snippet.firm and not (snippet.part or snippet.setting.heading) for snippet in named)
        return not named or (not is_labelled and any(snippet.setting.heading for snippet in named))


@dataclass
class _Mention:
    """How a page shows a known name."""

    snippets: list[Snippet]  # that equal it
    headed: bool  # the title or an h1 holds it
    labelled: bool

    @property
    def is_prominent(self) -> bool:
        return self.headed or self.labelled

    @property
    def is_in_content(self) -> bool:
        return any(not (snippet.setting.linked or snippet.setting.aside) for snippet in self.snippets)

    @property
    def strength(self) -> float:
        return self.headed + self.labelled + _LESSER_HEADING * any(s.setting.heading for s in self.snippets)

    def scope(self, page: Sequence[Snippet]) -> Sequence[Snippet]:
        """A name in one row of a table has nothing to do with the other rows."""
        rows = {snippet.row for snippet in self.snippets if snippet.row}
        if self.headed or len(rows) != 1:
            return page
        return [s for s in page if s.row in rows or s.setting.box != self.snippets[0].setting.box]


def examples_in(snippets: Sequence[Snippet], known: Known, naming: Naming) -> Iterator[Example]:
    """A name in a menu is no sign; one in a heading or under a label is, if values agree too."""
    for number, mention in enumerate(_mentions(snippets, known, naming)):
        if not (mention.is_prominent or mention.is_in_content):
            continue
        row, own = known.rows[number], mention.scope(snippets)
        units: _Units = {}
        matches = [_showing(own, cell, n, known.attributes[n], units) for n, cell in enumerate(row)]
        shown, given = sum(map(bool, matches[NAME + 1 :])), sum(map(bool, row[NAME + 1 :]))
        needed = min(given, 1) if mention.is_prominent else max(_MIN_SHOWN, _SHOWN_SHARE * given)
        if shown >= needed:
            yield Example(number, own, matches, units, shown + mention.strength, mention.labelled)


def _mentions(snippets: Sequence[Snippet], known: Known, naming: Naming) -> Iterator[_Mention]:
    """One for each known row."""
    by_key: defaultdict[str, list[Snippet]] = defaultdict(list)
    for snippet in snippets:
        by_key[name_key(snippet.text)].append(snippet)
    headings = [key_of(snippet.text) for snippet in snippets if snippet.setting.heading >= H1]
    for row in known.rows:
        name, named = key_of(row[NAME]), by_key.get(name_key(row[NAME]), [])
        headed = bool(name) and any(name in heading for heading in headings)
        yield _Mention(named, headed, labelled=any(_is_labelled_name(snippet, naming) for snippet in named))


def _is_labelled_name(snippet: Snippet, naming: Naming) -> bool:
    """A code is the entity's under any label that is not another column's."""
    match = naming.of_label(snippet.label)[NAME]
    is_stated = snippet.firm and not (snippet.part or snippet.setting.aside or snippet.setting.linked or match.rival)
    return bool(match.same or (is_stated and CODE in kinds_of(snippet.text)))


def _showing(snippets: Sequence[Snippet], cell: str, place: int, attribute: Attribute, units: _Units) -> list[Snippet]:
    """The snippets that show a known cell. `units` gains those in which bare numbers do."""
    if not key_of(cell):
        return []
    if attribute.holds is Holds.DATE:
        return _showing_day(snippets, cell)
    quantity = read_quantity(cell) if attribute.holds is Holds.NUMBER else None
    if quantity is None:
        return [snippet for snippet in snippets if name_key(snippet.text) == name_key(cell)]
    return _showing_number(snippets, quantity, place, attribute, units)


def _showing_number(
    snippets: Sequence[Snippet], cell: Quantity, place: int, attribute: Attribute, units: _Units
) -> list[Snippet]:
    found = []
    for snippet in snippets:
        for implied in _units_showing(_quantities_in(snippet), snippet.unit, cell, attribute.measure)[:1]:
            found.append(snippet)
            if implied and (name := _name_of(implied, attribute)):
                units[slots_of(snippet)[0], place] = name
    return found


def _showing_day(snippets: Sequence[Snippet], cell: str) -> list[Snippet]:
    key, days = key_of(cell), {day[:ISO_DAY] for first in (True, False) if (day := day_in(cell, first))}
    return [
        s for s in snippets if key_of(s.text) == key or (day_in(s.text, s.notation.day_first) or "")[:ISO_DAY] in days
    ]


def _units_showing(shown: list[Quantity], of_label: str | None, cell: Quantity, measure: Unit | None) -> _Implied:
    """For each way in which one of these is the known number: the unit that it must then have, if it is bare."""
    if not shown:
        return []
    wanted, rounding = (number_of(q, measure) or 0.0 for q in (cell, cell._replace(number=cell.step / 2)))
    tolerance = min(rounding, _MAX_ROUNDING * abs(wanted)) + _EPSILON
    possible = (
        (number_of(quantity._replace(unit=unit), measure), unit if is_implied else None)
        for quantity in shown
        for unit, is_implied in _possible_units(quantity, of_label, measure)
    )
    return [implied for number, implied in possible if number is not None and abs(number - wanted) <= tolerance]


def _quantities_in(snippet: Snippet) -> list[Quantity]:
    """The one that it is, or the ends of its range."""
    if bounds := read_range(snippet.text, snippet.notation.decimal_comma):
        return list(bounds.ends.values())
    return list(filter(None, [read_quantity(snippet.text, snippet.notation.decimal_comma)]))


def end_shown(examples: Sequence[Example], known: Known, attribute: int) -> End | None:
    """The end of the pages' ranges that most known cells are."""
    votes: Counter[End] = Counter()
    measure = known.attributes[attribute].measure
    for example in examples:
        cell = read_quantity(known.rows[example.row][attribute])
        for snippet in example.matches[attribute]:
            if cell and (bounds := read_range(snippet.text, snippet.notation.decimal_comma)):
                votes.update(_ends_showing(bounds, snippet, cell, measure))
    if votes[End.LOW] == votes[End.HIGH]:
        return None
    return max(End, key=votes.__getitem__)


def _ends_showing(bounds: Range, snippet: Snippet, cell: Quantity, measure: Unit | None) -> list[End]:
    return [end for end, shown in bounds.ends.items() if _units_showing([shown], snippet.unit, cell, measure)]


def _possible_units(shown: Quantity, of_label: str | None, measure: Unit | None) -> list[tuple[Unit | None, bool]]:
    """Each with whether it is a guess. A bare number may be in any unit like the column's."""
    if measure and not (shown.unit or of_label) and (alike := units_like(measure)):
        return [(unit, True) for unit in alike]
    return [(shown.unit or _unit_noted(of_label, measure), False)]


def _unit_noted(of_label: str | None, measure: Unit | None) -> Unit | None:
    """Of several units in a table's note, the column's measure picks one."""
    noted = list(filter(None, map(read_unit, (of_label or "").split("|"))))
    fitting = [unit for unit in noted if measure and unit.dimension == measure.dimension]
    return next(iter(fitting + noted), None)


def _name_of(unit: Unit, attribute: Attribute) -> str | None:
    return next((name for name in (attribute.unit or "", *_USUAL_UNITS) if read_unit(name) == unit), None)


def learn(examples: Sequence[Example], template: Template, naming: Naming) -> None:
    """From one site's examples. A slot counts as far as it holds the known value on every page, and nothing else."""
    strongest, width = _strongest(examples), len(examples[0].matches)
    for attribute in range(width):
        shown = _teaching(examples, strongest, attribute)
        for example in shown:
            template.units |= {key: unit for key, unit in example.units.items() if key[1] == attribute}
        scores = _slot_scores(shown, attribute)
        for slot, score in scores.items():
            template.known_slots.setdefault(slot, np.zeros(width))[attribute] = score
        _learn_labels(shown, attribute, scores, naming)


def _strongest(examples: Sequence[Example]) -> list[Example]:
    """For each known row, the pages that show it best."""
    best: defaultdict[int, float] = defaultdict(float)
    for example in examples:
        best[example.row] = max(best[example.row], example.strength)
    return [example for example in examples if example.strength >= best[example.row] - _MAX_WEAKER]


def _teaching(examples: Sequence[Example], strongest: list[Example], attribute: int) -> list[Example]:
    """A cell that its row's best pages lack may be on another notice of that entity, as the price is on its result."""
    shown = [example for example in strongest if example.matches[attribute]]
    rows = {example.row for example in shown}
    others = [one for one in examples if one.is_labelled and one.matches[attribute] and one.row not in rows]
    return shown + _strongest(others)


def _slot_scores(examples: list[Example], attribute: int) -> dict[Hashable, float]:
    """Precision counts far more than recall."""
    right: Counter[Hashable] = Counter()
    wrong: Counter[Hashable] = Counter()
    for example in examples:
        matches = example.matches[attribute]
        texts = {snippet.text for snippet in matches}
        right.update({slot for snippet in matches for slot in slots_of(snippet)})
        wrong.update(slot for s in example.snippets if s.text not in texts for slot in slots_of(s))
    return {
        slot: (count / (count + wrong[slot])) ** 2 * (count / (len(examples) + _RECALL_SMOOTHING)) ** 0.5
        for slot, count in right.items()
    }


def _learn_labels(examples: list[Example], attribute: int, scores: dict[Hashable, float], naming: Naming) -> None:
    right = {s.label: s for example in examples for s in example.matches[attribute] if s.label}
    for label, snippet in right.items():
        if scores[slots_of(snippet)[0]] > _SURE_SLOT and _may_be_synonym(snippet, naming.of_label(label)[attribute]):
            naming.learn(attribute, label, right=True)
    for label in _firm_labels(examples) - right.keys():
        naming.learn(attribute, label, right=False)


def _may_be_synonym(snippet: Snippet, match: LabelMatch) -> bool:
    return not match.rival and bool(snippet.firm or match.like)


def _firm_labels(examples: list[Example]) -> set[str]:
    return {snippet.label for example in examples for snippet in example.snippets if snippet.firm}
