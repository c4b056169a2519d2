"""Pages of a list, in a form in which a later run can go back to them."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

from webcrawl.fetch import Fetch


@dataclass(frozen=True)
class Place:
    """A page of the list: its request, its number, and the rows before it. `name` is the same in every run."""

    fetch: Fetch
    name: str
    number: int = 1
    rows_before: int = 0
    source: str | None = None

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Self:
        return replace(cls(**saved), fetch=Fetch(**saved["fetch"]))

    def followed_by(self, fetch: Fetch | None, rows: int, source: str | None) -> "Place | None":
        """The page that `fetch` asks for, after this one with its `rows`. None if it is this page again."""
        is_same = fetch is not None and fetch.key == self.fetch.key
        if fetch is None or (is_same and not fetch.body):
            return None
        # Where only the form state tells pages apart, a page's number must name it.
        name = f"{fetch.key} {self.number + 1}" if is_same else fetch.key
        return Place(fetch, name, self.number + 1, self.rows_before + rows, source)


@dataclass(frozen=True)
class Gap:
    """What lies behind `place`, whose last rows were `anchors`, may not have been read."""

    place: Place
    anchors: list[str] = field(default_factory=list)

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Self:
        return cls(Place.from_json(saved["place"]), saved["anchors"])

    def is_passed(self, met: set[str]) -> bool:
        """One anchor is not enough: it may since have been pinned to the top."""
        return 2 * len(met.intersection(self.anchors)) > len(self.anchors)
