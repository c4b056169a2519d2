"""The local model: how well each snippet suits each attribute, as one weighted sum of named features.

As in the paper, the features say how a snippet agrees with what the known pages taught of the attribute, and all
attributes share the weights. Five rows cannot fit those, so they come fitted: see weights.toml.
"""

import tomllib
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from functools import cache, lru_cache
from importlib.resources import files

import numpy as np

from webcrawl.filling import values
from webcrawl.filling.attributes import Known, key_of
from webcrawl.filling.naming import Naming
from webcrawl.filling.rules import Value
from webcrawl.filling.snippets import Snippet
from webcrawl.filling.templates import Floats, Template, slots_of
from webcrawl.text.labels import ends_in_colon

_LABEL = ("label", "label_like", "rival")
_PLACE = (
    "bias",
    "aside",
    "far",
    "crowded",
    "piece",
    "number",
    "later",
    "loose",
    "joined",
    "is_label",
)
_MIXED = (
    "firm_label",
    "firm_like",
    "firm_other",
    "classes",
    "self_named",
    "constant",
    "taught",
    "off_template",
    "voted",
    "heading",
    "impossible",
)
FEATURES = (*values.FEATURES, *_LABEL, *_PLACE, *_MIXED)


@cache
def weights() -> Floats:
    table = tomllib.loads((files(__package__) / "weights.toml").read_text(encoding="utf-8"))
    return np.array([table[name] for name in FEATURES])


class Model:
    def __init__(self, known: Known) -> None:
        self.naming = Naming(known.attributes)
        self.values = [values.Values(attribute) for attribute in known.attributes]
        self.headed = np.zeros(len(self.values))  # for each attribute, how often it is a page's heading
        self.headed[0] = 0.0 if self.naming.of_label("编号")[0][0] else 0.7
        self._varies = np.array([one.varies for one in self.values])
        self._of_text = lru_cache(maxsize=32768)(self._value_features)

    def value_of(self, snippet: Snippet, attribute: int, template: Template) -> Value | None:
        return self.values[attribute].read(
            snippet.text, snippet.unit or template.units.get((slots_of(snippet)[0], attribute))
        )

    def features(self, snippets: Sequence[Snippet], template: Template) -> Floats:
        """By snippet, attribute and feature."""
        width = len(self.values)
        if not snippets:
            return np.zeros((0, width, len(FEATURES)))
        slots = [slots_of(snippet) for snippet in snippets]
        units = {slot: "|".join(u for (s, _), u in template.units.items() if s == slot) for slot, _ in template.units}
        of_text = np.array(
            [self._of_text(s.text, s.unit or units.get(slot)) for s, (slot, _) in zip(snippets, slots, strict=True)]
        )
        of_label = _gathered([s.label for s in snippets], self.naming.of_label)
        firm = np.array([s.firm and s.part != "loose" for s in snippets])[:, None]
        taught = _by_slot(slots, template.taught, width)
        mixed = (
            firm * of_label[..., 0],
            firm * of_label[..., 1],
            firm * (of_label[..., :2].sum(axis=2) == 0),
            _gathered([s.setting.names for s in snippets], self.naming.of_classes),
            _gathered([s.text if s.text[0].isdigit() else "" for s in snippets], self.naming.inside),
            np.array([s.text in template.constant for s in snippets])[:, None]
            * self._varies
            * (1 - np.maximum(firm * of_label[..., 0], taught)),
            taught,
            taught.max(axis=0) - taught,
            np.zeros_like(taught),
            np.array([(0, 0.4, 1, 0.7)[s.setting.heading] for s in snippets])[:, None] * self.headed,
            of_text[..., -1],
        )
        place = np.repeat(self._place_features(snippets)[:, None, :], width, axis=1)
        features = np.concatenate([of_text[..., :-1], of_label, place, np.stack(mixed, axis=2)], axis=2)
        return with_votes(features, snippets, template)

    def _value_features(self, text: str, unit: str | None) -> Floats:
        rows = (one.features(text, unit) for one in self.values)
        return np.array([(*row, 0) if row else (*[0] * len(values.FEATURES), 1) for row in rows], np.float64)

    def _place_features(self, snippets: Sequence[Snippet]) -> Floats:
        title = " ".join(key_of(s.text) for s in snippets if s.setting.heading == 3 and not s.part)
        heads = (
            s.line
            for s in snippets
            if s.line and not s.setting.linked and len(key := key_of(s.text)) > 3 and key in title
        )
        top = next((s.line for s in snippets if s.setting.heading == 2 and key_of(s.text)[:8] in title), next(heads, 0))
        crowd = Counter((s.setting.path, s.label if s.firm else "", s.part) for s in snippets)
        labels = {s.label for s in snippets if s.firm}
        rows = (
            (
                1,
                s.setting.aside,
                0 if not s.line else s.line - top if s.line >= top else 3 * (top - s.line),
                crowd[s.setting.path, s.label if s.firm else "", s.part],
                "piece" in s.part or "line" in s.part,
                "number" in s.part and not s.part.endswith("number0"),
                "later" in s.part or s.part[-1:] in ("1", "2", "3"),
                "loose" in s.part,
                s.part == "joined",
                s.text in labels or ends_in_colon(s.text) or self.naming.is_name(s.text),
            )
            for s in snippets
        )
        table = np.array(list(rows), np.float64)
        table[:, 2], table[:, 3] = np.log1p(table[:, 2] / 5) / 3, np.log(table[:, 3]) / 3
        return table


def with_votes(features: Floats, snippets: Sequence[Snippet], template: Template) -> Floats:
    if template.voted:
        features[..., FEATURES.index("voted")] = _by_slot(
            list(map(slots_of, snippets)), template.voted, features.shape[1]
        )
    return features


def _by_slot(slots: list[tuple[Hashable, Hashable]], table: dict[Hashable, Floats], width: int) -> Floats:
    scores = np.zeros((len(slots), width))
    for n, slot in ((n, slot) for n, both in enumerate(slots if table else ()) for slot in both if slot in table):
        scores[n] = np.maximum(scores[n], table[slot])
    return scores


def chances_of(scores: Floats) -> Floats:
    """Each snippet's probability of being the attribute's value, as against the others and none."""
    odds = np.exp(np.minimum(scores, 50))
    return np.asarray(odds / (1 + odds.sum(axis=0)))


def _gathered(keys: list[str], features: Callable[[str], object]) -> Floats:
    places = {key: place for place, key in enumerate(dict.fromkeys(keys))}
    return np.array([features(key) for key in places], np.float64)[[places[key] for key in keys]]
