"""Cai Wei, Wang Yongcheng and Yin Zhonghang's method: what a headline has in common with its related links' titles.

A subject gene is two characters that follow each other in both. Genes that overlap in both are chained, and the chain
that occurs most is the subject. The paper leaves its cure of false chains unsaid: we part chains at punctuation, and
take Latin words and numbers whole. It also leaves ties open: the longer chain wins.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from webcrawl.text.normalize import plain_forms

_UNIT = re.compile(r"[A-Za-z0-9]+|\S")


def subject_genes(headline: str, titles: Iterable[str]) -> list[tuple[str, int]]:
    """The chains, each with the number of titles that have it, the subject first."""
    text = plain_forms(headline)
    units = list(_UNIT.finditer(text))
    others = [[unit.casefold() for unit in _UNIT.findall(plain_forms(title))] for title in titles]
    own = [unit[0].casefold() for unit in units]
    spans = {
        tuple(own[start:end]): text[units[start].start() : units[end - 1].end()]
        for other in others
        for start, end in _chains(own, other)
    }
    joined = [f" {' '.join(other)} " for other in others]
    counts = {
        name: sum(f" {' '.join(chain)} " in title for title in joined) for chain, name in spans.items() if len(name) > 1
    }
    return sorted(counts.items(), key=lambda pair: (-pair[1], -len(pair[0])))


def _chains(own: list[str], other: list[str]) -> Iterator[tuple[int, int]]:
    places = defaultdict(list)  # the paper's table of where each character stands in the title
    for place, unit in enumerate(other):
        if unit.isalnum():
            places[unit].append(place)
    shared = {(n, place) for n, unit in enumerate(own) for place in places.get(unit, ())}
    for start, place in sorted(shared):
        if (start - 1, place - 1) not in shared:
            length = 1
            while (start + length, place + length) in shared:
                length += 1
            yield start, start + length
