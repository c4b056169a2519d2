"""A page on its way through the stages, with what the run knows of it."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypedDict

from webcrawl.fetch import Fetch
from webcrawl.items import Status, timestamp
from webcrawl.page import Kind, Page
from webcrawl.tracking.actions import Action
from webcrawl.tracking.site import Site


class Stamp(TypedDict):
    id: str
    url: str
    fetched: str


@dataclass(eq=False)
class Visit:
    """`parent` is the id of the record that led here. `run_number` is of the run in which the page was fetched."""

    page: Page
    site: Site
    kind: Kind
    parent: str | None = None
    run_number: int = 1
    key: str = ""  # what names the page in every run; by default, its request
    body: bytes = b""  # as it came, in a crawl
    crawled: bool = True  # a spider said what kind of page it is
    is_kind_known: bool = True
    needs_kind: bool = False  # the stages are to tell its kind
    may_render: bool = False  # a browser is at hand, and has not rendered it
    node: int | None = None  # in the graph of a focused crawl
    topic: str | None = None
    confidence: float | None = None
    authority: float | None = None

    def __post_init__(self) -> None:
        self.key = self.key or (self.page.request or Fetch(self.page.url)).key

    @property
    def is_off_topic(self) -> bool:
        """In a focused crawl, so that it gives only its `page`."""
        return self.node is not None and self.topic is None

    def new_id(self, item_type: str, *key: object) -> str:
        return self.site.new_id(item_type, *key)

    def stamp(self, item_id: str) -> Stamp:
        """The fields that every item of this page has."""
        return Stamp(id=item_id, url=self.page.url, fetched=self._fetched)

    def report(self, reason: str) -> None:
        """Part of the page could not be read."""
        self.site.skip(self.page.url, reason)
        self.site.alarm(Status.INCOMPLETE, "a page could not be read whole", Action.READ_BY_HAND)

    @cached_property
    def _fetched(self) -> str:
        return timestamp(self.page.fetched)
