"""The ingredients of a focused crawl, each with its weight. 0 takes one out, as the benchmark does."""

from dataclasses import dataclass

OTHERS = "others"  # the topic whose bookmarks are negative examples
UNNAMED = "topic"  # that of bookmarks which were given none


@dataclass(frozen=True)
class Method:
    likeness: float = 1.0  # to the bookmarks, in a page's confidence
    svm: float = 0.3  # its margin, in a page's confidence
    archetypes: bool = True
    learned: float = 1.0  # the regressions on a link's address, context and sources
    words: float = 1.0  # the topic's terms in a link's address, text and context
    name: float = 1.0  # the topic's own name in a link, or in a page's lead
    source: float = 0.0  # the confidence of the best page that a link stands on
    votes: float = 1.5  # that of all of them
    hubs: float = 0.5  # a page's hub score, in what a link to it was worth
    authority: float = 1.0
    growth: int = 30  # pages of hard focus for each topic


PAPER = Method(likeness=0, svm=3, learned=0, words=0, name=0, source=5, votes=0, hubs=0, authority=0)


def is_under(topic: str, other: str) -> bool:
    """Whether a topic is the other, or one of its subtopics."""
    return f"{topic}/".startswith(f"{other}/")
