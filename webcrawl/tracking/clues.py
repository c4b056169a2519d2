"""What may name a row besides its cells: the parts of its link, and its handles. How far each can be trusted."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from webcrawl.urls import without_tokens
from webcrawl.words import pattern

Clues = dict[str, str]

_LINK = "link "  # begins the name of each part of a link
ORIGIN = f"{_LINK}origin"
_ORIGIN = re.compile(r"^\w+://[^/]*")
_MOST = 2 / 3
_SEPARATOR = re.compile(r"[-_.,;=]")
_BASE64 = re.compile(r"(?=.*[a-z])(?=.*[A-Z])[\w=-]{16,}")  # its dashes separate nothing
_LAST_NUMBER = re.compile(r"(?<!\d)(\d{1,7})\D*$")
_CLOCK = re.compile(r"1\d{9}(?:\d{3})?|0\.\d{6,}")
_SERIAL = re.compile(r"\d{1,9}")
_SLUG = r"(?=[^/.]*[^\W\d_])[^/.]+"
_SLUGGED = [
    re.compile(rf"(?P<folder>.*/){name}(?:\.\w+|/)?")
    for name in (rf"(?P<number>\d+)[-_]{_SLUG}", rf"(?P<number>\d+)/{_SLUG}", rf"{_SLUG}[-_/](?P<number>\d+)")
]


@lru_cache(maxsize=4096)
def link_clues(link: str | None) -> Clues:
    """A parameter goes by its name, and a piece of the path by its place. A script's route is read likewise."""
    clues = {ORIGIN: origin[0]} if (origin := _ORIGIN.match(link or "")) else {}
    for part, address in enumerate(without_tokens(link).split("#", 1) if link else ()):
        path, _, query = address.partition("?")
        clues |= {f"{_LINK}{part}/{place}": piece for place, piece in _pieces(_ORIGIN.sub("", path))}
        for pair in filter(None, query.split("&")):
            name, _, value = pair.partition("=") if "=" in pair else ("", "", pair)
            key = f"{_LINK}{part}?{name}"
            clues[key] = f"{clues[key]}&{value}" if key in clues else value
    return clues


def _pieces(path: str) -> Iterator[tuple[str, str]]:
    segments = path.split("/")
    for place, segment in enumerate(segments):
        for n, piece in enumerate([segment] if _BASE64.match(segment) else _SEPARATOR.split(segment)):
            yield f"{len(segments)}/{place}.{n}", piece


@lru_cache(maxsize=4096)
def without_slug(link: str | None) -> str | None:
    """`/n/6` for `/n/6-title`, `/n/6/title` and `/n/title-6`. None if the link has no number with words beside it."""
    path, mark, query = without_tokens(link or "").partition("?")
    origin = match[0] if (match := _ORIGIN.match(path)) else ""
    found = next(filter(None, (form.fullmatch(path.removeprefix(origin)) for form in _SLUGGED)), None)
    return found and f"{origin}{found['folder']}{found['number']}{mark}{query}"


def is_of_link(name: str) -> bool:
    return name.startswith(_LINK)


def looks_like_token(name: str, value: str) -> bool:
    """By its name, or as a clock's reading. That is a reason for doubt, and no proof."""
    return bool(pattern("parameters", "doubtful").search(name.lower()) or _CLOCK.fullmatch(value))


def counts_places(values: Sequence[str]) -> bool:
    """Whether they rise by one down the page, as positions do. So do the ids of a list that has its oldest first."""
    numbers = [int(match[1]) for value in values if (match := _LAST_NUMBER.search(value))]
    steps = sum(later == earlier + 1 for earlier, later in pairwise(numbers))
    return steps > 0 and steps >= _MOST * (len(values) - 1)


def are_later_serials(old: Collection[str], new: Collection[str]) -> bool:
    """Whether `new` could be the numbers that a site gave out after `old`."""
    are_numbers = all(map(_SERIAL.fullmatch, [*old, *new]))
    return are_numbers and len(set(new)) == len(new) and min(map(int, new)) > max(map(int, old))


def _by_name(rows: Sequence[Clues], left_out: set[str]) -> dict[str, list[str]]:
    values: dict[str, list[str]] = {}
    for clues in rows:
        for name, value in clues.items():
            if name not in left_out:
                values.setdefault(name, []).append(value)
    return values


class PageClues:
    """The clues of one page's rows, by what they are worth on it. `volatile` ones were seen to leave their rows."""

    def __init__(self, rows: Sequence[Clues], volatile: Collection[str]) -> None:
        self.volatile = set(volatile)
        self.values = values = _by_name(rows, self.volatile)
        self.constant = {name for name, found in values.items() if len(set(found)) == 1 < len(found)}
        self.distinct = [name for name, found in values.items() if len(set(found)) > _MOST * len(found)]
        self.positions = {name for name in self.distinct if counts_places(values[name])}
        self.tokens = {name for name in values if looks_like_token(name, values[name][0])}
        self.handle = self._best_handle(len(rows))

    def is_perishable(self, link: Clues) -> bool:
        return not self.volatile.isdisjoint(link)

    def is_weak(self, name: str) -> bool:
        """Whether it may differ between two showings of one row."""
        return name in self.constant or name in self.positions or name in self.tokens

    def _best_handle(self, rows: int) -> str | None:
        return max((name for name in self.distinct if self._may_be_key(name, rows)), key=self._worth, default=None)

    def _may_be_key(self, name: str, rows: int) -> bool:
        values = self.values[name]
        has_digits = any(sign.isdigit() for value in values for sign in value)
        return not is_of_link(name) and len(values) >= _MOST * rows and (has_digits or self._is_named_as_key(name))

    def _worth(self, name: str) -> tuple[bool, bool, int]:
        return not self.is_weak(name), self._is_named_as_key(name), len(set(self.values[name]))

    @staticmethod
    def _is_named_as_key(name: str) -> bool:
        return bool(pattern("parameters", "keys").search(name.lower()))
