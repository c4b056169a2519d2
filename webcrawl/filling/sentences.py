"""The values in sentences, each labelled by a known label before it, or else by the words around it."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise

from webcrawl.filling.mending import is_numbered, is_prose
from webcrawl.filling.mentions import AMOUNTS, Kind, Mention, mentions_in, roles_in
from webcrawl.filling.spans import AROUND, MAX_VALUE, Placed, Scope, Span
from webcrawl.words import pattern, words

_MIN_SPACES = 2  # of a sentence in ASCII
_MAX_AFTER_NAME = 4  # characters between a name and its amount
_MAX_CITATION = 8  # characters of its end
_CLAUSE_END = re.compile(r"，(?![≤<＜]|不?[高低大小][于过])|[。；;()（）】]|,(?!\d)|\.(?: |$)|(?<=[\dA-Za-z号])的")
_SENTENCE_END = re.compile(r"[。；;]|(?<=[a-z\d)]{3})\. ")
_CLAUSE_MARK = re.compile(rf"{_SENTENCE_END.pattern}|，|, ")
_WORDS_BEFORE = re.compile(r"[\u4e00-\u9fff]{2,10}$")
_LOWER_BOUND = re.compile(r"\d[\d.]*%? ?[<＜≤≦] ?$")  # before its label, as in 1.0<容积率≤2.5
_MAX_BOUND = 12  # characters
_CHINESE = re.compile(r"[\u4e00-\u9fff]")


class Sentences:
    """`next_clause` finds where a value after a colon gives way to a sentence."""

    def __init__(self, cues: Iterable[str]) -> None:
        ordered = sorted(cues, key=lambda cue: (-len(cue), cue))
        links = "|".join((*words("prose", "links"), *words("attributes", "links")))
        unit = r"(?: ?[(（][^()（）]{1,12}[)）])?"
        chinese, other = (
            "|".join(re.escape(cue) for cue in ordered if cue.isascii() == plain) or "(?!)" for plain in (False, True)
        )
        self._chinese = re.compile(rf"((?:{chinese}){unit}) ?(?:{links})?[:：]? ?")
        self._other = re.compile(rf"\b((?:{other}){unit}) (?:(?:{links}) (?:about )?|(?=\W?\w*\d))")
        self.next_clause = re.compile(rf"。|[，；](?:{chinese})")
        self._lead_in = re.compile(rf"(?:{links}|{pattern('prose', 'fillers').pattern}|\s)+$")

    def read(self, line: str, short_names: tuple[str, ...]) -> list[Placed]:
        if _CHINESE.search(line):
            mentions, cues = self._in_chinese(line, short_names)
        else:
            mentions = mentions_in(line) if has_trigger(line) else []
            cues = list(self._other.finditer(line.lower())) if line.count(" ") >= _MIN_SPACES else []
        found = [one for cue in cues for one in _after_cue(line, cue, mentions)]
        if mentions:
            found += _by_roles(line, mentions, found)
            found += _after_names(line, mentions, found)
            found += self._unlabelled(line, mentions, {at for at, _ in found})
        return [*found, *_in_frames(line)]

    def _in_chinese(self, line: str, short_names: tuple[str, ...]) -> tuple[list[Mention], list[re.Match[str]]]:
        cues = list(self._chinese.finditer(line))
        has_value = any(cue.end() < len(line) for cue in cues)
        mentions = mentions_in(line, short_names) if has_value or _may_name_things(line) or has_trigger(line) else []
        return mentions, [cue for cue in cues if _is_label(cue, mentions)]

    def _unlabelled(self, line: str, mentions: list[Mention], labelled: set[int]) -> Iterator[Placed]:
        if not _may_name_things(line):
            return
        for start, end, kind in (mention for mention in mentions if mention.start not in labelled):
            if kind is Kind.PROJECT:
                yield start, Span(line[start:end], words("prose", "titled")[0], "typed")
            elif kind is Kind.CODE:
                yield start, Span(line[start:end], "", "typed")
            elif kind in AMOUNTS and (near := _WORDS_BEFORE.search(self._lead_in.sub("", line[:start][-MAX_VALUE:]))):
                yield start, Span(line[start:end], near[0], "near")


def _may_name_things(line: str) -> bool:
    """A sentence, a numbered heading or a title does; a bare value does not."""
    return is_prose(line) or is_numbered(line) or bool(pattern("prose", "titles", "{}$").search(line))


def _is_label(cue: re.Match[str], mentions: list[Mention]) -> bool:
    """It is not, inside a party's name or in the citation of another document."""
    start, end = cue.span(1)
    if pattern("prose", "citations", "{}$").search(cue.string, max(0, start - _MAX_CITATION), start):
        return False
    return not any(one.kind in (Kind.PARTY, Kind.AGENT) and one.start <= start and end <= one.end for one in mentions)


def _by_roles(line: str, mentions: list[Mention], found: list[Placed]) -> list[Placed]:
    """A title shortens a project's name, so there its label is only a guess. A day or a sum may have two roles."""
    given = {(at, span.text) for at, span in found if span.part == "said"}
    return [
        (start, Span(line[start:end], label, "typed" if kind is Kind.PROJECT and not is_prose(line) else "role"))
        for (start, end, kind), label in dict.fromkeys(roles_in(line, mentions))
        if (start, line[start:end]) not in given or kind in (Kind.DATE, Kind.MONEY)
    ]


