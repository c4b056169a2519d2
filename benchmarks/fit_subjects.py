"""Refit webcrawl/subjects/weights.toml, and print how the fit does on sites that it has not seen.

The folder has pages.warc.gz, and gold.jsonl with each page's `url`, `site` and accepted `subjects`.
"""

import argparse
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import softmax

from benchmarks.harness import pages_in
from demo.commands import read_feed
from webcrawl.news import find_article
from webcrawl.subjects import ranking, subject_genes
from webcrawl.subjects.spans import Evidence, candidates

Vector = NDArray[np.float64]

# Where the fit starts, and toward which it is drawn: with so few pages, what is plausible counts too.
PRIOR = {
    "zh": {
        "count": 1.2,
        "count_by_size": 2.0,
        "absent": -0.6,
        "early": 1.2,
        "keyword": 0.9,
        "in_links": 0.4,
        "gene": 0.3,
        "fragment": -1.0,
        "little_word": -0.6,
        "weak_edge": -0.5,
        "digit_first": -0.8,
        "two_long": -1.0,
        "verb": -0.6,
    },
    "en": {
        "count": 1.1,
        "count_by_size": 1.7,
        "size": 0.9,
        "absent": -0.5,
        "early": 0.9,
        "keyword": 0.8,
        "gene": 0.3,
        "fragment": -0.4,
        "little_word": -0.6,
        "starts_clause": 0.6,
        "capitalised": 1.7,
        "verb": -0.4,
    },
}
PENALTY = 1.0
FOLDS = 10


@dataclass
class Story:
    site: str
    evidence: Evidence
    accepted: list[str]

    def __post_init__(self) -> None:
        spans = candidates(self.evidence)
        self.names = list(next(iter(spans.values())))
        self.features = np.array([list(features.values()) for features in spans.values()], dtype=float)
        # An exact answer counts for more, or the fit would learn to cut words.
        self.right = np.array([max(_likeness(span, answer) for answer in self.accepted) ** 3 for span in spans])

    def is_right(self, phrase: str) -> bool:
        return any(_likeness(phrase, answer) for answer in self.accepted)


def _likeness(one: str, other: str) -> float:
    short, long = sorted(("".join(filter(str.isalnum, text.casefold())) for text in (one, other)), key=len)
    return len(short) / len(long) if short in long and len(short) >= 0.6 * len(long) else 0.0


def fit(stories: list[Story], language: str) -> dict[str, float]:
    """Softmax over each page's spans, for the greatest probability of the accepted ones."""
    own = [story for story in stories if story.evidence.language == language and story.right.any()]
    prior = np.array([PRIOR[language].get(name, 0.0) for name in own[0].names])

    def loss(weights: Vector) -> tuple[float, Vector]:
        value, slope = PENALTY * float(np.sum((weights - prior) ** 2)), 2 * PENALTY * (weights - prior)
        for story in own:
            chance = softmax(story.features @ weights)
            good = chance * story.right
            value -= np.log(good.sum())
            slope += (chance - good / good.sum()) @ story.features
        return value, slope

    return dict(zip(own[0].names, minimize(loss, prior, jac=True).x.round(1).tolist(), strict=True))


def main(folder: Path) -> None:
    gold = {row["url"]: row for row in read_feed(folder / "gold.jsonl")}
    pages = pages_in([folder / "pages.warc.gz"])
    stories = [
        Story(gold[p.url]["site"], ranking.evidence_of(p, find_article(p)), gold[p.url]["subjects"]) for p in pages
    ]
    sites, first, among = sorted({story.site for story in stories}), 0, 0
    for held in (sites[fold::FOLDS] for fold in range(FOLDS)):
        weights = {
            language: fit([story for story in stories if story.site not in held], language) for language in PRIOR
        }
        for story in (story for story in stories if story.site in held):
            right = list(map(story.is_right, ranking.rank_subjects(story.evidence, weights)))
            first, among = first + right[0], among + any(right[:3])
    paper = sum(
        s.is_right(gene) for s in stories for gene, _ in subject_genes(s.evidence.headline, s.evidence.links)[:1]
    )
    print(f"on unseen sites: subject {first / len(stories):.3f}, top3 {among / len(stories):.3f}")
    print(f"the paper's method alone: {paper / len(stories):.3f}")
    tables = (
        f"[{language}]\n" + "".join(f"{k} = {v + 0}\n" for k, v in fit(stories, language).items()) for language in PRIOR
    )
    Path(ranking.__file__).with_name("weights.toml").write_text("\n".join(tables))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    main(parser.parse_args().folder)
