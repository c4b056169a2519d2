"""Cutting a page that is about several entities into a context for each."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import filterfalse, groupby, pairwise

import numpy as np

from webcrawl.filling.allotting import Allotter, Bools
from webcrawl.filling.attributes import NAME, key_of
from webcrawl.filling.snippets import Snippet
from webcrawl.filling.templates import H1, Floats

LABELLED = 0.5  # a snippet's label or slot must be an attribute's by more than this

_MAX_SHARED = 300
_HEADING_MARGIN = 3  # by which a heading may score less than the labelled names, and still name the page's one entity
_REPEATED_LABEL = 3  # what a label gains, as that of the names, if it comes more than once
_IN_ROW = 1  # and if it is a table's

_SAID = ("said", "role", "typed")  # how a name is cut from a sentence
_MIN_WORDY_NAME = 6  # characters
_ROUNDS = 3  # in which names without numbers drop out, and leave their sentences to the others

_Field = tuple[str, str, bool]
_Parts = tuple[list[list[int]], list[int]]  # the places of each entity's part, and those outside all


@dataclass
class Context:
    """Places among the page's snippets. The `shared` ones stand outside every entity's part, and may be of all."""

    own: list[int]
    shared: list[int] = field(default_factory=list)


def whole_page(snippets: Sequence[Snippet]) -> list[Context]:
    return [Context(list(range(len(snippets))))]


@dataclass
class Scored:
    """A page's snippets. By snippet and attribute, `named` says how far the label or the slot is the attribute's, and
    `taught` how far the slot is. `adds_up` marks the attributes of which a sum may be given for several entities.
    """

    snippets: Sequence[Snippet]
    scores: Floats
    named: Floats
    taught: Floats
    adds_up: Bools

    @cached_property
    def is_value(self) -> Bools:
        return (self.scores > 0) & (self.named > LABELLED)

    @cached_property
    def candidates(self) -> list[int]:
        return [int(place) for place in np.flatnonzero((self.scores > 0).any(axis=1))]


def contexts_in(page: Scored, is_headed: bool) -> list[Context]:
    """With `is_headed`, names usually are headings, and a page with a good one is about that alone."""
    anchors = _anchors(page)
    if len(anchors) > 1 and is_headed and _heading_is_name(page, anchors):
        return whole_page(page.snippets)
    return _by_layout(page, anchors) or _by_sentences(page) or whole_page(page.snippets)


def _heading_is_name(page: Scored, anchors: list[int]) -> bool:
    """It is not, if the names stand where known ones did, or if it holds several of them."""
    headings = [place for place, snippet in enumerate(page.snippets) if snippet.setting.heading >= H1]
    text = " ".join(key_of(page.snippets[place].text) for place in headings)
    in_heading = {name for place in anchors if (name := key_of(page.snippets[place].text)) in text}
    if page.taught[anchors, NAME].min() > LABELLED or len(in_heading) == len(anchors):
        return False
    return bool(page.scores[headings, NAME].max(initial=0) > np.median(page.scores[anchors, NAME]) - _HEADING_MARGIN)


def _by_layout(page: Scored, anchors: list[int]) -> list[Context]:
    """Each entity has a labelled name, and a row or a stretch of the page."""
    if len(anchors) <= 1:
        return []
    labelled = [place for place in page.candidates if page.named[place].max() > LABELLED]
    in_rows = _by_rows(page.snippets, anchors)
    parts, outside = in_rows or _in_order(page.snippets, anchors, labelled)
    contexts = _with_notes(page, parts, outside, anchors)
    filled = sum((page.scores[context.own, NAME + 1 :] > 0).any() for context in contexts)
    has_labelled_row = in_rows and any(page.is_value[part, NAME + 1 :].any() for part in parts)  # the rest is unsold
    return contexts if has_labelled_row or filled > max(1, len(contexts) / 2) else []


def _with_notes(page: Scored, parts: list[list[int]], outside: list[int], anchors: list[int]) -> list[Context]:
    """What stands outside the parts is the entity's that it names. So is a sentence in the part of another."""
    snippets, names = page.snippets, set(anchors)
    owners = {place: n for n, part in enumerate(parts) for place in part}
    entities = {key_of(snippets[place].text): owners[place] for place in anchors if place in owners}
    in_prose = [place for place in owners if snippets[place].sentence and not snippets[place].row]
    named = _naming(snippets, (*outside, *in_prose), entities)
    moved = _astray(snippets, in_prose, named, owners) if len(entities) == len(parts) else set()
    allotter = Allotter(snippets, page.is_value, page.adds_up, named, len(parts))
    allotter.allot(sorted({*outside, *moved}))
    moved -= names
    return _contexts(page, allotter, [list(filterfalse(moved.__contains__, part)) for part in parts])


