"""Automatic labels: finding the known entities' pages, and learning from where their values stand."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from webcrawl.filling.attributes import Attribute, Holds, Known, day_in, key_of, number_of
from webcrawl.filling.naming import Naming
from webcrawl.filling.snippets import Snippet
from webcrawl.filling.templates import Template, slots_of
from webcrawl.text.quantities import read_quantity, read_unit, units_like

_USUAL_UNITS = ("平方米", "公顷", "亩", "元", "万元", "亿元", "m", "cm", "mm", "kg", "g", "t")


@dataclass
class Lesson:
    """A known row with the snippets of a page that is about it. `matches` has those that show each of its cells."""

    row: int
    snippets: Sequence[Snippet]
    matches: list[list[Snippet]]
    units: dict[tuple[Hashable, int], str]
    strength: float


def lessons_in(snippets: Sequence[Snippet], known: Known, naming: Naming) -> Iterator[Lesson]:
    """A name in a menu is no sign; one in a heading or under a label is, if values agree too."""
    by_key: defaultdict[str, list[Snippet]] = defaultdict(list)
    for snippet in snippets:
        by_key[key_of(snippet.text)].append(snippet)
    headings = [key_of(snippet.text) for snippet in snippets if snippet.setting.heading > 1]
    for number, row in enumerate(known.rows):
        name = key_of(row[0])
        named, headed = by_key.get(name, []), bool(name) and any(name in heading for heading in headings)
        if not (named or headed):
            continue
        rows = {snippet.row for snippet in named if snippet.row}
        own = (
            snippets
            if headed or len(rows) != 1
            else [s for s in snippets if s.row in rows or s.setting.box != named[0].setting.box]
        )
        labelled = any(naming.of_label(snippet.label)[0][0] for snippet in named)
        plain = any(not (snippet.setting.linked or snippet.setting.aside) for snippet in named)
        if not (headed or labelled or plain):
            continue
        units: dict[tuple[Hashable, int], str] = {}
        matches = [_showing(own, cell, n, known.attributes[n], units) for n, cell in enumerate(row)]
        found, given = sum(map(bool, matches[1:])), sum(map(bool, row[1:]))
        if found >= min(given, 1) and (headed or labelled or found >= max(2, 0.7 * given)):
            yield Lesson(
                number, own, matches, units, found + headed + labelled + 0.5 * any(s.setting.heading for s in named)
            )


def _showing(
    snippets: Sequence[Snippet], cell: str, place: int, attribute: Attribute, units: dict[tuple[Hashable, int], str]
) -> list[Snippet]:
    if not (key := key_of(cell)):
        return []
    if attribute.holds is Holds.DATE:
        days = {day[:10] for first in (True, False) if (day := day_in(cell, first))}
        return [s for s in snippets if key_of(s.text) == key or (day_in(s.text) or "")[:10] in days]
    quantity = read_quantity(cell) if attribute.holds is Holds.NUMBER else None
    if quantity is None:
        return [snippet for snippet in snippets if key_of(snippet.text) == key]
    measure, found = attribute.measure, []
    wanted, slack = (number_of(q, measure) or 0.0 for q in (quantity, quantity._replace(number=quantity.step / 2)))
    for snippet in snippets:
        if shown := read_quantity(snippet.text):
            bare = units_like(measure) if measure and not (shown.unit or snippet.unit) else []
            stated = shown.unit or read_unit((snippet.unit or "").partition("|")[0])
            for unit in (*bare,) if bare else (stated,):
                number = number_of(shown._replace(unit=unit), measure)
                if number is not None and abs(number - wanted) <= min(slack, 0.02 * abs(wanted)) + 1e-9:
                    found.append(snippet)
                    name = next(
                        (name for name in (attribute.unit or "", *_USUAL_UNITS) if read_unit(name) == unit), None
                    )
                    units |= {(slots_of(snippet)[0], place): name} if bare and name else {}
                    break
    return found


def learn(lessons: Sequence[Lesson], template: Template, naming: Naming) -> None:
    """From one site's lessons. A slot counts as far as it holds the known value on every page, and nothing else."""
    best: defaultdict[int, float] = defaultdict(float)
    for lesson in lessons:
        best[lesson.row] = max(best[lesson.row], lesson.strength)
    lessons = [lesson for lesson in lessons if lesson.strength >= best[lesson.row] - 1]
    width = len(lessons[0].matches)
    for attribute in range(width):
        shown = [lesson for lesson in lessons if lesson.matches[attribute]]
        scores = _slot_scores(shown, attribute)
        for slot, score in scores.items():
            template.taught.setdefault(slot, np.zeros(width))[attribute] = score
        _learn_labels(shown, attribute, scores, naming)
    for lesson in lessons:
        template.units |= lesson.units


def _slot_scores(lessons: list[Lesson], attribute: int) -> dict[Hashable, float]:
    right = Counter(
        slot for lesson in lessons for slot in {slot for s in lesson.matches[attribute] for slot in slots_of(s)}
    )
    wrong: Counter[Hashable] = Counter()
    for lesson in lessons:
        texts = {snippet.text for snippet in lesson.matches[attribute]}
        wrong.update(slot for s in lesson.snippets if s.text not in texts for slot in slots_of(s) if slot in right)
    return {
        slot: (count / (count + wrong[slot])) ** 2 * (count / (len(lessons) + 0.3)) ** 0.5
        for slot, count in right.items()
    }


def _learn_labels(lessons: list[Lesson], attribute: int, scores: dict[Hashable, float], naming: Naming) -> None:
    right = {s.label: s for lesson in lessons for s in lesson.matches[attribute] if s.label}
    for label, snippet in right.items():
        _, like, rival = naming.of_label(label)[attribute]
        if scores[slots_of(snippet)[0]] > 0.8 and not rival and (snippet.firm or like):
            naming.learn(attribute, label, right=True)
    for label in {s.label for lesson in lessons for s in lesson.snippets if s.firm} - right.keys():
        naming.learn(attribute, label, right=False)
