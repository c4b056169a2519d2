"""What is known of one site's template: where known values stood, and where its first pages seem to have theirs."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from itertools import chain, takewhile

import numpy as np
from numpy.typing import NDArray

from webcrawl.filling.kinds import kinds_of
from webcrawl.filling.snippets import Snippet

Floats = NDArray[np.float64]

H1, TITLE = 2, 3  # levels of a snippet's heading

_MIN_HEADINGS = 3  # that differ and have one ending, for it to be the site's
_MIN_CONSTANT_PAGES = 3
_CONSTANT_SHARE = 0.7  # of the pages
_MIN_VALUES, _KIND_SHARE = 3, 0.8  # different values under a label, and the share of them that are of its kind
_MIN_VOTE = 0.01  # a probability
_VOTE_DIGITS = 2  # so that a counter that moves on a page teaches nothing new


def slots_of(snippet: Snippet) -> tuple[Hashable, Hashable]:
    """The two ways to find its like on another page: by its label, and by its place."""
    path, part, label = snippet.setting.path, snippet.part, snippet.label
    by_place = (path, part, label if snippet.firm else "", 0 if snippet.firm else snippet.ordinal)
    return (label, part, 0 if snippet.firm else path), by_place


@dataclass
class Template:
    """Each table has a score for each attribute, from 0 to 1, by slot."""

    known_slots: dict[Hashable, Floats] = field(default_factory=dict)
    voted: dict[Hashable, Floats] = field(default_factory=dict)
    units: dict[tuple[Hashable, int], str] = field(default_factory=dict)  # of bare numbers, by slot and attribute
    constant: set[str] = field(default_factory=set)  # texts that nearly every page has
    kinds: dict[str, set[str]] = field(default_factory=dict)  # of the values that come and go under a label
    varied: set[str] = field(default_factory=set)  # labels whose values differ from page to page
    fixed: set[Hashable] = field(default_factory=set)  # labelled slots that have only constant texts
    endings: dict[tuple[int, str], str] = field(default_factory=dict)  # that the site puts after every heading

    def learned(self) -> list[object]:
        """All of it, in a form that is the same in every run."""
        tables = (self.known_slots, self.voted)
        scores = [sorted((repr(slot), row.tolist()) for slot, row in table.items()) for table in tables]
        kinds = sorted((label, sorted(own)) for label, own in self.kinds.items())
        sets = [sorted(map(repr, own)) for own in (self.constant, self.varied, self.fixed)]
        return [scores, list(self.units.items()), sets, kinds, sorted(self.endings.items())]

    def note_endings(self, pages: Sequence[Sequence[Snippet]], names: Sequence[str]) -> None:
        """As "Overview" or "Review". Words with which known `names` end may be part of any name."""
        texts: defaultdict[tuple[int, str], set[str]] = defaultdict(set)
        for snippet in (s for snippets in pages for s in snippets if s.setting.heading >= H1):
            texts[snippet.setting.path, snippet.part].add(snippet.text)
        for slot, own in texts.items():
            ending = _common_ending(own)
            if len(own) >= _MIN_HEADINGS and ending and not any(name.endswith(ending) for name in names):
                self.endings[slot] = f" {ending}"

    def trim(self, snippets: Sequence[Snippet]) -> None:
        for snippet in (snippet for snippet in snippets if snippet.setting.heading >= H1):
            snippet.text = snippet.text.removesuffix(self.endings.get((snippet.setting.path, snippet.part), ""))

    def note_constants(self, pages: Sequence[Sequence[Snippet]]) -> None:
        counts = Counter(text for snippets in pages for text in {snippet.text for snippet in snippets})
        self.constant = {
            text for text, count in counts.items() if count >= max(_MIN_CONSTANT_PAGES, _CONSTANT_SHARE * len(pages))
        }
        self._note_labels([snippet for snippets in pages for snippet in snippets if snippet.firm])

    def _note_labels(self, labelled: Sequence[Snippet]) -> None:
        texts = _texts_by_label(labelled)
        self.kinds = {label: kinds for label, own in texts.items() if (kinds := _common_kinds(own))}
        if self.constant:
            self.varied = {label for label, own in texts.items() if len(own - self.constant) > 1}
            self.fixed = _slots_with_only(self.constant, labelled)

    def count_votes(self, contexts: Sequence[tuple[Sequence[Snippet], Floats]]) -> None:
        """Each context comes with the probability of each snippet for each attribute."""
        votes: defaultdict[Hashable, Floats] = defaultdict(lambda: np.zeros(contexts[0][1].shape[1]))
        having: Counter[Hashable] = Counter()
        for snippets, chances in contexts:
            having.update({slot for snippet in snippets for slot in slots_of(snippet)})
            for place in np.flatnonzero(chances.max(axis=1, initial=0) > _MIN_VOTE).tolist():
                for slot in slots_of(snippets[place]):
                    votes[slot] += chances[place]
        # A slot that few pages have may be of another of the site's templates, or chance.
        shares = {slot: sums / ((having[slot] + len(contexts)) / 2 + 1) for slot, sums in votes.items()}
        rounded = {slot: np.minimum(1, share).round(_VOTE_DIGITS) for slot, share in shares.items()}
        self.voted = {slot: share for slot, share in rounded.items() if share.any()}


def _texts_by_label(labelled: Sequence[Snippet]) -> dict[str, set[str]]:
    texts: defaultdict[str, set[str]] = defaultdict(set)
    for snippet in (s for s in labelled if not (s.part or s.setting.aside)):
        texts[snippet.label].add(snippet.text)
    return texts


def _common_kinds(texts: set[str]) -> set[str]:
    """Those that nearly all of several texts are of."""
    counts = Counter(chain(*map(kinds_of, texts)) if len(texts) >= _MIN_VALUES else ())
    return {kind for kind, count in counts.items() if count >= _KIND_SHARE * len(texts)}


def _slots_with_only(texts: set[str], snippets: Sequence[Snippet]) -> set[Hashable]:
    with_them = {slots_of(snippet)[1] for snippet in snippets if snippet.text in texts}
    return with_them - {slots_of(snippet)[1] for snippet in snippets if snippet.text not in texts}


def _common_ending(texts: set[str]) -> str:
    """The words with which all end. A text's first word is never one."""
    backwards = zip(*(text.split()[:0:-1] for text in texts), strict=False)
    return " ".join([words[0] for words in takewhile(lambda words: len(set(words)) == 1, backwards)][::-1])
