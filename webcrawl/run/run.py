"""One run: its clock, its state, and the transactions in which it changes the state."""

from collections.abc import Iterator
from contextlib import contextmanager

from webcrawl.errors import WriteError
from webcrawl.inputs.arguments import Arguments
from webcrawl.run.clock import Clock, clock_from
from webcrawl.state.database import State
from webcrawl.tracking.site import Site
from webcrawl.tracking.summary import Summary
from webcrawl.tracking.trackers import Trackers


class Run:
    """It is held by what drives the run, a crawl's session or an extraction, which hands its parts to the others."""

    def __init__(self, arguments: Arguments, clock: Clock | None = None, *, crawls: bool = True) -> None:
        self.clock = clock or clock_from()
        self.state = State(arguments.state)
        self.summary = Summary()
        self.trackers = Trackers(self.state, arguments, self.summary, crawls=crawls)

    @property
    def now(self) -> float:
        return self.clock().timestamp()

    @contextmanager
    def transaction(self, *sites: Site) -> Iterator[None]:
        """What is remembered of `sites` is kept or undone with the rest."""
        try:
            with self.state.transaction():
                yield
                for site in sites:
                    self.trackers.sites.save(site)
        except Exception as error:
            self.trackers.lists.forget_unsaved()
            for site in () if isinstance(error, WriteError) else sites:
                self.trackers.sites.reload(site)
            raise