def _naming(snippets: Sequence[Snippet], places: Iterable[int], entities: dict[str, int]) -> dict[int, int]:
    """The places that hold an entity's name, each with that entity."""
    return {place: entities[key] for place in places if (key := key_of(snippets[place].text)) in entities}


def _astray(snippets: Sequence[Snippet], places: list[int], named: dict[int, int], owners: dict[int, int]) -> set[int]:
    """Those whose line names another entity than the one in whose part they stand."""
    lines = {snippets[place].line for place in places if named.get(place, owners[place]) != owners[place]}
    return {place for place in places if snippets[place].line in lines}


def _contexts(page: Scored, allotter: Allotter, parts: list[list[int]]) -> list[Context]:
    shared = sorted(set(allotter.shared).intersection(page.candidates))[:_MAX_SHARED]
    return [Context(list(dict.fromkeys(part + allotter.own[n])), shared) for n, part in enumerate(parts)]


def _by_sentences(page: Scored) -> list[Context]:
    """Sentences name many things, and one thing in many ways. An entity is a name with a number of its own."""
    names = _names_in_sentences(page)
    for _ in range(_ROUNDS):
        if len(names) <= 1:
            break
        contexts = _by_names(page, names)
        kept = _with_own_numbers(page, contexts)
        if len(kept) == len(names):
            return contexts
        names = [names[n] for n in kept]
    return []


def _names_in_sentences(page: Scored) -> list[str]:
    """Their keys. One that holds another is a longer form of it, unless that is a code."""
    places = np.flatnonzero(page.is_value[:, NAME]).tolist()
    said = (page.snippets[place] for place in places if page.snippets[place].part in _SAID)
    keys = list(dict.fromkeys(key_of(snippet.text) for snippet in said if not snippet.setting.aside))
    wordy = list(filter(_is_wordy, keys))
    return [key for key in keys if not any(name in key and name != key for name in wordy)]


def _is_wordy(name: str) -> bool:
    return len(name) >= _MIN_WORDY_NAME and not name[-1].isdigit() and not name.isascii()


def _by_names(page: Scored, names: list[str]) -> list[Context]:
    entities = {name: n for n, name in enumerate(names)}
    said = [place for place, snippet in enumerate(page.snippets) if snippet.part in _SAID]
    wordy = list(filter(_is_wordy, names))
    named = {p: entities[name] for p in said for name in wordy if name in key_of(page.snippets[p].text)}
    whole = (place for place, snippet in enumerate(page.snippets) if not snippet.sentence)
    named |= _naming(page.snippets, (*said, *whole), entities)
    allotter = Allotter(page.snippets, page.is_value, page.adds_up, named, len(names))
    allotter.allot(range(len(page.snippets)))
    return _contexts(page, allotter, [[] for _ in names])


def _with_own_numbers(page: Scored, contexts: list[Context]) -> list[int]:
    """The contexts that have a number of an attribute that the others have too, and that not all have alike."""
    numbers = [_amounts_in(page, context) for context in contexts]
    having = Counter(attribute for own in numbers for attribute in {attribute for attribute, _ in own})
    kept = [n for n, own in enumerate(numbers) if any(having[attribute] > 1 for attribute, _ in own)]
    return kept if len({frozenset(numbers[n]) for n in kept}) > 1 else []


def _amounts_in(page: Scored, context: Context) -> set[tuple[int, str]]:
    """Each with its attribute."""
    rows, attributes = np.nonzero(page.is_value[context.own] & page.adds_up)
    texts = (key_of(page.snippets[context.own[row]].text) for row in rows.tolist())
    return set(zip(attributes.tolist(), texts, strict=True))


