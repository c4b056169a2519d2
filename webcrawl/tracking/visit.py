"""A page on its way through the stages, with what the run knows of it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypedDict

from webcrawl.fetch import Fetch
from webcrawl.items import digest, timestamp
from webcrawl.page import Kind, Page
from webcrawl.state.sites import Site


class Stamp(TypedDict):
    id: str
    url: str
    fetched: str


@dataclass(eq=False)
class Visit:
    """`parent` is the id of the record that led here. `walk` numbers the run in which the page was fetched."""

    page: Page
    site: Site
    kind: Kind
    parent: str | None = None
    walk: int = 1
    key: str = ""  # what names the page in every run; by default, its request
    crawled: bool = True  # a spider said what kind of page it is
    is_kind_known: bool = True
    opens_list: bool = False  # it is the first page of its list, which is compared with the site's history
    on_the_way: bool = False  # it has nothing new and only leads on, so it does not count toward `max_pages`
    may_render: bool = False  # a browser is at hand, and has not drawn it
    is_held: bool = False  # it does not go through the stages now
    topic: str | None = None
    confidence: float | None = None
    authority: float | None = None
    is_off_topic: bool = False  # in a focused crawl, so it gives only its `page`
    notes: dict[str, Any] = field(default_factory=dict)  # what the spider has read, for the stages

    def __post_init__(self) -> None:
        self.key = self.key or (self.page.request or Fetch(self.page.url)).key

    def new_id(self, item_type: str, *key: object) -> str:
        return digest(self.site.name, item_type, *key)

    def stamp(self, item_id: str) -> Stamp:
        """The fields that every item of this page has."""
        return Stamp(id=item_id, url=self.page.url, fetched=self._fetched)

    @cached_property
    def _fetched(self) -> str:
        return timestamp(self.page.fetched)
