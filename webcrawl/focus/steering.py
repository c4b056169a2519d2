"""Topics for the other spiders, which know a row, a thread or a story by a few words before they fetch it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from operator import mul

from webcrawl.focus.method import OTHERS
from webcrawl.focus.tfidf import idf
from webcrawl.text.tokens import tokens_of

_ENOUGH = 0.12  # of a text's weight, in a topic's terms
_KEY = 4.0  # what a term counts that is among the most frequent of a topic's bookmarks
_MAX_TERMS = 200_000
_MAX_KEYS = 10
_OFTEN = 3  # a term that a bookmark has so often counts twice
_BOOKMARK_SHARE = 0.8  # a term that so many of them have counts in full
_MAX_TEXT = 2000  # characters


class Steering:
    """A topic's terms are those that recur in its bookmarks. One counts less the more of the crawl's texts have it."""

    def __init__(self) -> None:
        self._terms: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._keys: dict[str, set[str]] = {}
        self._bookmarks: Counter[str] = Counter()
        self._seen: Counter[str] = Counter()
        self._texts = 0

    def add_bookmark(self, topic: str, text: str) -> None:
        self._bookmarks[topic] += 1
        counts = Counter(tokens_of(f"{topic.replace('/', ' ')} {text}"))
        self._terms[topic].update({term: 1 + (count >= _OFTEN) for term, count in counts.items()})
        self._counts[topic].update(counts)
        frequent = self._counts[topic].most_common(_MAX_KEYS)
        self._keys[topic] = {term for term, count in frequent if 2 * count > frequent[0][1]}

    def meet(self, texts: Iterable[str]) -> None:
        """Take note of a page's texts, before any of them is judged."""
        if len(self._seen) < _MAX_TERMS:
            for text in texts:
                self._seen.update(set(tokens_of(text)))
                self._texts += 1

    def judge(self, text: str) -> tuple[str | None, float]:
        """The text's topic, if it has one, and how much of it speaks for that."""
        weights = {term: idf(self._texts + 1, self._seen[term]) for term in tokens_of(text[:_MAX_TEXT])}
        total = sum(weights.values()) or 1.0

        def share(topic: str) -> float:
            terms, enough = self._terms[topic], max(1.0, self._bookmarks[topic] * _BOOKMARK_SHARE)
            keys = self._keys[topic]
            strengths = (_KEY if term in keys else min(1.0, terms[term] / enough) ** 2 for term in weights)
            return min(1.0, sum(map(mul, weights.values(), strengths)) / total)

        score, topic = max(((share(topic), topic) for topic in self._terms), default=(0.0, OTHERS))
        return (topic, score) if score >= _ENOUGH and topic != OTHERS else (None, 0.0)
