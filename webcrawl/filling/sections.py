"""What the rest of a page adds to a label: its heading, its bidder's rank, and whether a better one is stated."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from webcrawl.filling.attributes import NAME, is_empty
from webcrawl.filling.naming import Naming
from webcrawl.filling.snippets import Snippet
from webcrawl.tables.headers import LEVELS, is_value
from webcrawl.text.numerals import whole_number
from webcrawl.words import pattern, words

_NUMBERING = re.compile(r"^\W*[一二三四五六七八九十]{1,2}[.、)）]|[\d/.、:：-]+|[(（]\d*[)）]")
_MAX_STUBS = 20  # rows
_MAX_RANK_DIGITS = 2
_OWN_LABEL = 0.7  # a match that is no vague one


def relabelled(snippets: list[Snippet], naming: Naming) -> list[Snippet]:
    snippets = _with_ranks(snippets)
    if not _repeats_name_label(snippets, naming):
        snippets = _with_headings(snippets)
    _prefer_stated(snippets, naming)
    return snippets


def _repeats_name_label(snippets: Sequence[Snippet], naming: Naming) -> bool:
    """Then its headings and rows part entities, and not attributes."""
    places = {(s.label, bool(s.row), s.row or s.section) for s in snippets if _may_need_heading(s)}
    counts = Counter((label, is_in_row) for label, is_in_row, _ in places)
    repeated = (label for (label, _), count in counts.items() if count > 1 and not _is_mere_name(label))
    return any(naming.of_label(label)[NAME].same for label in repeated)


def _is_mere_name(label: str) -> bool:
    return bool(pattern("prose", "name_labels").fullmatch(label.lower()))


def _with_headings(snippets: list[Snippet]) -> list[Snippet]:
    """A value whose label stands under several headings is offered once more, under "heading / label"."""
    labelled = {place: snippet for place, snippet in enumerate(snippets) if _may_need_heading(snippet)}
    inner = _stubs(labelled) | _leading_labels(labelled)
    headings = {place: _heading(snippet.section, inner.get(place, "")) for place, snippet in labelled.items()}
    counts = Counter(label for label, _ in {(labelled[place].label, heading) for place, heading in headings.items()})
    found = []
    for place, snippet in enumerate(snippets):
        found.append(snippet)
        if headings.get(place) and counts[snippet.label] > 1:
            found.append(replace(snippet, label=_under(headings[place], snippet.label)))
    return found


@lru_cache(maxsize=4096)
def _heading(section: str, inner: str) -> str:
    """Without its digits, since a date in it changes from page to page."""
    return " ".join(filter(None, (_NUMBERING.sub("", section).strip(), inner)))


def _stubs(labelled: dict[int, Snippet]) -> dict[int, str]:
    """For the numbers of a small table, the word that begins their row."""
    firsts = {snippet.row: snippet for snippet in reversed(labelled.values()) if snippet.row}
    sizes = Counter(first.setting.box for first in firsts.values())
    stubs = {row: s.text for row, s in firsts.items() if 1 < sizes[s.setting.box] <= _MAX_STUBS and s.text.isalpha()}
    return {place: stubs[s.row] for place, s in labelled.items() if s.row in stubs and is_value(s.text)}


def _leading_labels(labelled: dict[int, Snippet]) -> dict[int, str]:
    """In 住宅套数, 面积, 商业套数, 面积, each 面积 has the label before it for its heading."""
    numbers = [(place, s) for place, s in labelled.items() if not (s.row or s.part) and is_value(s.text)]
    counts = Counter((s.section, s.label) for _, s in numbers)
    return {
        place: before.label
        for (_, before), (place, s) in pairwise(numbers)
        if counts[s.section, s.label] > 1 and counts[s.section, before.label] == 1
    }


def _may_need_heading(snippet: Snippet) -> bool:
    return bool(snippet.firm and snippet.label and not snippet.sentence and not snippet.setting.aside)


def _under(heading: str, label: str) -> str:
    """A mere "name" gives way to its heading."""
    if _is_mere_name(label):
        return pattern("prose", "heading_endings", "{}$").sub("", heading)
    return f"{heading}{LEVELS}{label}"


def _with_ranks(snippets: list[Snippet]) -> list[Snippet]:
    """The first candidate is offered once more, as the winner."""
    marks = {place: rank for place, snippet in enumerate(snippets) if (rank := _rank_in(snippet))}
    if not marks:
        return snippets
    _rank_rows(snippets, marks)
    _rank_lines(snippets, marks)
    found = []
    for snippet in snippets:
        found.append(snippet)
        if snippet.rank == 1 and snippet.firm and pattern("prose", "candidates", "{}$").search(snippet.label):
            found.append(replace(snippet, label=words("prose", "winner")[0]))
    return found


def _rank_in(snippet: Snippet) -> int:
    """As its label or its own text says."""
    if snippet.text.isdecimal() and snippet.row and pattern("prose", "rank_labels").fullmatch(snippet.label.lower()):
        return int(snippet.text[:_MAX_RANK_DIGITS])
    ranks = pattern("prose", "ranks", "^.{0,4}?{}")
    match = (snippet.firm and ranks.match(snippet.label)) or (not snippet.sentence and ranks.match(snippet.text))
    return whole_number(next(filter(None, match.groups()), "1")) if match else 0


def _rank_rows(snippets: list[Snippet], marks: dict[int, int]) -> None:
    """A row with one rank is all about that bidder. In a row with several, each cell has that of its header."""
    by_row = defaultdict(set)
    for place, rank in marks.items():
        by_row[snippets[place].row].add(rank)
    for place, snippet in enumerate(snippets):
        if snippet.row:
            ranks = by_row[snippet.row]
            snippet.rank = min(ranks) if len(ranks) == 1 else marks.get(place, 0)


def _rank_lines(snippets: list[Snippet], marks: dict[int, int]) -> None:
    """A rank holds until the next. After the first, it holds only for the labels that the first bidder had."""
    rank, of_first = 0, set()
    for place, snippet in enumerate(snippets):
        if snippet.row:
            continue
        rank = marks.get(place, rank)
        if rank == 1:
            of_first.add(snippet.label)
        if place in marks or (snippet.label and snippet.label in of_first):
            snippet.rank = rank


def _prefer_stated(snippets: Sequence[Snippet], naming: Naming) -> None:
    """Where a page states an attribute under its label, what sentences imply of it counts for less, and a guess or
    the date of the signature for nothing. They stay, since a name still says what its sentence is about.
    """
    implied = [s for s in snippets if s.part in ("role", "typed", "signed") and not _is_in_byline(s)]
    stated = {n for snippet in filter(_is_stated, snippets if implied else ()) for n in _named(snippet, naming)}
    for snippet in implied:
        if stated.intersection(_named(snippet, naming)):
            snippet.label, snippet.firm = snippet.label if snippet.part == "role" else "", False


def _named(snippet: Snippet, naming: Naming) -> list[int]:
    """The attributes whose label it has."""
    return [n for n, match in enumerate(naming.of_label(snippet.label)) if match.same > _OWN_LABEL]


def _is_stated(snippet: Snippet) -> bool:
    is_whole = not snippet.part or _is_in_byline(snippet)
    return snippet.firm and is_whole and not snippet.setting.aside and not is_empty(snippet.text)


def _is_in_byline(snippet: Snippet) -> bool:
    return snippet.part == "role" and snippet.label in words("prose", "signed")
