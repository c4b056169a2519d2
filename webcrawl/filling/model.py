"""The local model: how well each snippet suits each attribute, as one weighted sum of named features.

As in the paper, the features say how a snippet agrees with what the known pages showed of the attribute, and all
attributes share the weights. Five rows cannot fit those, so they come fitted: see weights.toml.
"""

import tomllib
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from itertools import chain

import numpy as np

from webcrawl.filling import values
from webcrawl.filling.attributes import NAME, Holds, Known, Notation, key_of
from webcrawl.filling.kinds import CODE
from webcrawl.filling.naming import Naming
from webcrawl.filling.ranges import read_range
from webcrawl.filling.snippets import Snippet
from webcrawl.filling.supervision import Example, end_shown, learn
from webcrawl.filling.templates import H1, TITLE, Floats, Template, slots_of
from webcrawl.text.labels import ends_in_colon

Site = tuple[str, bool]  # a host, and whether its lists' rows are meant
_Slots = tuple[Hashable, Hashable]

_LABEL = ("label", "label_like", "rival", "contrary")  # as a LabelMatch has them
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
    "implied",
    "is_label",
    "repeated",
)
_MIXED = (
    "firm_label",
    "stated_kind",
    "firm_like",
    "firm_other",
    "cut_number",
    "classes",
    "self_named",
    "constant",
    "constant_label",
    "beside",
    "of_another",
    "site_kind",
    "site_wide",
    "taught",
    "off_template",
    "voted",
    "heading",
    "impossible",
)
FEATURES = (*values.FEATURES, *_LABEL, *_PLACE, *_MIXED)
IMPOSSIBLE = FEATURES.index("impossible")
MAX_LOGIT = 50  # of a score, so that its odds do not overflow

_HEADING_BY_LEVEL = (0, 0.4, 1, 0.7)  # none, a lesser heading, an h1, the title
_HEADED_PRIOR = 0.7  # how often a name is its page's heading, until known pages tell; a code never is
_MIN_TITLE_LINE = 4  # characters of a text that may be the page's heading because the title has it
_H1_START = 8  # characters of an h1 that the title must have
_ABOVE_HEADING = 3  # a line above the heading is as far as so many below it
_TAUGHT = 0.5  # the score of a slot that mostly held the known values
_OWN_LABEL = 0.7  # a match that is no vague one
_MIN_LABELLED = 3  # attributes with labels in a page's content, for its asides to be about something else
_NEAR = 5  # lines
_LOG_SCALE = 3  # which brings the logarithms of counts to about 1
_OTHER_KIND, _PROSE = map(FEATURES.index, ("other_kind", "prose"))
_RIVAL = _LABEL.index("rival")
_AGAINST = [_RIVAL, _LABEL.index("contrary")]  # which known values in the slot overrule
_FAR, _CROWDED = _PLACE.index("far"), _PLACE.index("crowded")


@cache
def fitted() -> dict[str, float]:
    return tomllib.loads((files(__package__) / "weights.toml").read_text(encoding="utf-8"))


@cache
def weights() -> Floats:
    return np.array([fitted()[name] for name in FEATURES])


