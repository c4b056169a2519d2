"""Cutting a page that is about several entities into a context for each."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from webcrawl.filling.attributes import key_of
from webcrawl.filling.snippets import Snippet
from webcrawl.filling.templates import Floats

_MAX_SHARED = 300


@dataclass
class Context:
    """Places among the page's snippets. The `shared` ones stand outside every entity's part, and may be of all."""

    own: list[int]
    shared: list[int] = field(default_factory=list)


def contexts_in(snippets: Sequence[Snippet], scores: Floats, named: Floats, is_headed: bool) -> list[Context]:
    """Each entity has a labelled name. `named` says how far a snippet's label or slot is each attribute's.

    With `is_headed`, names usually are headings, and a page with a good one is about that alone.
    """
    anchors = _anchors(snippets, scores, named)
    heads = (scores[n, 0] for n, snippet in enumerate(snippets) if snippet.setting.heading > 1)
    if len(anchors) < 2 or (is_headed and max(heads, default=0) > np.median(scores[anchors, 0]) - 3):
        return [Context(list(range(len(snippets))))]
    telling = np.flatnonzero((scores > 0).any(axis=1)).tolist()
    rows = Counter(snippets[n].setting.box for n in anchors if snippets[n].row)
    if max(rows.values(), default=0) > 1:
        by_row = defaultdict(list)
        for place, snippet in enumerate(snippets):
            by_row[snippet.row].append(place)
        shared = [n for n in telling if snippets[n].setting.box not in rows]
        contexts = [
            Context(by_row[row], shared[:_MAX_SHARED]) for row in dict.fromkeys(snippets[n].row for n in anchors) if row
        ]
    else:
        contexts = _in_order(snippets, anchors, [n for n in telling if named[n].max() > 0.5], telling)
    filled = sum((scores[context.own, 1:] > 0).any() for context in contexts)
    return contexts if filled > max(1, len(contexts) / 2) else [Context(list(range(len(snippets))))]


def _anchors(snippets: Sequence[Snippet], scores: Floats, named: Floats) -> list[int]:
    """The names under the one label that has the surest; of a table's rows, rather than of its lines."""
    by_label: defaultdict[tuple[str, str, bool], list[int]] = defaultdict(list)
    for place in np.flatnonzero((scores[:, 0] > 0) & (named[:, 0] > 0.5)).tolist():
        snippet = snippets[place]
        if snippet.firm and not snippet.setting.aside:
            by_label[snippet.label, snippet.part, bool(snippet.row)].append(place)
    best = max(
        by_label.values(),
        key=lambda places: scores[places, 0].max().round() + 3 * (len(places) > 1) + bool(snippets[places[0]].row),
        default=[],
    )
    if best and snippets[best[0]].row:
        return best
    keys = [key_of(snippets[place].text) for place in best]
    return [place for n, place in enumerate(best) if not n or keys[n] != keys[n - 1]]


def _in_order(
    snippets: Sequence[Snippet], anchors: list[int], labelled: list[int], telling: list[int]
) -> list[Context]:
    """An entity's part begins with its table; or else with the first of the labels that come once for each."""
    boxes = [snippets[place].setting.box for place in anchors]
    firsts = {snippet.setting.box: place for place, snippet in reversed(list(enumerate(snippets)))}
    lasts = {snippet.setting.box: place for place, snippet in enumerate(snippets)}
    lines = {snippet.line: place for place, snippet in reversed(list(enumerate(snippets))) if not snippet.row}
    if all(boxes) and len(set(boxes)) == len(boxes):
        starts, end = [firsts[box] for box in boxes], lasts[boxes[-1]] + 1
    else:
        by_label = defaultdict(list)
        for place in labelled:
            by_label[snippets[place].label, snippets[place].part, bool(snippets[place].row)].append(place)
        starts = min((places for places in by_label.values() if len(places) == len(anchors)), default=anchors)
        if len({snippets[place].line for place in starts}) == len(starts):
            starts = [min(place, lines.get(snippets[place].line, place)) for place in starts]
        # The last part ends with the last of its labels that another part has too.
        recurring = (
            places[-1] for places in by_label.values() if len(places) > 1 and starts[0] <= places[0] < starts[-1]
        )
        line = snippets[max([anchors[-1], *recurring])].line
        end = max(place for place, snippet in enumerate(snippets) if snippet.line <= line) + 1
    shared = [place for place in telling if not starts[0] <= place < end][:_MAX_SHARED]
    contexts = [Context([], shared) for _ in starts]
    for place in range(starts[0], end):
        contexts[bisect_right(starts, place) - 1].own.append(place)
    return contexts