def _by_field(snippets: Sequence[Snippet], places: Iterable[int]) -> list[list[int]]:
    """The places, grouped by label and by how the value was cut out."""
    groups: defaultdict[_Field, list[int]] = defaultdict(list)
    for place in places:
        snippet = snippets[place]
        groups[snippet.label, snippet.part, bool(snippet.row)].append(place)
    return list(groups.values())


def _anchors(page: Scored) -> list[int]:
    """The names under the one label that has the surest; of a table's rows, rather than of its lines."""
    snippets, scores = page.snippets, page.scores

    def worth(places: list[int]) -> float:
        is_repeated, is_in_row = len(places) > 1, bool(snippets[places[0]].row)
        return float(scores[places, NAME].max().round() + _REPEATED_LABEL * is_repeated + _IN_ROW * is_in_row)

    names = np.flatnonzero(page.is_value[:, NAME]).tolist()
    firm = (place for place in names if _may_begin_part(snippets[place]))
    best = max(_by_field(snippets, firm), key=worth, default=[])
    if best and snippets[best[0]].row:
        return best
    return [next(repeats) for _, repeats in groupby(best, key=lambda place: key_of(snippets[place].text))]


def _may_begin_part(name: Snippet) -> bool:
    """A name that only the words around it label does so in a lesser heading, but not in a sentence or a title."""
    is_in_passing = name.part == "role" and bool(name.sentence or name.setting.heading >= H1)
    return name.firm and not name.setting.aside and not is_in_passing


def _by_rows(snippets: Sequence[Snippet], anchors: list[int]) -> _Parts | None:
    """A part for each row with a name; none unless a table has several."""
    in_rows = [snippets[place] for place in anchors if snippets[place].row]
    tables = Counter(snippet.setting.box for snippet in in_rows)
    if max(tables.values(), default=0) <= 1:
        return None
    by_row = defaultdict(list)
    for place, snippet in enumerate(snippets):
        by_row[snippet.row].append(place)
    outside = [place for place, snippet in enumerate(snippets) if snippet.setting.box not in tables]
    return [by_row[row] for row in dict.fromkeys(snippet.row for snippet in in_rows)], outside


def _in_order(snippets: Sequence[Snippet], anchors: list[int], labelled: list[int]) -> _Parts:
    """An entity's part begins with its table; or else with the first of the labels that come once for each."""
    tables = [snippets[place].setting.box for place in anchors]
    if all(tables) and len(set(tables)) == len(tables):
        starts, end = _table_bounds(snippets, tables)
    else:
        fields = _by_field(snippets, labelled)
        starts = _starts(snippets, anchors, fields)
        end = _end(snippets, anchors, fields, starts)
    parts = [list(range(start, stop)) for start, stop in pairwise([*starts, end])]
    return parts, [*range(starts[0]), *range(end, len(snippets))]


def _table_bounds(snippets: Sequence[Snippet], tables: list[int]) -> tuple[list[int], int]:
    """Where each table starts, and where the last ends."""
    firsts = {snippet.setting.box: place for place, snippet in reversed(list(enumerate(snippets)))}
    last = max(place for place, snippet in enumerate(snippets) if snippet.setting.box == tables[-1])
    return [firsts[table] for table in tables], last + 1


def _starts(snippets: Sequence[Snippet], anchors: list[int], fields: list[list[int]]) -> list[int]:
    """Parts that begin on lines of their own begin with those lines."""
    starts = min((places for places in fields if len(places) == len(anchors)), default=anchors)
    if len({snippets[place].line for place in starts}) < len(starts):
        return starts
    line_starts = {snippet.line: place for place, snippet in reversed(list(enumerate(snippets))) if not snippet.row}
    return [min(place, line_starts.get(snippets[place].line, place)) for place in starts]


def _end(snippets: Sequence[Snippet], anchors: list[int], fields: list[list[int]], starts: list[int]) -> int:
    """The last part ends with the last of its labels that another part has too."""
    recurring = (places[-1] for places in fields if len(places) > 1 and starts[0] <= places[0] < starts[-1])
    line = snippets[max([anchors[-1], *recurring])].line
    return max(place for place, snippet in enumerate(snippets) if snippet.line <= line) + 1
