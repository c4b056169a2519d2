"""How well a label, or a class in the markup, names each attribute."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from webcrawl.filling.attributes import Attribute, key_of
from webcrawl.text.tokens import tokens_of
from webcrawl.words import words

_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])")
_STEM = 6  # letters by which "publisher" and "published" are alike
_NUMBERING_OR_REMARK = re.compile(r"^\W*[\d一二三四五六七八九十]{1,2}[.、)）]|[(（].*")
_LONG_LABEL = 30  # characters
_LONG_VALUE = 40

# What a match is worth, beside 1 for the column's own name.
_SYNONYM = 0.9
_INNER_LABEL = 0.9  # the last part of "outer / inner"
_OUTER_LABEL = 0.6
_OUTER_CLASS = 0.6  # of an element above the snippet's
_RIVAL_LIKENESS = 0.3  # of a label that is another attribute's
_NAME_POWER, _LABEL_POWER = 1.5, 0.7  # of the share of a name that a label has, and of the label that is in a name


class LabelMatch(NamedTuple):
    """How far a label is one of an attribute's names, is like one, or is another attribute's."""

    same: float
    like: float
    rival: float


class Naming:
    """An attribute's names are its column's, their synonyms, and those that known pages have shown."""

    def __init__(self, attributes: Sequence[Attribute]) -> None:
        groups = [entry.split("|") for entry in words("attributes", "same")]
        self.cues = {
            *(name for group in groups for name in group),
            *(a.name.lower().replace("_", " ") for a in attributes),
        }
        own = [key_of(attribute.name) for attribute in attributes]
        self._names: list[dict[str, float]] = []
        self._stems: list[set[frozenset[str]]] = []
        for attribute, key in zip(attributes, own, strict=True):
            same = _synonyms(key, groups, own)
            self._names.append(dict.fromkeys(map(key_of, same), _SYNONYM) | {key: 1.0})
            self._stems.append(set(filter(None, map(_stems, (attribute.name, *same)))))
        self._others: list[set[str]] = [set(map(key_of, self.cues)) for _ in attributes]
        self.of_label = lru_cache(maxsize=16384)(self._of_label)
        self.inside = lru_cache(maxsize=16384)(self._inside)
        self.of_classes = lru_cache(maxsize=16384)(self._of_classes)

    def learn(self, attribute: int, label: str, *, right: bool) -> None:
        if right:
            self._names[attribute].setdefault(key_of(label), _SYNONYM)
        else:
            self._others[attribute].add(key_of(label))
        self.of_label.cache_clear()

    def learned(self) -> list[tuple[list[tuple[str, float]], list[str]]]:
        """Each attribute's names, and the labels that are not its."""
        return [
            (sorted(names.items()), sorted(others)) for names, others in zip(self._names, self._others, strict=True)
        ]

    def is_name(self, text: str) -> bool:
        key = key_of(text) if len(text) < _LONG_LABEL else ""
        return any(key in names for names in self._names)

    def _of_label(self, label: str) -> list[LabelMatch]:
        """For each attribute."""
        outer, _, inner = label.rpartition(" / ")
        key, inner_key, outer_key = key_of(label), key_of(_NUMBERING_OR_REMARK.sub("", inner)), key_of(outer)
        keys, stems, matches = {key, inner_key}, _stems(label), []
        is_claimed = not all(names.keys().isdisjoint(keys) for names in self._names)
        for names, alike, others in zip(self._names, self._stems, self._others, strict=True):
            same = names.get(key) or _INNER_LABEL * names.get(inner_key, 0) or _OUTER_LABEL * names.get(outer_key, 0)
            if same:
                matches.append(LabelMatch(same, 0.0, 0.0))
            elif key and (is_claimed or keys & others):
                matches.append(LabelMatch(0.0, _RIVAL_LIKENESS * _overlap(stems, alike), 1.0))
            else:
                matches.append(LabelMatch(0.0, _overlap(stems, alike), 0.0))
        return matches

    def _inside(self, text: str) -> list[float]:
        """Whether a short value has the attribute's name in it, as "27 mpg" has."""
        stems = _stems(text) if len(text) < _LONG_VALUE and text.isascii() and text[:1].isdigit() else frozenset()
        return [float(bool(stems) and any(name <= stems for name in alike)) for alike in self._stems]

    def _of_classes(self, names: str) -> list[float]:
        own, _, outer = (_stems(part) if part != "|" else frozenset() for part in names.partition("|"))
        return [
            max((1.0 if name <= own else _OUTER_CLASS * (name <= outer) for name in alike), default=0.0)
            for alike in self._stems
        ]


def _synonyms(key: str, groups: list[list[str]], columns: list[str]) -> list[str]:
    """Another column's name is no synonym, though a group has both."""
    return [name for group in groups if key in map(key_of, group) for name in group if key_of(name) not in columns]


@lru_cache(maxsize=16384)
def _stems(text: str) -> frozenset[str]:
    return frozenset(
        token[:_STEM]
        for token in tokens_of(_WORD_START.sub(" ", text))
        if token not in words("attributes", "modifiers")
    )


def _overlap(label: frozenset[str], names: set[frozenset[str]]) -> float:
    """High if the label has a whole name, and little that is in none."""
    if all(map(label.isdisjoint, names)):
        return 0.0
    whole = max((len(label & name) / len(name) for name in names), default=0.0)
    covered = sum(any(stem in name for name in names) for stem in label) / len(label)
    return float(whole**_NAME_POWER * covered**_LABEL_POWER)
