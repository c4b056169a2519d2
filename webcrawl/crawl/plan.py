"""What a spider answers when it is shown a page or a failure."""

from collections.abc import Sequence
from dataclasses import dataclass

from webcrawl.page import Kind
from webcrawl.state.frontier import Task


@dataclass(frozen=True)
class Plan:
    """What to fetch next, and what the spider found the page to be where its task did not say."""

    tasks: Sequence[Task] = ()
    kind: Kind | None = None
    key: str | None = None  # what names the page in every run, if not its request
    parent: str | None = None  # the id of the item that it belongs to
    node: int | None = None  # in the graph of a focused crawl
    only_leads_on: bool = False  # it has nothing new, so it does not count toward `max_pages`
    gives_items: bool = True
    leaves_host: bool = False  # after a failure: this site is to ask nothing more of the host in this run
