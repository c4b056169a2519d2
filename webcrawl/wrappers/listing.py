"""What a wrapper reads from one page, HTML or JSON: rows under named columns."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum

from webcrawl.fetch import Fetch
from webcrawl.parsing import Element
from webcrawl.text.fingerprints import same_text
from webcrawl.text.names import free_name

__all__ = ["Column", "Listing", "Opening", "Role", "Row", "carried_names"]


class Role(StrEnum):
    """The kind of thing that a column holds."""

    TITLE = "title"
    DATE = "date"
    PRICE = "price"
    CODE = "code"  # names its row for good: a parcel number, a SKU, a GUID
    ORDINAL = "ordinal"  # the row's place in the list, which shifts as rows are added
    COUNTER = "counter"  # views, comments or downloads, which grow by themselves
    TEXT = "text"


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    role: Role


@dataclass(frozen=True, slots=True)
class Opening:
    """How a script opens a row's page: its request and the `link` that people see; or else only its `handler`."""

    fetch: Fetch | None = None
    link: str | None = None
    handler: str = ""


@dataclass(frozen=True, slots=True)
class Row:
    """`fields` has every column of the listing, in order; a cell that the row lacks is None."""

    fields: dict[str, str | None]
    link: str | None
    handles: dict[str, str] = field(default_factory=dict, compare=False)  # see handles.py
    elements: tuple[Element, ...] = field(default=(), compare=False, repr=False)
    opening: Opening | None = field(default=None, compare=False)  # it has no part in telling which row is which

    @property
    def address(self) -> str | None:
        """Where people see its page."""
        return self.opening.link if self.opening and self.opening.fetch else self.link

    @property
    def text(self) -> str:
        return " ".join(filter(None, self.fields.values()))


@dataclass(frozen=True, slots=True)
class Listing:
    columns: list[Column]
    rows: list[Row]


def carried_names(
    old: list[Column], listing: Listing, known: dict[int, dict[str, str | None]], named: set[str]
) -> dict[str, str]:
    """New names for the listing's columns, so that each is called what its forerunner among `old` was.

    A forerunner had the same values in the `known` rows, given by their places; or the same name, if that is
    one of those `named` by the page; or it alone had the same role.
    """
    same_name = [(column.name, column.name) for column in old if column.name in named & set(listing.rows[0].fields)]
    pairs = [*_paired_by_values(listing, known), *same_name, *_paired_by_role(old, listing.columns)]
    names: dict[str, str] = {}
    for name, before in pairs:
        if name not in names and before not in names.values():
            names[name] = before
    for column in listing.columns:
        if column.name not in names:
            names[column.name] = free_name(column.name, {*names.values()})
    return names


def _paired_by_values(listing: Listing, known: dict[int, dict[str, str | None]]) -> list[tuple[str, str]]:
    votes: Counter[tuple[str, str]] = Counter()
    for place, row in enumerate(listing.rows):
        for before, was in known.get(place, {}).items():
            votes.update(
                (name, before) for name, value in row.fields.items() if value and was and same_text(was, value)
            )
    return [pair for pair, agreed in votes.most_common() if 2 * agreed > len(known)]


def _paired_by_role(old: list[Column], new: list[Column]) -> Iterator[tuple[str, str]]:
    for role in Role:
        then, now = ([column.name for column in columns if column.role is role] for columns in (old, new))
        if len(then) == len(now) == 1 and role is not Role.TEXT:
            yield now[0], then[0]
