"""The base of the item pipelines that turn a page into items."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

from webcrawl.items import Item
from webcrawl.page import Kind
from webcrawl.tracking.visit import Visit

if TYPE_CHECKING:
    from webcrawl.run.run import Run


class Found(NamedTuple):
    """An item with its fingerprint, which stays the same for as long as the item has not really changed."""

    item: Item
    fingerprint: str | Callable[[], str]  # a function, if it is costly; `extract` does not ask


class Stage(ABC):
    """A Scrapy item pipeline whose items are visits. It needs no Scrapy, so `extract` runs it too."""

    makes: ClassVar[dict[str, set[Kind]]]  # its item types, each with the kinds of page that give it

    def __init__(self, run: "Run") -> None:
        self.run = run

    @classmethod
    def from_crawler(cls, crawler: Any) -> Self:
        from scrapy.exceptions import NotConfigured

        if not hasattr(crawler.spider, "run"):
            raise NotConfigured
        return cls(crawler.spider.run)

    def serves(self, kind: Kind) -> bool:
        """Whether a page of this kind gives it any item that the user wants."""
        return any(kind in kinds and name in self.run.arguments.types for name, kinds in self.makes.items())

    @property
    def minds_kind(self) -> bool:
        return any(map(self.serves, Kind))

    def process_item(self, item: Any) -> Any:
        if isinstance(item, Visit) and self.serves(item.kind) and ("page" in self.makes or not item.is_off_topic):
            for found in self.extract(item):
                if hasattr(found.item, "topic"):
                    found.item.topic = found.item.topic or item.topic
                found.item.site = item.site.choices.name
                self.run.emit(item.site, found)
        return item

    @abstractmethod
    def extract(self, visit: Visit) -> Iterable[Found]: ...

    def finish(self) -> Iterable[Found]:
        """The items that had to wait for the last page. What they need was kept in the state."""
        return ()