def _after_names(line: str, mentions: list[Mention], found: list[Placed]) -> list[Placed]:
    """In "面积：A地块5亩、B地块6亩", the label of the clause is that of each amount."""
    labels, listed = {at: span.label for at, span in found if span.part == "said"}, []
    for start, end, _ in _amounts_after_names(mentions):
        at = max((at for at in labels if at <= start), default=start)
        if at < start and not _CLAUSE_MARK.search(line, at, start):
            listed.append((start, Span(line[start:end], labels[at], "said")))
    return listed


def _amounts_after_names(mentions: list[Mention]) -> Iterator[Mention]:
    for name, amount in pairwise(mentions):
        follows_name = name.kind in (Kind.CODE, Kind.PROJECT) and amount.start - name.end <= _MAX_AFTER_NAME
        if follows_name and amount.kind in AMOUNTS:
            yield amount


def has_trigger(line: str) -> bool:
    return bool(pattern("prose", "triggers").search(line))


def in_clauses(line: str, found: list[Placed]) -> Iterator[Span]:
    """Each span with the numbers of its sentence and its clause, and with what that clause says of its scope."""
    sentences, clauses = ([end.end() for end in ends.finditer(line)] for ends in (_SENTENCE_END, _CLAUSE_MARK))
    bounds = [0, *clauses, len(line)]
    for at, span in found:
        clause = bisect_right(clauses, at)
        text = line[bounds[clause] : bounds[clause + 1]]
        scopes = (scope for scope in (Scope.EACH, Scope.TOTAL) if pattern("prose", scope.value).search(text))
        yield span._replace(sentence=bisect_right(sentences, at) + 1, clause=clause, scope=next(scopes, Scope.UNTOLD))


def _after_cue(line: str, cue: re.Match[str], mentions: list[Mention]) -> Iterator[Placed]:
    """The mention that follows the cue, with those listed after it; or else the rest of the clause."""
    start, end = cue.end(), _clause_end(line, cue.end())
    if ending := pattern("prose", "value_endings").search(line, start, end):
        end = ending.start()
    is_linked = start > cue.end(1) or cue[1][-1] in "于处"
    listed = _listed(line, start, [mention for mention in mentions if start <= mention.start < end])
    yield from ((one.start, Span(line[one.start : one.end], cue[1], "said")) for one in listed)
    if not (listed and _is_whole_value(line, listed, end, is_linked)):
        yield from ((start, span) for span in _rest_of_clause(cue, line[start:end].strip(AROUND), is_linked))


def _rest_of_clause(cue: re.Match[str], value: str, is_linked: bool) -> list[Span]:
    if not value:
        return []
    if lower := _LOWER_BOUND.search(cue.string, max(0, cue.start() - _MAX_BOUND), cue.start()):
        return [Span(f"{lower[0]}{cue[0]}{value}", cue[1], "said")]
    if pattern("prose", "respectively").search(cue[0]):
        return [Span(one, cue[1], "said") for one in pattern("prose", "enumerators").split(value) if one]
    if is_linked or not value[0].isalpha() or value[0].isascii():
        return [Span(value, cue[1], "said")]
    begins_clause = not cue.string[: cue.start()][-1:].isalnum()
    return [Span(value, cue[1], "loose")] if begins_clause else []


def _is_whole_value(line: str, listed: list[Mention], end: int, is_linked: bool) -> bool:
    """A place may begin with a party's name or a code, and a range or a longer code with an amount."""
    if listed[0].kind in (Kind.MONEY, Kind.AREA, Kind.DATE) or len(listed) > 1:
        return True
    return not is_linked or not line[listed[0].end : end].strip(AROUND)


def _listed(line: str, start: int, mentions: list[Mention]) -> list[Mention]:
    """The mention that begins at `start`, and those of its kind that are listed after it."""
    if not mentions or not pattern("prose", "fillers", "(?:{}| )*").fullmatch(line, start, mentions[0].start):
        return []
    first = mentions[0]
    if first.kind is Kind.PROJECT or (line.isascii() and first.kind is Kind.PARTY):
        return []
    listed, enumerators = [first], pattern("prose", "enumerators")
    for mention in mentions[1:]:
        if mention.kind is first.kind and enumerators.fullmatch(line, listed[-1].end, mention.start):
            listed.append(mention)
    return listed


def _clause_end(line: str, start: int) -> int:
    """No clause ends inside brackets that it has opened, and each ends with those around it."""
    depth = 0
    for mark in _CLAUSE_END.finditer(line, start, start + MAX_VALUE):
        depth += (mark[0] in "(（") - (mark[0] in ")）")
        if depth < 0 or mark[0] == "。" or (depth == 0 and mark[0] not in "(（)）"):
            return mark.start()
    return min(len(line), start + MAX_VALUE)


def _in_frames(line: str) -> Iterator[Placed]:
    """By the user's own `frames`."""
    for label, frame in _frames():
        yield from ((match.start(1), Span(match[1], label, "said")) for match in frame.finditer(line))


@cache
def _frames() -> list[tuple[str, re.Pattern[str]]]:
    return [
        (label, re.compile(frame))
        for entry in words("attributes", "frames")
        for label, _, frame in [entry.partition("=")]
    ]
