"""Cutting a page that is about several entities into a context for each."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np

from webcrawl.filling.attributes import NAME, key_of
from webcrawl.filling.snippets import Snippet
from webcrawl.filling.templates import H1, Floats

LABELLED = 0.5  # a snippet's label or slot must be an attribute's by more than this

_MAX_SHARED = 300
_HEADING_MARGIN = 3  # by which a heading may score less than the labelled names, and still name the page's one entity
_REPEATED_LABEL = 3  # what a label gains, as that of the names, if it comes more than once
_IN_ROW = 1  # and if it is a table's

_Field = tuple[str, str, bool]


@dataclass
class Context:
    """Places among the page's snippets. The `shared` ones stand outside every entity's part, and may be of all."""

    own: list[int]
    shared: list[int] = field(default_factory=list)


def whole_page(snippets: Sequence[Snippet]) -> list[Context]:
    return [Context(list(range(len(snippets))))]


def contexts_in(snippets: Sequence[Snippet], scores: Floats, named: Floats, is_headed: bool) -> list[Context]:
    """Each entity has a labelled name. `named` says how far a snippet's label or slot is each attribute's.

    With `is_headed`, names usually are headings, and a page with a good one is about that alone.
    """
    anchors = _anchors(snippets, scores, named)
    if len(anchors) <= 1 or (is_headed and _heading_is_name(snippets, scores, anchors)):
        return whole_page(snippets)
    candidates = np.flatnonzero((scores > 0).any(axis=1)).tolist()
    contexts = _by_rows(snippets, anchors, candidates)
    if not contexts:
        labelled = [place for place in candidates if named[place].max() > LABELLED]
        contexts = _in_order(snippets, anchors, labelled, candidates)
    filled = sum((scores[context.own, NAME + 1 :] > 0).any() for context in contexts)
    return contexts if filled > max(1, len(contexts) / 2) else whole_page(snippets)


def _heading_is_name(snippets: Sequence[Snippet], scores: Floats, anchors: list[int]) -> bool:
    headings = (scores[place, NAME] for place, snippet in enumerate(snippets) if snippet.setting.heading >= H1)
    return bool(max(headings, default=0) > np.median(scores[anchors, NAME]) - _HEADING_MARGIN)


def _by_field(snippets: Sequence[Snippet], places: Iterable[int]) -> list[list[int]]:
    """The places, grouped by label and by how the value was cut out."""
    groups: defaultdict[_Field, list[int]] = defaultdict(list)
    for place in places:
        snippet = snippets[place]
        groups[snippet.label, snippet.part, bool(snippet.row)].append(place)
    return list(groups.values())


def _anchors(snippets: Sequence[Snippet], scores: Floats, named: Floats) -> list[int]:
    """The names under the one label that has the surest; of a table's rows, rather than of its lines."""

    def worth(places: list[int]) -> float:
        is_repeated, is_in_row = len(places) > 1, bool(snippets[places[0]].row)
        return float(scores[places, NAME].max().round() + _REPEATED_LABEL * is_repeated + _IN_ROW * is_in_row)

    names = np.flatnonzero((scores[:, NAME] > 0) & (named[:, NAME] > LABELLED)).tolist()
    firm = (place for place in names if snippets[place].firm and not snippets[place].setting.aside)
    best = max(_by_field(snippets, firm), key=worth, default=[])
    if best and snippets[best[0]].row:
        return best
    return [next(repeats) for _, repeats in groupby(best, key=lambda place: key_of(snippets[place].text))]


def _by_rows(snippets: Sequence[Snippet], anchors: list[int], candidates: list[int]) -> list[Context]:
    """A context for each row with a name; none unless a table has several."""
    in_rows = [snippets[place] for place in anchors if snippets[place].row]
    tables = Counter(snippet.setting.box for snippet in in_rows)
    if max(tables.values(), default=0) <= 1:
        return []
    by_row = defaultdict(list)
    for place, snippet in enumerate(snippets):
        by_row[snippet.row].append(place)
    shared = [place for place in candidates if snippets[place].setting.box not in tables][:_MAX_SHARED]
    return [Context(by_row[row], shared) for row in dict.fromkeys(snippet.row for snippet in in_rows)]


def _in_order(
    snippets: Sequence[Snippet], anchors: list[int], labelled: list[int], candidates: list[int]
) -> list[Context]:
    """An entity's part begins with its table; or else with the first of the labels that come once for each."""
    tables = [snippets[place].setting.box for place in anchors]
    if all(tables) and len(set(tables)) == len(tables):
        starts, end = _table_bounds(snippets, tables)
    else:
        fields = _by_field(snippets, labelled)
        starts = _starts(snippets, anchors, fields)
        end = _end(snippets, anchors, fields, starts)
    shared = [place for place in candidates if not starts[0] <= place < end][:_MAX_SHARED]
    contexts = [Context([], shared) for _ in starts]
    for place in range(starts[0], end):
        contexts[bisect_right(starts, place) - 1].own.append(place)
    return contexts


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
