"""Kleinberg's HITS on a topic's part of the link graph, and BINGO!'s archetypes."""

from dataclasses import dataclass, field

import networkx as nx
import numpy as np

from webcrawl.focus.graph import Graph

_ROOT = 100  # the topic's best pages
_MAX_HUBS = 60  # further pages, that link to most of those
_MAX_EDGES = 4000
_UNREAD = 0.1  # what a link is worth while nothing is known of its target
_MAX_ARCHETYPES = 40


@dataclass(frozen=True)
class Ranks:
    """Each score is a share of the best."""

    hubs: dict[int, float] = field(default_factory=dict)
    authorities: dict[int, float] = field(default_factory=dict)


def rank(graph: Graph, confidence: dict[int, float]) -> Ranks:
    """`confidence` is that of the pages learned from. A link weighs as much as its target is on the topic."""
    worth = np.full(len(graph), _UNREAD, np.float32)
    worth[list(confidence)] = list(confidence.values())
    root = sorted(confidence, key=lambda node: -confidence[node])[:_ROOT]
    on_topic = {node: float((worth[graph.links[node]] > 0.5).sum()) for node in confidence}
    base = list(
        dict.fromkeys(
            [*(n for n in root if confidence[n] > 0.3), *sorted(on_topic, key=lambda n: -on_topic[n])[:_MAX_HUBS]]
        )
    )
    sources = np.repeat(base, [len(graph.links[node]) for node in base])
    targets = np.concatenate([graph.links[node] for node in base])
    if not len(targets):
        return Ranks()
    # A page that links to everything is no hub of this topic.
    weights = (
        worth[targets]
        / np.array([len(graph.links[node]) + 10 for node in base]).repeat([len(graph.links[n]) for n in base]) ** 0.25
    )
    kept = np.argsort(-weights * np.bincount(targets)[targets], kind="stable")[:_MAX_EDGES]
    web = nx.DiGraph()
    web.add_weighted_edges_from(
        zip(sources[kept].tolist(), targets[kept].tolist(), (weights[kept] + 1e-6).tolist(), strict=True)
    )
    if len(web) < 3:
        return Ranks()
    try:
        found = nx.hits(web, max_iter=300, tol=1e-4, nstart=dict.fromkeys(web, 1.0), normalized=False)
    except nx.PowerIterationFailedConvergence:
        return Ranks()
    return Ranks(*map(_as_shares, found))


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
    floor = 0.5 * float(np.mean([margins[node] for node in bookmarks]))
    read = sorted((node for node in margins if node in ranks.authorities), key=lambda node: -ranks.authorities[node])
    sure = (node for node in read[: max(10, len(read) // 2)] if node not in bookmarks and confidence[node] > 0.8)
    return sorted((node for node in sure if margins[node] > floor - 0.6), key=lambda node: -margins[node])[
        :_MAX_ARCHETYPES
    ]
