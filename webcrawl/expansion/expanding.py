"""From seeds to a ranked set."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np

from webcrawl.expansion.graph import Array, ListGraph
from webcrawl.expansion.thresholding import threshold
from webcrawl.expansion.voting import vote

METHODS: dict[str, Callable[[ListGraph, Array], tuple[Array, Array, Array]]] = {
    "voting": vote,
    "static-jaccard": partial(threshold, measure="jaccard", dynamic=False),
    "static-cosine": partial(threshold, measure="cosine", dynamic=False),
    "dynamic-jaccard": partial(threshold, measure="jaccard", dynamic=True),
    "dynamic-cosine": partial(threshold, measure="cosine", dynamic=True),
}

_OUTSIDERS = 100  # that are ranked beyond the cut-off
_LISTS_PER_PAGE = 3  # that are looked at for each page wanted, since one page may have several


@dataclass(frozen=True)
class Candidate:
    name: str
    score: float
    member: bool
    seed: bool = False


def expand(graph: ListGraph, seeds: Iterable[str], method: str = "voting") -> list[Candidate]:
    """The seeds that occur, then the other members, then the best of the rest."""
    found = np.array(list(dict.fromkeys(n for seed in seeds if (n := graph.find(seed)) is not None)), np.int64)
    if not len(found):
        return []
    names, scores, inside = METHODS[method](graph, found)
    others = np.flatnonzero(~np.isin(names, found) & (scores > 0))
    order = others[np.lexsort((-scores[others], ~inside[others]))][: inside.sum() + _OUTSIDERS]
    ranked = zip(names[order].tolist(), scores[order].round(4).tolist(), inside[order].tolist(), strict=True)
    given = [Candidate(graph.names[name], 1.0, member=True, seed=True) for name in found]
    return given + [Candidate(graph.names[name], score, member) for name, score, member in ranked]


def support(graph: ListGraph, candidates: list[Candidate], count: int = 3) -> list[list[str]]:
    """For each candidate, the pages of those of its lists that have the most members for their length."""
    numbers = np.array([graph.find(candidate.name) for candidate in candidates], np.int64)
    members = numbers[[candidate.member for candidate in candidates]]
    worth = np.zeros(len(graph.urls))
    lists, held = graph.up(members, np.ones(len(members)))
    worth[lists] = held**2 / graph.sizes[lists]
    best = (
        own[np.argsort(-worth[own], kind="stable")[: _LISTS_PER_PAGE * count]] for own in map(graph.lists_of, numbers)
    )
    return [list(dict.fromkeys(graph.urls[n] for n in own))[:count] for own in best]
