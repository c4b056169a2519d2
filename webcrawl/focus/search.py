"""BINGO!'s expert search: the crawl's pages by their cosine to a query."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from math import sqrt

from webcrawl.focus.tfidf import positive_idf, sublinear_tf
from webcrawl.text.normalize import fold, squeeze
from webcrawl.text.tokens import tokens_of

_ACCENTS = re.compile("[\u0300-\u036f]")
_SNIPPET = 160  # characters
_LEAD_IN = 30  # of those, before the first term
_MAX_MATCHES = 30  # of each term, that a snippet may start at


def cosines_to(query: str, texts: Sequence[str]) -> dict[int, float]:
    """By each text's place, its TF-IDF cosine to the query, if that is above 0."""
    wanted = Counter(_terms(query))
    having: Counter[str] = Counter()
    matches: dict[int, Counter[str]] = {}
    for place, text in enumerate(texts):
        terms = _terms(text, wanted)
        having.update(set(terms))
        if not wanted.keys().isdisjoint(terms):
            matches[place] = Counter(terms)

    def vector(counts: Counter[str]) -> dict[str, float]:
        weights = {term: sublinear_tf(n) * positive_idf(len(texts), having[term]) for term, n in counts.items()}
        length = sqrt(sum(weight * weight for weight in weights.values()))
        return {term: weights[term] / length for term in wanted if term in weights}

    asked = vector(wanted)
    return {
        place: sum(asked[term] * weight for term, weight in vector(counts).items()) for place, counts in matches.items()
    }


def snippet_of(text: str, query: str) -> str:
    """The stretch of the text with the most of the query's terms."""
    text = squeeze(text)
    found = [
        (match.start(), term)
        for term in set(_terms(query))
        for match in list(re.finditer(re.escape(term), text, re.IGNORECASE))[:_MAX_MATCHES]
    ]
    start = max(
        (at for at, _ in found),
        key=lambda at: (len({t for p, t in found if at <= p < at + _SNIPPET - _LEAD_IN}), -at),
        default=0,
    )
    start = max(0, start - _LEAD_IN)
    return "…" * (start > 0) + text[start : start + _SNIPPET] + "…" * (start + _SNIPPET < len(text))


def _terms(text: str, wanted: Counter[str] | None = None) -> list[str]:
    """Numbers count here; and a lone Chinese character does if it is asked for."""
    text = _ACCENTS.sub("", unicodedata.normalize("NFD", fold(text)))
    lone = (
        re.findall(r"(?<!\w)[\u3400-\u9fff](?!\w)", text)
        if wanted is None
        else [t for t in wanted if len(t) == 1 for _ in range(text.count(t))]
    )
    return tokens_of(text) + re.findall(r"\d{2,}", text) + lone