class Model:
    def __init__(self, known: Known) -> None:
        self._known = known
        self.naming = Naming(known.attributes)
        self.values = [values.Values(attribute) for attribute in known.attributes]
        self.headed = np.zeros(len(self.values))  # for each attribute, how often it is a page's heading
        self.headed[NAME] = 0.0 if self.values[NAME].kind == CODE else _HEADED_PRIOR
        self._varies = np.array([one.varies for one in self.values])
        self._is_number = np.array([attribute.holds is Holds.NUMBER for attribute in known.attributes])
        self._of_text = lru_cache(maxsize=32768)(self._value_features)

    def learn(self, by_site: Mapping[Site, Sequence[Example]], templates: Mapping[Site, Template]) -> None:
        """From the pages about known entities."""
        lessons = {site: examples for site, examples in by_site.items() if examples}
        for site, examples in lessons.items():
            learn(examples, templates[site], self.naming)
        if headed := [example.is_headed for (_, is_row), own in lessons.items() if not is_row for example in own]:
            self.headed[NAME] = np.mean(headed)
        for attribute in np.flatnonzero(self._is_number).tolist():
            column = self.values[attribute]
            column.end = end_shown(list(chain(*lessons.values())), self._known, attribute) or column.end
        self._of_text.cache_clear()

    def learned(self) -> list[object]:
        """All that bears on every site, in a form that is the same in every run."""
        return [self.naming.learned(), self.headed.tolist(), [repr(column.end) for column in self.values]]

    def reading(self, snippet: Snippet, attribute: int, template: Template) -> values.Reading | None:
        return self.values[attribute].reading(
            snippet.text, snippet.unit or template.units.get((slots_of(snippet)[0], attribute)), snippet.notation
        )

    def features(self, snippets: Sequence[Snippet], template: Template) -> Floats:
        """By snippet, attribute and feature."""
        width = len(self.values)
        if not snippets:
            return np.zeros((0, width, len(FEATURES)))
        slots = [slots_of(snippet) for snippet in snippets]
        of_text = self._text_features(snippets, slots, template)
        of_label = _gathered([s.label for s in snippets], self.naming.of_label)
        known_slot = _by_slot(slots, template.known_slots, width)
        _heed_whole_labels(snippets, of_label)
        of_label[..., _AGAINST] *= 1 - known_slot[..., None]
        mixed = self._mixed_features(snippets, template, of_text, of_label, known_slot)
        mixed["site_wide"] = (
            self._site_wide(snippets, slots, template) * (mixed["constant_label"] > 0) * (known_slot < _TAUGHT)
        )
        mixed["impossible"] = np.maximum(of_text[..., -1], np.outer(_are_in_ranges(snippets), self._is_number))
        place = np.repeat(self._place_features(snippets)[:, None, :], width, axis=1)
        stacked = np.stack([mixed[name] for name in _MIXED], axis=2)
        return with_votes(np.concatenate([of_text[..., :-1], of_label, place, stacked], axis=2), snippets, template)

    def _text_features(self, snippets: Sequence[Snippet], slots: list[_Slots], template: Template) -> Floats:
        """Those of values.FEATURES, and last whether the text is impossible."""
        units = {slot: "|".join(u for (s, _), u in template.units.items() if s == slot) for slot, _ in template.units}
        return np.array(
            [
                self._of_text(s.text, s.unit or units.get(slot), s.notation)
                for s, (slot, _) in zip(snippets, slots, strict=True)
            ]
        )

    def _mixed_features(
        self, snippets: Sequence[Snippet], template: Template, of_text: Floats, of_label: Floats, known_slot: Floats
    ) -> dict[str, Floats]:
        """Those that depend both on where the snippet stands and on the attribute."""
        same, like, rival = of_label[..., 0], of_label[..., 1], of_label[..., 2]
        firm = np.array([s.firm and s.part != "loose" for s in snippets])[:, None]
        is_constant = np.array([s.text in template.constant for s in snippets])[:, None]
        is_whole, is_passing, is_cut_number = _gathered([s.part for s in snippets], _cuts_of).T[..., None]
        is_aside = np.array([s.setting.aside for s in snippets])[:, None]
        in_content = (same * ~is_aside).max(axis=0)  # for each attribute, its best label outside the asides
        is_repeating = (np.minimum(in_content, (firm * same * is_aside).max(axis=0)) > _OWN_LABEL).any()
        has_content, is_vague = (in_content > _OWN_LABEL).sum() >= _MIN_LABELLED, (same > 0) & (same <= _OWN_LABEL)
        beside = is_aside * np.maximum(is_passing, has_content | is_vague) * (1 - known_slot)
        return {
            "constant_label": is_constant * self._varies * same * (1 - known_slot),
            "beside": beside,
            "of_another": beside * np.maximum(is_passing, is_repeating),
            "site_kind": self._site_kinds(snippets, template) * (1 - rival) * (in_content < _OWN_LABEL),
            "stated_kind": firm * same * is_whole * of_text[..., _OTHER_KIND] * (1 - of_text[..., _PROSE]),
            "firm_label": firm * same,
            "firm_like": firm * like,
            "firm_other": firm * (same + like == 0),
            "cut_number": is_cut_number * ~self._is_number,
            "classes": _gathered([s.setting.names for s in snippets], self.naming.of_classes),
            "self_named": _gathered([s.text if s.text[0].isdigit() else "" for s in snippets], self.naming.inside),
            "constant": is_constant * self._varies * (1 - np.maximum(same, known_slot)),
            "taught": known_slot,
            "off_template": known_slot.max(axis=0) - known_slot,
            "voted": np.zeros_like(known_slot),
            "heading": np.array([_HEADING_BY_LEVEL[s.setting.heading] for s in snippets])[:, None] * self.headed,
        }

    def _site_wide(self, snippets: Sequence[Snippet], slots: list[_Slots], template: Template) -> Floats:
        """Whether a slot never changes, and is in an aside or the site has changing values of the attribute."""
        matches = [self.naming.of_label(label) for label in template.varied]
        is_varied = [any(match[n].same > _OWN_LABEL for match in matches) for n in range(len(self.values))]
        is_fixed = np.array([slot in template.fixed for _, slot in slots], np.float64)
        return np.asarray(is_fixed[:, None] * np.logical_or.outer([s.setting.aside for s in snippets], is_varied))

    def _site_kinds(self, snippets: Sequence[Snippet], template: Template) -> Floats:
        labels = [snippet.label if snippet.firm and not snippet.part else "" for snippet in snippets]
        return _gathered(labels, lambda label: [one.kind in template.kinds.get(label, ()) for one in self.values])

    def _value_features(self, text: str, unit: str | None, notation: Notation) -> Floats:
        rows = (one.features(text, unit, notation) for one in self.values)
        return np.array([(*row, 0) if row else (*[0] * len(values.FEATURES), 1) for row in rows], np.float64)

    def _place_features(self, snippets: Sequence[Snippet]) -> Floats:
        """As _PLACE names them."""
        labels = {s.label for s in snippets if s.firm}
        lines: defaultdict[str, set[int]] = defaultdict(set)
        for snippet in snippets:
            if not (snippet.row or snippet.setting.aside):  # a table's cells come twice
                lines[key_of(snippet.text)].add(snippet.line)
        rows = [
            (
                1,
                s.setting.aside,
                0,
                0,
                *_part_features(s.part),
                s.text in labels or ends_in_colon(s.text) or self.naming.is_name(s.text),
                len(lines[key_of(s.text)]) > 1,
            )
            for s in snippets
        ]
        table = np.array(rows, np.float64)
        table[:, _FAR] = np.log1p(_lines_from_heading(snippets) / _NEAR) / _LOG_SCALE
        table[:, _CROWDED] = np.log(_slot_sizes(snippets)) / _LOG_SCALE
        return table


