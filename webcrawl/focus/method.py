"""The ingredients of a focused crawl, each with its weight. 0 takes one out, as the benchmark does."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Method:
    likeness: float = 1.0  # to the bookmarks, in a page's confidence
    svm: float = 0.3  # its margin, in a page's confidence
    archetypes: bool = True
    learned: float = 1.0  # the regressions on a link's address, context and sources
    words: float = 1.0  # the topic's terms in a link's address, text and context
    source: float = 0.0  # the confidence of the pages that a link stands on
    hubs: float = 0.3  # a page's hub score, in what a link to it was worth
    authority: float = 1.0
    name: float = 1.0  # the topic's name in a link's text or address
    named: float = 0.0
    address: float = 0.5
    anchor: float = 0.5
    around: float = 0.6
    mean: float = 0.0
    votes: float = 0.0
    degree: float = 0.0
    lead: int = 100
    growth: int = 30  # pages of hard focus for each topic


PAPER = Method(likeness=0, svm=3, learned=0, words=0, source=5, hubs=0, authority=0)
