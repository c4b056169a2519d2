"""The spans of a headline that could be its subject, each with its features."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from math import log, log1p

from webcrawl.subjects.genes import subject_genes
from webcrawl.text.normalize import plain_forms
from webcrawl.text.tokens import grammar_words, has_chinese

Features = dict[str, float]

_BODY = 6000  # characters that are looked at
_LEAD = 300
_MAX_HEADLINE = 200
_MAX_OCCURRENCES = 20  # whose neighbours are compared
_CLAUSE = {
    "zh": re.compile(r"(?:[\w$%]|(?<=[A-Za-z0-9])[ .-](?=[A-Za-z0-9]))+"),
    "en": re.compile(r"(?:[\w$£€%&]|(?<=\w)[-.,’'](?=\w)(?!s\b)|(?<=\w) (?=[\w$£€]))+"),
}
_UNIT = {"zh": re.compile(r"[A-Za-z0-9.$%]+|[^ -]"), "en": re.compile(r"\S+")}
_WORD = re.compile(r"[^\W_]+")
_LONGEST = {"zh": 8, "en": 4}


@dataclass
class Evidence:
    """All that a page says of its subject. `links` are the titles of its related links."""

    headline: str
    body: str = ""
    keywords: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    description: str = ""

    @cached_property
    def language(self) -> str:
        return "zh" if has_chinese(self.headline) else "en"


def candidates(evidence: Evidence) -> dict[str, Features]:
    page = _Page(evidence)
    found: dict[str, Features] = {}
    for clause in _CLAUSE[page.language].finditer(page.headline):
        units = list(_UNIT[page.language].finditer(page.headline, *clause.span()))
        for first, last in _ranges(page.language, [unit[0] for unit in units]):
            start, end = units[first].start(), units[last].end()
            if page.headline[start:end] not in found:
                before = page.headline[units[first - 1].start() : end] if first else None
                after = page.headline[start : units[last + 1].end()] if last + 1 < len(units) else None
                found[page.headline[start:end]] = page.features(start, end, before, after)
    return found


def _ranges(language: str, units: list[str]) -> Iterator[tuple[int, int]]:
    """The first and last unit of each span. No span is one character, or has a stop word at an edge."""
    edges = [place for place, unit in enumerate(units) if not _is_stop_word(language, unit)]
    longest = _LONGEST[language]
    for index, first in enumerate(edges):
        for last in edges[index : index + longest]:
            if last - first < longest and (last > first or len(units[first]) > 1):
                yield first, last


def _is_stop_word(language: str, unit: str) -> bool:
    is_acronym = unit.isupper() and len(unit) > 1
    return not is_acronym and unit.lower() in grammar_words("stop" if language == "en" else "particles")


class _Page:
    def __init__(self, evidence: Evidence) -> None:
        self.language = evidence.language
        self.headline = plain_forms(evidence.headline)[:_MAX_HEADLINE]
        self._cased = plain_forms(evidence.body[:_BODY]).replace(self.headline, " ")
        self._body = self._plain(self._cased)
        self._keywords = {self._plain(plain_forms(word)) for word in evidence.keywords}
        self._all_keywords = "|".join(self._keywords)
        self._links = self._plain(plain_forms(" | ".join(evidence.links)))
        self._description = self._plain(plain_forms(evidence.description).replace(self.headline, " "))
        self._gene = next((self._plain(gene) for gene, _ in subject_genes(self.headline, evidence.links)), None)
        self._counts: dict[str, int] = {}

    def features(self, start: int, end: int, before: str | None, after: str | None) -> Features:
        text = self.headline[start:end]
        plain, count = self._plain(text), self._count(text)
        size = (
            log(min(len(text.encode()) / 3 + 1e-9, 8) / 2 + 0.01) if self.language == "zh" else log(text.count(" ") + 1)
        )
        continuing = [self._count(longer) / count if longer and count else 0.0 for longer in (before, after)]
        return {
            "count": log1p(count),
            "count_by_size": log1p(count) * size,
            "size": size,
            "absent": not count,
            "early": 1 - start / len(self.headline),
            "keyword": plain in self._keywords,
            "in_keywords": plain in self._all_keywords,
            "in_links": log1p(self._links.count(plain)),
            "gene": plain == self._gene,
            "in_description": plain in self._description,
            "in_lead": plain in self._body[:_LEAD],
            "fragment": min(1.0, max(continuing)),
            "starts_clause": before is None,
            "ends_clause": after is None,
            "quoted": self.headline[start - 1 : start] in tuple("“\"‘'《「") and after is None,
            "digit_first": text[0].isdigit(),
        } | (self._chinese(text, count) if self.language == "zh" else self._english(text, count))

    def _chinese(self, text: str, count: int) -> Features:
        weak, body = grammar_words("weak"), self._body
        plain = self._plain(text)
        places = [match.span() for match in re.finditer(re.escape(plain), body)][:_MAX_OCCURRENCES] if count > 1 else []
        # A word has many different neighbours; a piece of one has few.
        variety = min(len({body[a - 1 : a] for a, _ in places}), len({body[b : b + 1] for _, b in places}))
        return {
            "little_word": not grammar_words("particles").isdisjoint(text),
            "weak_edge": (text[0] in weak) + (text[-1] in weak),
            "verb": any(text[n : n + 2] in grammar_words("verbs") for n in range(len(text) - 1)),
            "two_long": len(text) == 2,
            "odd": len(text) in (5, 7),
            "variety": log1p(variety),
            "latin": any(sign.isascii() and sign.isalpha() for sign in text),
            "ends_loosely": not self._count(text[-2:]),
            "begins_loosely": not self._count(text[:2]),
        }

    def _english(self, text: str, count: int) -> Features:
        words = text.lower().split()
        capitalised = sum(
            self._cased.count(form)
            for form in {text, text.title()}
            if form[0].isupper() and form.split()[-1][0].isupper()
        )
        return {
            "little_word": not grammar_words("stop").isdisjoint(words),
            "capitalised": min(1.0, capitalised / count) if count else 0.0,
            "verb": words[-1].endswith(("ed", "ing", "ly")),
            "words_count": sum(log1p(self._count(word)) for word in words) / len(words),
        }

    def _plain(self, text: str) -> str:
        """In English with a space around each word, so that only whole words are found."""
        return text.lower() if self.language == "zh" else f" {'  '.join(_WORD.findall(text.lower()))} "

    def _count(self, text: str) -> int:
        if text not in self._counts:
            self._counts[text] = self._body.count(self._plain(text))
        return self._counts[text]
