"""How well a label, or a class in the markup, names each attribute."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple

from webcrawl.filling.attributes import Attribute, Holds, key_of
from webcrawl.filling.kinds import ORGANISATION, kind_of_column
from webcrawl.text.tokens import has_chinese, tokens_of
from webcrawl.words import pattern, words

_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])")
_STEM = 6  # letters by which "publisher" and "published" are alike
_NUMBERING_OR_REMARK = re.compile(r"^\W*[\d一二三四五六七八九十]{1,2}[.、)）]|[(（].*")
_INNER_REMARK = re.compile(r"[(（][^()（）]*[)）]")
_LONG_LABEL = 30  # characters
_LONG_VALUE = 40

# What a match is worth, beside 1 for the column's own name.
_SYNONYM = 0.9
_VAGUE = 0.6  # a synonym that other things have too
_QUALIFIED = 0.9  # a name with words that change nothing
_BY_FORM = 0.85  # a label that is built as the name's synonyms are
_OTHER_HEAD = 0.3  # of the likeness of a label that ends in another word
_BY_CHARACTERS, _CHARACTER_POWER = 0.9, 3  # of the share of a name's characters that a label has
_INNER_LABEL = 0.9  # the last part of "outer / inner"
_OUTER_LABEL = 0.6
_OUTER_CLASS = 0.6  # of an element above the snippet's
_RIVAL_LIKENESS = 0.3  # of a label that is another attribute's
_NAME_POWER, _LABEL_POWER = 1.5, 0.7  # of the share of a name that a label has, and of the label that is in a name


class LabelMatch(NamedTuple):
    """How far a label is one of an attribute's names, is like one, is another's, or says that it is not this."""

    same: float
    like: float
    rival: float
    contrary: float = 0.0


class Naming:
    """An attribute's names are its column's, their synonyms, and those that known pages have shown."""

    def __init__(self, attributes: Sequence[Attribute], *, with_lists: bool = True) -> None:
        """Without the word lists, it fares as it does with labels that they lack."""
        groups = [entry.split("|") for entry in words("attributes", "same") if with_lists]
        self._attributes = attributes
        self._columns = [attribute.name.lower().replace("_", " ") for attribute in attributes]
        self.cues = {*chain(*groups), *self._columns}
        self._listed = set(map(key_of, self.cues))
        self._names: list[dict[str, float]] = []
        self._stems: list[set[frozenset[str]]] = []
        self._others: list[set[str]] = []
        self._parties = {n for n, one in enumerate(attributes) if kind_of_column(one) == ORGANISATION}
        own = list(map(key_of, self._columns))
        for attribute, key in zip(attributes, own, strict=True):
            same = _synonyms(key, groups, own)
            self._names.append(dict(map(_with_worth, same)) | {key: 1.0})
            self._stems.append(set(filter(None, map(_stems, (attribute.name, *same)))))
            self._others.append(set())
        self.of_label = lru_cache(maxsize=16384)(self._of_label)
        self.inside = lru_cache(maxsize=16384)(self._inside)
        self.of_classes = lru_cache(maxsize=16384)(self._of_classes)

    def learn(self, attribute: int, label: str, *, right: bool) -> None:
        if right:
            names, key = self._names[attribute], key_of(label)
            names[key] = max(names.get(key, 0), _SYNONYM)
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
        """For each attribute. The fullest form of the label that is known at all decides."""
        forms = _forms_of(label)
        known = next((n for n, (key, _) in enumerate(forms) if self._is_known(key)), None)
        return [self._match(label, forms, known, attribute) for attribute in range(len(self._names))]

    def _is_known(self, key: str) -> bool:
        return key in self._listed or any(key in names for names in self._names)

    def _match(self, label: str, forms: list[tuple[str, float]], known: int | None, attribute: int) -> LabelMatch:
        names = self._names[attribute]
        if not forms:
            return LabelMatch(0.0, 0.0, 0.0)
        if forms[0][0] not in names and self._is_contrary(label, attribute):
            return LabelMatch(0.0, 0.0, 1.0, 1.0)
        key, worth = forms[known or 0]
        is_refuted = bool(known) and forms[0][0] in self._others[attribute]
        if key in names and not is_refuted:
            return LabelMatch(worth * names[key], 0.0, 0.0)
        return self._unnamed(label, key, attribute, is_known=known is not None)

    def _unnamed(self, label: str, key: str, attribute: int, *, is_known: bool) -> LabelMatch:
        """Of a label that is none of the attribute's names, though its heading or its remark may be."""
        around = (label.rpartition(" / ")[0], *_remarks_in(label))
        if outer := max(self._names[attribute].get(key_of(part), 0) for part in around):
            return LabelMatch(_OUTER_LABEL * outer, 0.0, 0.0)
        is_rival = (is_known or self._is_others(key, attribute)) and not self._may_hold(key, attribute)
        return LabelMatch(0.0, self._likeness(label, attribute) * (_RIVAL_LIKENESS if is_rival else 1), is_rival)

    def _is_others(self, key: str, attribute: int) -> bool:
        """By the known pages; or since it speaks of something of another column's, as 竞得人地址 does."""
        others = (
            name for n, names in enumerate(self._names) if n != attribute and n in self._parties for name in names
        )
        return key in self._others[attribute] or any(key.startswith(name) and not name.isascii() for name in others)

    def _may_hold(self, key: str, attribute: int) -> bool:
        """A text column's value may have a date in it, as in "Publisher: Orion (May 1, 2009)"."""
        owners = (one.holds for one, names in zip(self._attributes, self._names, strict=True) if key in names)
        return self._attributes[attribute].holds is Holds.DATE and Holds.TEXT in owners

    def _is_contrary(self, label: str, attribute: int) -> bool:
        """As the second candidate is to the winner; unless the column asks for just that."""
        found = pattern("attributes", "contrary").findall(label.lower())
        return any(word not in self._columns[attribute] for word in found)

    def _likeness(self, label: str, attribute: int) -> float:
        """A Chinese label ends in its head word, and a header may shorten it to some of its characters."""
        overlap = _overlap(_stems(label), self._stems[attribute])
        if not has_chinese(label):
            return overlap
        key, column = key_of(_INNER_REMARK.sub("", label)), key_of(self._columns[attribute])
        if not any(name[-1:] == key[-1:] for name in self._names[attribute]):
            return _OTHER_HEAD * overlap
        shared = len(set(key) & set(column))
        return max(
            overlap, _BY_CHARACTERS * (shared / len(set(column))) ** _CHARACTER_POWER * (shared / len(set(key))) ** 0.5
        )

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


