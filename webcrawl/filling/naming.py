"""How well a label, or a class in the markup, names each attribute."""

import re
from collections.abc import Sequence
from functools import lru_cache

from webcrawl.filling.attributes import Attribute, key_of
from webcrawl.text.tokens import tokens_of
from webcrawl.words import words

_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])")
_STEM = 6  # letters by which "publisher" and "published" are alike


class Naming:
    """An attribute's names are its column's, their synonyms, and those that known pages have taught."""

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
            # Another column's name is no synonym, though a group has both.
            same = [name for group in groups if key in map(key_of, group) for name in group if key_of(name) not in own]
            self._names.append(dict.fromkeys(map(key_of, same), 0.9) | {key: 1.0})
            self._stems.append({stems for name in (attribute.name, *same) if (stems := _stems(name))})
        self._others: list[set[str]] = [set(map(key_of, self.cues)) for _ in attributes]
        self.of_label = lru_cache(maxsize=16384)(self._of_label)
        self.inside = lru_cache(maxsize=16384)(self._inside)
        self.of_classes = lru_cache(maxsize=16384)(self._of_classes)

    def learn(self, attribute: int, label: str, *, right: bool) -> None:
        if right:
            self._names[attribute].setdefault(key_of(label), 0.9)
        else:
            self._others[attribute].add(key_of(label))
        self.of_label.cache_clear()

    def is_name(self, text: str) -> bool:
        key = key_of(text) if len(text) < 30 else ""
        return any(key in names for names in self._names)

    def _of_label(self, label: str) -> list[tuple[float, float, float]]:
        """For each attribute: whether the label is one of its names, is like one, or is another attribute's."""
        outer, _, inner = label.rpartition(" / ")
        key, stems, rows = key_of(label), _stems(label), []
        inner_key = key_of(re.sub(r"^\W*[\d一二三四五六七八九十]{1,2}[.、)）]|[(（].*", "", inner))
        claimed = any(key in names or inner_key in names for names in self._names)
        for names, alike, others in zip(self._names, self._stems, self._others, strict=True):
            same = names.get(key) or 0.9 * names.get(inner_key, 0.0) or 0.6 * names.get(key_of(outer), 0.0)
            rival = not same and bool(key) and (claimed or key in others or inner_key in others)
            like = 0.0 if same or not stems else _overlap(stems, alike)
            rows.append((same, like * (0.3 if rival else 1), float(rival)))
        return rows

    def _inside(self, text: str) -> list[float]:
        """Whether a short value has the attribute's name in it, as "27 mpg" has."""
        stems = _stems(text) if len(text) < 40 and text.isascii() and text[:1].isdigit() else frozenset()
        return [float(bool(stems) and any(name <= stems for name in alike)) for alike in self._stems]

    def _of_classes(self, names: str) -> list[float]:
        own, _, outer = (_stems(part) if part != "|" else frozenset() for part in names.partition("|"))
        return [
            max((1.0 if name <= own else 0.6 * (name <= outer) for name in alike), default=0.0) for alike in self._stems
        ]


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
    return float(whole**1.5 * (sum(any(stem in name for name in names) for stem in label) / len(label)) ** 0.7)