@cache
def _part_features(part: str) -> tuple[bool, ...]:
    """How the text was cut out: piece, number, later, loose, joined and implied."""
    return (
        "piece" in part or "line" in part,
        "number" in part and not part.endswith("number0"),
        "later" in part or part[-1:] in ("1", "2", "3"),
        "loose" in part,
        part == "joined",
        part in ("role", "typed", "signed"),
    )


def _cuts_of(part: str) -> tuple[bool, bool, bool]:
    """Whether a text is a whole value, was said in a sentence as a footer's telephone is, or is a number cut out."""
    return not part, part.startswith("said"), "number" in part


def _heed_whole_labels(snippets: Sequence[Snippet], of_label: Floats) -> None:
    """A label that was found inside one that is another thing's, as 起始价 is in 原起始价, names nothing."""
    firsts: dict[Hashable, int] = {}
    for place, snippet in ((place, snippet) for place, snippet in enumerate(snippets) if snippet.label):
        first = firsts.setdefault((snippet.setting.path, snippet.ordinal, snippet.line, snippet.text), place)
        if snippet.label != snippets[first].label and snippet.label in snippets[first].label:
            is_rival = of_label[first, :, _RIVAL] > 0
            of_label[place, is_rival] = of_label[first, is_rival]


def _are_in_ranges(snippets: Sequence[Snippet]) -> list[bool]:
    """Whether each is a piece of a range, with fewer ends than the whole."""
    ranges: defaultdict[Hashable, list[tuple[str, int]]] = defaultdict(list)
    counted = [(s.text, (s.setting.path, s.ordinal, s.line), _count_ends(s)) for s in snippets]
    for text, place, ends in counted:
        if ends:
            ranges[place].append((text, ends))
    return [
        place in ranges and any(text in whole and ends < all_ends for whole, all_ends in ranges[place])
        for text, place, ends in counted
    ]


def _count_ends(snippet: Snippet) -> int:
    bounds = read_range(snippet.text, snippet.notation.decimal_comma)
    return len(bounds.ends) if bounds else 0


def _slot_sizes(snippets: Sequence[Snippet]) -> list[int]:
    """For each snippet, how many the page has in its place."""
    places = [(s.setting.path, s.label if s.firm else "", s.part) for s in snippets]
    return list(map(Counter(places).__getitem__, places))


def _lines_from_heading(snippets: Sequence[Snippet]) -> Floats:
    lines = np.array([s.line for s in snippets], np.float64)
    below = lines - _heading_line(snippets)
    return np.where(lines == 0, 0, np.where(below >= 0, below, -_ABOVE_HEADING * below))


def _heading_line(snippets: Sequence[Snippet]) -> int:
    """That of the first h1 that the title has; or else of the first such text that is no link."""
    title = " ".join(key_of(s.text) for s in snippets if s.setting.heading == TITLE and not s.part)
    h1s = (s.line for s in snippets if s.setting.heading == H1 and key_of(s.text)[:_H1_START] in title)
    return next(chain(h1s, (s.line for s in snippets if _repeats_title(s, title))), 0)


def _repeats_title(snippet: Snippet, title: str) -> bool:
    key = key_of(snippet.text) if snippet.line and not snippet.setting.linked else ""
    return len(key) >= _MIN_TITLE_LINE and key in title


def with_votes(features: Floats, snippets: Sequence[Snippet], template: Template) -> Floats:
    if template.voted:
        features[..., FEATURES.index("voted")] = _by_slot(
            list(map(slots_of, snippets)), template.voted, features.shape[1]
        )
    return features


def _by_slot(slots: list[_Slots], table: dict[Hashable, Floats], width: int) -> Floats:
    scores = np.zeros((len(slots), width))
    for n, slot in ((n, slot) for n, both in enumerate(slots if table else ()) for slot in both if slot in table):
        scores[n] = np.maximum(scores[n], table[slot])
    return scores


def chances_of(scores: Floats) -> Floats:
    """Each snippet's probability of being the attribute's value, as against the others and none."""
    odds = np.exp(np.minimum(scores, MAX_LOGIT))
    return np.asarray(odds / (1 + odds.sum(axis=0)))


def _gathered(keys: list[str], features: Callable[[str], object]) -> Floats:
    places = {key: place for place, key in enumerate(dict.fromkeys(keys))}
    return np.array([features(key) for key in places], np.float64)[[places[key] for key in keys]]