def _forms_of(label: str) -> list[tuple[str, float]]:
    """Its keys, from the whole to the barest, each with its worth."""
    inner = label.rpartition(" / ")[2]
    plain = key_of(_NUMBERING_OR_REMARK.sub("", _INNER_REMARK.sub("", inner)))
    forms = [(key_of(label), 1.0), (plain, _INNER_LABEL), (key_of(_NUMBERING_OR_REMARK.sub("", inner)), _INNER_LABEL)]
    for words_of, form in (("after_name", "{}$"), ("before_name", "^{}"), ("modifiers", "^{}")):
        qualifier = pattern("attributes", words_of, form)
        while (shorter := qualifier.sub("", plain)) and shorter != plain:
            plain = shorter
            forms.append((plain, _QUALIFIED))
    forms += ((name, _BY_FORM) for name, form in _label_forms() if any(form.search(key) for key, _ in forms[:2]))
    return [form for form in forms if form[0]]


@cache
def _label_forms() -> list[tuple[str, re.Pattern[str]]]:
    entries = (entry.partition("=") for entry in words("attributes", "forms"))
    return [(key_of(name), re.compile(form)) for name, _, form in entries]


def _remarks_in(label: str) -> list[str]:
    return [remark[1:-1] for remark in _INNER_REMARK.findall(label)]


def _with_worth(synonym: str) -> tuple[str, float]:
    return key_of(synonym), _VAGUE if synonym in words("attributes", "vague") else _SYNONYM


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
