"""Ranking a headline's spans by all the evidence, the paper's genes included.

weights.toml has a weight for each feature of spans.py. `python -m benchmarks.fit_subjects` refits them.
"""

import re
import tomllib
from functools import cache
from importlib.resources import files

from webcrawl.dom.metadata import meta_of
from webcrawl.news import Article
from webcrawl.page import Page
from webcrawl.subjects.spans import Evidence, Features, candidates

Weights = dict[str, dict[str, float]]

_SHOWN = 5
_MOST = 0.6  # share of a span
_EDGE = 3  # Chinese characters


def subjects_of(page: Page, article: Article) -> list[str]:
    return rank_subjects(evidence_of(page, article))


def evidence_of(page: Page, article: Article) -> Evidence:
    meta = meta_of(page)
    keywords = re.split(
        r"[,，;；、|]|(?<=[^\x00-\x7f]) ",
        ",".join(meta.get(name, "") for name in ("keywords", "news_keywords", "article:tag")),
    )
    links = [link["title"] for link in article.related]
    return Evidence(
        article.title or "",
        article.text,
        [word.strip() for word in keywords if word.strip()],
        links,
        meta.get("description", ""),
    )


def rank_subjects(evidence: Evidence, weights: Weights | None = None) -> list[str]:
    """The best spans, the subject first. None of them holds another."""
    own = (weights or default_weights())[evidence.language]

    def score(features: Features) -> float:
        return sum(own[name] * value for name, value in features.items() if value)

    spans = candidates(evidence)
    chosen: list[str] = []
    for span in sorted(spans, key=lambda span: -score(spans[span])):
        if not any(_overlap(span.lower(), other.lower(), evidence.language) for other in chosen):
            chosen.append(span)
            if len(chosen) == _SHOWN:
                break
    return chosen


@cache
def default_weights() -> Weights:
    return tomllib.loads((files(__package__) / "weights.toml").read_text(encoding="utf-8"))


def _overlap(one: str, other: str, language: str) -> bool:
    """One lies in the other and is most of it; or, in Chinese, they share a word's worth at an edge."""
    short, long = sorted((one, other), key=len)
    if short in long:
        return len(short) >= _MOST * len(long)
    return language == "zh" and (one[-_EDGE:] in other or one[:_EDGE] in other)
