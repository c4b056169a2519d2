"""Kleinberg's HITS on a topic's part of the link graph, and BINGO!'s archetypes."""

from dataclasses import dataclass, field
from heapq import nlargest

import networkx as nx
import numpy as np

from webcrawl.focus.graph import Graph
from webcrawl.focus.reading import Floats

_ROOT = 100  # the topic's best pages
_MAX_HUBS = 60  # further pages, that link to most of those
_MAX_EDGES = 4000
_UNREAD = 0.1  # what a link is worth while nothing is known of its target
_MIN_ROOT = 0.3  # the confidence of a page in the root set
_GOOD_TARGET = 0.5  # that of a link's target, for the link to count toward a hub
_LINK_SMOOTHING, _LINK_DAMPING = 10, 0.25  # of a page's count of links, by which each of them is divided
_MIN_NODES = 3
_MAX_ARCHETYPES = 40
_MIN_AUTHORITIES = 10  # among which archetypes are sought; else the better half
_SURE = 0.8  # an archetype's confidence
_MARGIN_SHARE, _MARGIN_SLACK = 0.5, 0.6  # its margin is above this share of the bookmarks', less the slack


@dataclass(frozen=True)
class Ranks:
    """Each score is a share of the best."""

    hubs: dict[int, float] = field(default_factory=dict)
    authorities: dict[int, float] = field(default_factory=dict)


def rank(graph: Graph, confidence: dict[int, float]) -> Ranks:
    """`confidence` is that of the pages learned from. A link weighs as much as its target is on the topic."""
    worth = np.full(len(graph), _UNREAD, np.float32)
    worth[list(confidence)] = list(confidence.values())
    base = _base_set(graph, confidence, worth)
    degrees = np.array([len(graph.links[node]) for node in base])
    sources, targets = np.repeat(base, degrees), np.concatenate([graph.links[node] for node in base])
    if not len(targets):
        return Ranks()
    # A page that links to everything is no hub of this topic.
    weights = worth[targets] / (degrees + _LINK_SMOOTHING).repeat(degrees) ** _LINK_DAMPING
    kept = np.argsort(-weights * np.bincount(targets)[targets], kind="stable")[:_MAX_EDGES]
    web = nx.DiGraph()
    web.add_weighted_edges_from(
        zip(sources[kept].tolist(), targets[kept].tolist(), (weights[kept] + 1e-6).tolist(), strict=True)
    )
    if len(web) < _MIN_NODES:
        return Ranks()
    try:
        found = nx.hits(web, max_iter=300, tol=1e-4, nstart=dict.fromkeys(web, 1.0), normalized=False)
    except nx.PowerIterationFailedConvergence:
        return Ranks()
    return Ranks(*map(_as_shares, found))


def _base_set(graph: Graph, confidence: dict[int, float], worth: Floats) -> list[int]:
    """The root set of the topic's best pages, and the pages that link to most of the good ones."""
    root = [node for node in nlargest(_ROOT, confidence, key=confidence.__getitem__) if confidence[node] > _MIN_ROOT]
    hubs = nlargest(_MAX_HUBS, confidence, key=lambda node: int((worth[graph.links[node]] > _GOOD_TARGET).sum()))
    return list(dict.fromkeys(root + hubs))


def _as_shares(scores: dict[int, float]) -> dict[int, float]:
    """The eigenvector may come with either sign."""
    top = max(map(abs, scores.values()))
    return {node: abs(score) / top for node, score in scores.items() if abs(score) > 1e-9 * top}


def archetypes(
    confidence: dict[int, float], margins: dict[int, float], ranks: Ranks, bookmarks: list[int]
) -> list[int]:
    """The pages best by the SVM among the better authorities.

    The paper wants more than the bookmarks' mean margin, which no page has once the SVM is fitted to so few. Our floor
    is half of that, and high confidence, which is tied to the bookmarks.
    """
    floor = _MARGIN_SHARE * float(np.mean([margins[node] for node in bookmarks])) - _MARGIN_SLACK
    read = sorted((node for node in margins if node in ranks.authorities), key=lambda node: -ranks.authorities[node])
    better = read[: max(_MIN_AUTHORITIES, len(read) // 2)]
    sure = (node for node in better if node not in bookmarks and confidence[node] > _SURE and margins[node] > floor)
    return nlargest(_MAX_ARCHETYPES, sure, key=margins.__getitem__)
