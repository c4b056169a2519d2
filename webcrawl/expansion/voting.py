"""Purity-weighted voting. A list votes for its names by how many of them are believed to be members already.

A score of 1 means "as well supported as a seed", so one cut-off serves small and large sets.
"""

import numpy as np

from webcrawl.expansion.graph import Array, ListGraph, values_at
from webcrawl.text.tokens import has_chinese

CUT_OFF = 0.25

_MISSING_SEED = 0.02  # what a list's first vote is multiplied by for each seed that it lacks
_ROUNDS = 2  # more drift into the wider class
_FAINT = 0.003  # a name with a lower score takes no part in the next round
_SAME_SUFFIX = 0.5  # the least score of a name that ends as a seed does
_SHORT_LIST = 3  # times the size of the seeds' shortest
_SIZE_POWER = 2.5  # by which a list's size lowers its first vote
_PURITY_POWER, _LAST_PURITY_POWER = 3, 4  # of the share of a list that is believed to be members
_SEED_POWER, _SEED_SMOOTHING = 3, 0.5  # of the count of seeds in a list
_FULL_MEMBER = 0.4  # the score from which a name counts as a seed does, in the last vote
_NEAR_CUT_OFF = 0.24  # names above it set the last vote's scale,
_WEAK_PERCENTILE = 25  # by this percentile of their votes
_MAX_LAST_VOTE = 1.5
_SAME_HEADER = 2.0  # what a list's weight gains under the header of the purest lists
_UNLINKED = 0.3  # where the seeds are links, a name that never is may be an abbreviation or a note


def vote(graph: ListGraph, seeds: Array) -> tuple[Array, Array, Array]:
    """The candidates, their scores, and which are inside the cut-off."""
    seeded, hits = graph.up(seeds, np.ones(len(seeds)))
    # Short lists with every seed lead, which picks the narrowest class that fits.
    names, scores = _tally(
        graph, seeds, seeded, _MISSING_SEED ** (hits.max() - hits) / graph.sizes[seeded] ** _SIZE_POWER
    )
    suffixed = _with_seed_suffix(graph, seeds, seeded[hits == hits.max()])
    for _ in range(_ROUNDS):
        scores = np.maximum(scores, _SAME_SUFFIX * np.isin(names, suffixed))
        lists, mass = _believed(graph, seeds, names, scores, np.minimum(scores, 1))
        seed_counts = values_at(seeded, hits, lists) + _SEED_SMOOTHING
        weights = _purity(graph, lists, mass) ** _PURITY_POWER * mass * seed_counts**_SEED_POWER
        if len(lists):
            names, scores = _tally(graph, seeds, lists, weights)
    scores = np.maximum(scores, _SAME_SUFFIX * np.isin(names, suffixed))
    scores = np.sqrt(scores * _among_members(graph, seeds, names, scores))
    if graph.is_linked[seeds].all():
        scores = scores * np.where(graph.is_linked[names], 1, _UNLINKED)
    return names, scores, scores >= CUT_OFF


def _with_seed_suffix(graph: ListGraph, seeds: Array, lists: Array) -> Array:
    """The names in the seeds' shortest lists that end as a seed does. In Chinese that says their kind: 区, 县."""
    endings = {graph.names[seed][-1] for seed in seeds if has_chinese(graph.names[seed][-2:])}
    sizes = graph.sizes[lists]
    short = lists[sizes <= _SHORT_LIST * sizes.min()] if endings else lists[:0]
    return np.array(
        [n for n in graph.down(short, np.ones(len(short)))[0].tolist() if graph.names[n][-1] in endings], np.int64
    )


def _purity(graph: ListGraph, lists: Array, members: Array) -> Array:
    return np.asarray(members / (graph.sizes[lists] + 1))


def _tally(graph: ListGraph, seeds: Array, lists: Array, weights: Array) -> tuple[Array, Array]:
    names, sums = graph.down(lists, weights)
    return names, sums / values_at(names, sums, seeds).mean()


def _believed(graph: ListGraph, seeds: Array, names: Array, scores: Array, beliefs: Array) -> tuple[Array, Array]:
    """The lists that hold more than one member, as far as is believed, and how many."""
    is_seed = np.isin(names, seeds)
    kept = is_seed | (scores > _FAINT)
    lists, mass = graph.up(names[kept], np.where(is_seed, 1.0, beliefs)[kept])
    return lists[mass > 1], mass[mass > 1]


def _among_members(graph: ListGraph, seeds: Array, names: Array, scores: Array) -> Array:
    """A last vote in which seeds count no more than other members, measured against the weaker of those.

    It lifts members that seldom stand beside the seeds. Lists under the header of the purest ones count more.
    """
    lists, mass = _believed(graph, seeds, names, scores, np.minimum(scores / _FULL_MEMBER, 1))
    if not len(lists):
        return scores
    weights, headers = _purity(graph, lists, mass) ** _LAST_PURITY_POWER, graph.headers[lists]
    by_header = np.bincount(headers, weights * (headers > 0))
    weights *= 1 + _SAME_HEADER * by_header[headers] / (by_header.max() or 1)
    votes = values_at(*graph.down(lists, weights), names)
    weak = np.percentile(votes[scores > _NEAR_CUT_OFF], _WEAK_PERCENTILE)
    return np.asarray(np.minimum(votes / (weak or 1), _MAX_LAST_VOTE))
