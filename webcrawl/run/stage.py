"""The base of the item pipelines that turn a page into items."""

from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar, NamedTuple

from webcrawl.inputs.arguments import Arguments
from webcrawl.items import Item
from webcrawl.page import Kind
from webcrawl.tracking.trackers import Trackers
from webcrawl.tracking.visit import Visit


class Found(NamedTuple):
    """An item with its fingerprint, which stays the same for as long as the item has not really changed."""

    item: Item
    fingerprint: str | Callable[[], str]  # a function, if it is costly; `extract` does not ask


class Ending(NamedTuple):
    """The run's end, as a stage is told of it. `earlier` is what the stages before it gave at the end."""

    fetched: str
    earlier: Sequence[Item] = ()


class Stage:
    """A stage gives items for each page and at the run's end. It hands the next one the page's `Visit`."""

    makes: ClassVar[dict[str, set[Kind]]] = {}  # its item types, each with the kinds of page that give it
    reads: ClassVar[frozenset[str]] = frozenset()  # the item types that it takes from earlier stages
    takes_off_topic: ClassVar[bool] = False

    def __init__(self, arguments: Arguments, trackers: Trackers) -> None:
        self.arguments = arguments
        self.trackers = trackers

    def serves(self, kind: Kind) -> bool:
        """Whether a page of this kind gives it any item that the user wants."""
        return any(kind in kinds and name in self.arguments.types for name, kinds in self.makes.items())

    def extract(self, visit: Visit) -> Iterable[Found]:
        """The items of a page that it serves."""
        return ()

    def hand_on(self, visit: Visit) -> Iterable[Visit]:
        """The visits for the next stage. A stage may add to what a visit says, or hold it back for a while."""
        return (visit,)

    def flush(self) -> Iterable[Visit]:
        """The visits that it still holds at the run's end."""
        return ()

    def finish(self, ending: Ending) -> Iterable[Found]:
        """The items that had to wait for the last page."""
        return ()
