"""From pages to entities: learn from the known ones, learn each site's template, and read every page."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from webcrawl.filling.attributes import NAME, Attribute, Holds, Known, name_key
from webcrawl.filling.contexts import LABELLED, Context, Scored, contexts_in, whole_page
from webcrawl.filling.cutting import Cutter
from webcrawl.filling.kinds import ORGANISATION
from webcrawl.filling.ledger import Ledger
from webcrawl.filling.limits import check_names, check_snippets
from webcrawl.filling.merging import Entity, Evidence, Offer
from webcrawl.filling.model import FEATURES, IMPOSSIBLE, Model, chances_of, weights, with_votes
from webcrawl.filling.notices import Part
from webcrawl.filling.reading import snippets_in_row, snippets_of
from webcrawl.filling.rules import Rule
from webcrawl.filling.sections import relabelled
from webcrawl.filling.snippets import Snippet
from webcrawl.filling.spans import Scope
from webcrawl.filling.supervision import Example, examples_in
from webcrawl.filling.templates import H1, Floats, Template, slots_of
from webcrawl.filling.typed import lessons_of
from webcrawl.filling.wording import Wording, wording_of_page, wording_of_row
from webcrawl.items import digest, timestamp
from webcrawl.page import Page
from webcrawl.text.quantities import read_quantity, read_unit
from webcrawl.urls import host_or_folder
from webcrawl.words import pattern

SAMPLE = 12  # the first pages of a site, from which its template is learned

_SHARED = 1.5  # what a value loses if it stands outside its entity's part of the page
_SURE_OWN = 3.0  # the score from which an entity's own value puts the shared ones out
_FAINT = -3.0  # a lower score changes no confidence
_MAX_BEHIND = 8  # nor does one so far below the attribute's best
_SURE_LABEL = 0.8
_USUALLY = 0.5  # a share of the known pages
_MAX_NAMESAKES = 50  # the latest entities of a page, among which equal keys are told apart
_MAX_KEPT = 5_000  # snippets of a page whose features are kept until it is read
_OF_ONE = [FEATURES.index(name) for name in ("far", "crowded")]  # that hold only for a page about one entity
_LABEL = FEATURES.index("label")
_TAUGHT = FEATURES.index("taught")
_NAMING = [FEATURES.index(name) for name in ("label", "label_like", "taught")]


@dataclass(eq=False)
class Source:
    """A page, or a row of a list, as snippets."""

    key: str
    url: str
    snippets: list[Snippet]
    record: str | None = None
    is_row: bool = False
    fetched: str = ""
    wording: Wording = field(default_factory=Wording)
    features: Floats | None = None  # kept from the learning of its site's template, until it is read
    is_trimmed: bool = False

    @property
    def site(self) -> tuple[str, bool]:
        return host_or_folder(self.url), self.is_row


class Filler:
    """`constant` are the places of the columns that sites have constants for.

    `misfits_` has, by attribute, a text that was labelled as its value but is in a unit of another dimension.
    """

    def __init__(self, known: Known, rules: Sequence[Rule] = (), constant: Collection[int] = ()) -> None:
        self._typed, self._constant, known = known, constant, lessons_of(known, constant)
        self.known, self.rules = known, rules
        self.model = Model(known)
        self.templates: defaultdict[tuple[str, bool], Template] = defaultdict(Template)
        self.misfits_: dict[str, str] = {}
        self._cutter = Cutter(self.model.naming.cues)
        self._adds_up = np.array([_adds_up(attribute) for attribute in known.attributes])
        self._is_of_winner = np.array([not pattern("prose", "ranks").search(a.name) for a in known.attributes])

    def source(self, page: Page, key: str | None = None, record: str | None = None) -> Source:
        untaught = Template()
        snippets = relabelled(snippets_of(page, self._cutter), self.model.naming)
        check_snippets(len(snippets), len(self.known.attributes))
        check_names(len({s.text for s in snippets if s.sentence and self._may_be_name(s, untaught)}))
        wording = wording_of_page(page, has_row=bool(record))
        return Source(key or page.url, page.url, snippets, record, False, timestamp(page.fetched), wording)

    def row(self, fields: Mapping[str, str | None], url: str, record: str, fetched: str = "") -> Source:
        return Source(record, url, snippets_in_row(fields, self._cutter), record, True, fetched, wording_of_row(fields))

    def fill(self, pages: Iterable[Page]) -> list[Entity]:
        """All steps at once, in memory."""
        sources = [self.source(page) for page in pages]
        self.fit(sources)
        parts = (Part(one.key, one.url, self.read(one), one.wording, place=n) for n, one in enumerate(sources))
        return self.ledger().entities(parts)

    def ledger(self) -> Ledger:
        """For joining what was read, by what has been learned."""
        return Ledger(self._typed, self.model, self.rules, self._constant)

    def fit(self, sources: Iterable[Source]) -> Self:
        """Learn from the sources that are about known entities, and then from the first few of each site."""
        by_site: defaultdict[tuple[str, bool], list[Source]] = defaultdict(list)
        for source in sources:
            by_site[source.site].append(source)
        for site, own in by_site.items():
            self.templates[site].note_endings(
                [source.snippets for source in own[:SAMPLE]], self.known.attributes[NAME].examples
            )
            for source in own:
                self._trim(source)
        self._learn(source for own in by_site.values() for source in own)
        for own in by_site.values():
            self._adapt(own[:SAMPLE])
        return self

    def lesson(self, site: tuple[str, bool]) -> str:
        """A digest of all that was learned and bears on how this site's sources are read."""
        return digest(*self.model.learned(), self.templates[site].learned())

    def _trim(self, source: Source) -> None:
        if not source.is_trimmed:
            self.templates[source.site].trim(source.snippets)
            source.is_trimmed = True

    def _learn(self, sources: Iterable[Source]) -> None:
        by_site = self._examples(sources)
        self.model.learn(by_site, self.templates)

    def _examples(self, sources: Iterable[Source]) -> dict[tuple[str, bool], list[Example]]:
        by_site: defaultdict[tuple[str, bool], list[Example]] = defaultdict(list)
        names = {name_key(row[NAME]) for row in self.known.rows}
        for source in sources:
            if not _mentions(source.snippets, names):
                continue
            several = self._may_hold_several(source.snippets, Template())
            for context in self.contexts(source, Template())[0] if several else whole_page(source.snippets):
                snippets = [source.snippets[n] for n in context.own + context.shared]
                by_site[source.site] += examples_in(snippets, self.known, self.model.naming)
        return by_site

    def _adapt(self, sample: Sequence[Source]) -> None:
        """Learn a site's template from its first pages, by the values that they seem to have."""
        template = self.templates[sample[0].site]
        template.note_constants([source.snippets for source in sample])
        votes: list[tuple[list[Snippet], Floats]] = []
        for source in sample:
            source.features = self.model.features(source.snippets, template)
            contexts, features = self.contexts(source, template)
            if len(source.snippets) > _MAX_KEPT:
                source.features = None
            scores = features @ weights()
            votes += (([source.snippets[n] for n in c.own], chances_of(scores[c.own])) for c in contexts[:SAMPLE])
        template.count_votes(votes)

    def read(self, source: Source) -> list[Evidence]:
        """What each of the source's entities is offered."""
        template = self.templates[source.site]
        self._trim(source)
        contexts, features = self.contexts(source, template)
        source.features = None
        scores = features @ weights()
        self._note_misfits(source.snippets, features)
        found: list[Evidence] = []
        for context in contexts:
            offers = self._offers(source.snippets, context, scores, template)
            one = Evidence(source.key, source.url, offers, source.record, source.is_row, source.fetched)
            if _is_of_entity(one):
                one.key = source.key if len(contexts) == 1 else f"{source.key} {one.best.get(NAME)}"
                one.key += "+" * sum(other.key.rstrip("+") == one.key for other in found[-_MAX_NAMESAKES:])
                found.append(one)
        return found

    def contexts(self, source: Source, template: Template) -> tuple[list[Context], Floats]:
        """With the snippets' features. On a page of several entities, values do repeat and do stand far down."""
        snippets, kept = source.snippets, source.features
        features = self.model.features(snippets, template) if kept is None else with_votes(kept, snippets, template)
        if not self._may_hold_several(snippets, template):
            return whole_page(snippets), features
        spread = features.copy()
        spread[..., _OF_ONE] = 0
        named, taught = features[..., _NAMING].max(axis=2), features[..., _TAUGHT]
        page = Scored(snippets, spread @ weights(), named, taught, self._adds_up)
        contexts = contexts_in(page, self.model.headed[NAME] > _USUALLY)
        return contexts, spread if len(contexts) > 1 else features

    def _may_hold_several(self, snippets: Sequence[Snippet], template: Template) -> bool:
        return len({s.text for s in snippets if (s.firm or s.part == "typed") and self._may_be_name(s, template)}) > 1

    def _may_be_name(self, snippet: Snippet, template: Template) -> bool:
        match = self.model.naming.of_label(snippet.label)[NAME]
        if max(match.same, match.like) > LABELLED:
            return True
        return any(slot in template.known_slots and template.known_slots[slot][NAME] for slot in slots_of(snippet))

    def _note_misfits(self, snippets: Sequence[Snippet], features: Floats) -> None:
        misfits = (features[..., _LABEL] > _SURE_LABEL) & (features[..., IMPOSSIBLE] > 0)
        for place, column in np.argwhere(misfits).tolist():
            snippet, attribute = snippets[place], self.known.attributes[column]
            quantity = read_quantity(snippet.text) if attribute.measure and snippet.firm and not snippet.part else None
            if quantity and (quantity.unit or snippet.unit):
                self.misfits_.setdefault(attribute.name, f"{snippet.text}{'' if quantity.unit else snippet.unit}")

    def _scores_in(self, context: Context, snippets: Sequence[Snippet], scores: Floats) -> Floats:
        """Of its own snippets, and then the shared. An amount outside the entity's part is a total, or another's,
        unless it is said of each. Where there is a first bidder, the runners-up have no say.
        """
        own, shared = scores[context.own], scores[context.shared] - _SHARED
        ranks = np.array([snippets[place].rank for place in context.own], np.int64)
        if (ranks == 1).any():
            own[np.outer(ranks > 1, self._is_of_winner)] = -np.inf
        is_of_all = np.array([snippets[place].scope is not Scope.EACH for place in context.shared], np.bool_)
        shared[np.outer(is_of_all, self._adds_up)] = shared[:, NAME] = -np.inf
        shared[:, own.max(axis=0, initial=0) > _SURE_OWN] = -np.inf
        return np.concatenate([own, shared])

    def _offers(self, snippets: Sequence[Snippet], context: Context, scores: Floats, template: Template) -> list[Offer]:
        """Each value once, by its best snippet. A party in sentences has one role, however often it is named."""
        places = np.array(context.own + context.shared, np.int64)
        own = self._scores_in(context, snippets, scores)
        offers: dict[tuple[int, object], Offer] = {}
        rows, columns = np.nonzero(own > np.maximum(_FAINT, own.max(axis=0, initial=0) - _MAX_BEHIND))
        for row, attribute in sorted(zip(rows.tolist(), columns.tolist(), strict=True), key=lambda pair: -own[pair]):
            snippet = snippets[places[row]]
            if reading := self.model.reading(snippet, attribute, template):
                is_party = self.model.values[attribute].kind == ORGANISATION
                name = (
                    snippet.text
                    if is_party and (snippet.part or not snippet.firm)
                    else f"{snippet.label} {snippet.text}"
                )
                score = round(own[row, attribute], 3)
                offer = Offer(attribute, reading.value, snippet.text, score, name, *reading[1:])
                offers.setdefault((attribute, reading.value), offer)
        return list(offers.values())


def _adds_up(attribute: Attribute) -> bool:
    """Prices, areas and counts do; periods and ratios do not."""
    if attribute.holds is not Holds.NUMBER:
        return False
    if attribute.measure is None:
        return all(float(number).is_integer() for number in attribute.numbers)
    return all(unit and unit.dimension != attribute.measure.dimension for unit in map(read_unit, ("天", "年")))


def _mentions(snippets: Sequence[Snippet], names: set[str]) -> bool:
    """Whether a snippet is one of the names, or a main heading holds one."""
    for snippet in snippets:
        key = name_key(snippet.text)
        if key in names or (snippet.setting.heading >= H1 and any(name in key for name in names)):
            return True
    return False


def _is_of_entity(evidence: Evidence) -> bool:
    """A name alone will do only for a row of a list, or its page. A table's line of totals is no entity."""
    has_values = bool(evidence.best.keys() - {NAME} or (evidence.best and evidence.record))
    return has_values and not pattern("attributes", "totals").fullmatch(str(evidence.best.get(NAME)))
