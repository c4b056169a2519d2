"""One request for a JSON or XML list with its reply: all the evidence of where the list goes on."""

from dataclasses import replace

from webcrawl.dom.json_values import json_of
from webcrawl.fetch import VARIANT, Fetch
from webcrawl.jsonlists.arrays import first_records
from webcrawl.jsonlists.failures import outcome_of
from webcrawl.jsonlists.wrapper import JsonListing
from webcrawl.page import Page
from webcrawl.paging.envelope import Envelope
from webcrawl.paging.parameters import Parameter, parameters_in_path, parameters_of
from webcrawl.wrappers.listing import Listing

_USUAL_CAP = 1000  # rows; a server that is asked for no size often stops at a multiple of this
_ROUND = 5  # rows; page sizes are multiples of this


class Exchange:
    """`name` is the parameter that the user says pages the list. `way` is how the page before led to this one."""

    def __init__(self, page: Page, listing: Listing, name: str | None) -> None:
        self.page, self.listing, self.name = page, listing, name
        self.request = page.request or Fetch(page.url)
        self.envelope = Envelope(page, listing.path if isinstance(listing, JsonListing) else ())
        self.way: list[str] | None = self.request.memo.get("way")
        self.rows = len(listing.rows)
        self.read: int = self.request.memo.get("read", 0) + self.rows
        # A total below the rows that were read counts something else.
        self.total_rows = next((total for total in self.envelope.totals() if total >= self.read), None)
        self.total_pages = self.envelope.number("total_pages") or None
        self._memo: dict[str, object] = {"read": self.read, "size": self.rows, "outcome": outcome_of(page)}
        if not self.way and len(arrays := first_records(json_of(page))) > 1:
            self._memo["arrays"] = arrays
        self.parameters = [*parameters_of(self.request), *self._in_path()]

    def _in_path(self) -> list[Parameter]:
        """Numbers in a path may be ids, so the size must be that of the page, or the reply must promise more."""
        if self.way:
            return parameters_in_path(self.request, self.way[2]) if self.way[1:2] == ["path"] else []
        found = parameters_in_path(self.request, None)
        return found if found and (found[-1].number == self.rows or self.says_more) else []

    @property
    def says_more(self) -> bool:
        if (has_more := self.envelope.has_more) is not None:
            return has_more
        if self.total_rows:
            return self.total_rows > self.read
        return self.read == self.rows and (self.total_pages or 0) > 1

    @property
    def is_full(self) -> bool:
        """Whether the page has as many rows as were asked for, as the reply allows, or as the page before had."""
        asked = [one.number for one in self.parameters if one.is_for("size") or one.name == "first"]
        sizes = [*asked, self.envelope.number("size"), self.request.memo.get("size")]
        return self.rows in sizes or self.rows % _USUAL_CAP == 0

    @property
    def is_round(self) -> bool:
        return self.rows % _ROUND == 0

    @property
    def changed_array(self) -> str | None:
        """On a second page, the path of an array that differs from the first page's."""
        before = self.request.memo.get("arrays")
        now = first_records(json_of(self.page)) if before else {}
        return next((path for path in now if before.get(path, now[path]) != now[path]), None) if before else None

    def may_use(self, parameter: Parameter) -> bool:
        if self.way:
            return list(parameter.path) == self.way[1:]
        return self.name is None or parameter.is_called(self.name)

    def parameter(self, name: str) -> Parameter:
        """The one of this name. A new one goes beside the page's size, or else among GraphQL's variables."""
        if known := next((one for one in self.parameters if one.is_called(name)), None):
            return known
        homes = self._places_of_size()
        if self.request.body and f"${name}" in self.request.body:
            homes.insert(0, ("body", "variables"))
        return Parameter((*(homes[0] if homes else ("body" if self.request.body else "query",)), name))

    def _places_of_size(self) -> list[tuple[str, ...]]:
        return [one.path[:-1] for one in self.parameters if one.is_for("size") and one.path[0] in ("body", "query")]

    def marked(self, fetch: Fetch, kind: str, parameter: Parameter | None = None, **memo: object) -> Fetch:
        """The request, with what its reply must know of this page, and of the way that led to it."""
        if VARIANT in fetch.memo:
            memo[VARIANT] = fetch.memo[VARIANT]
        return replace(fetch, memo=self._memo | memo | {"way": [kind, *(parameter.path if parameter else ())]})
