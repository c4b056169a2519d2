"""What a wrapper reads from one page, HTML or JSON: rows under named columns."""

from dataclasses import dataclass
from enum import StrEnum

__all__ = ["Column", "Listing", "Role", "Row"]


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
class Row:
    """`fields` has every column of the listing, in order; a cell that the row lacks is None."""

    fields: dict[str, str | None]
    link: str | None


@dataclass(frozen=True, slots=True)
class Listing:
    columns: list[Column]
    rows: list[Row]
