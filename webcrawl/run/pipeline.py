"""The way of a page through the stages, and of its new and changed items into the outbox."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from webcrawl.errors import InputError, WriteError, explain
from webcrawl.items import ITEM_TYPES, Item
from webcrawl.page import Kind
from webcrawl.run.stage import Ending, Found, Stage
from webcrawl.state.database import is_storage_failure
from webcrawl.state.outbox import Outbox
from webcrawl.tracking.site import Site
from webcrawl.tracking.summary import Summary
from webcrawl.tracking.visit import Visit

_OUR_TYPES = frozenset(ITEM_TYPES)  # one that a stage's own module adds comes too late for `types`


class Pipeline:
    """It works inside its caller's transaction. With `repeats`, an item is written for every page that has it."""

    def __init__(
        self, stages: Sequence[Stage], types: frozenset[str], outbox: Outbox, summary: Summary, *, repeats: bool = False
    ) -> None:
        _check(stages, types)
        self._stages, self._types, self._outbox, self._summary, self._repeats = stages, types, outbox, summary, repeats

    def serves(self, kind: Kind) -> bool:
        return any(stage.serves(kind) for stage in self._stages)

    def process(self, visit: Visit, first: int = 0) -> None:
        """Take a page through the stages, from the one at the place `first`."""
        if first == len(self._stages):
            self._count(visit)
            return
        stage = self._stages[first]
        handed = iter([visit])
        with _reporting_to(visit):
            if stage.serves(visit.kind) and (stage.takes_off_topic or not visit.is_off_topic):
                for found in stage.extract(visit):
                    self._emit(visit.site, _labelled(found, visit))
            handed = iter(stage.hand_on(visit))
        for later in handed:
            self.process(later, first + 1)

    def finish(self, site: Site, fetched: str) -> None:
        """Let the stages hand on and write what they held back. `site` stands for all sites."""
        for place, stage in enumerate(self._stages, 1):
            for visit in stage.flush():
                self.process(visit, place)
        written, earlier = site.written.copy(), list[Item]()
        for stage in self._stages:
            try:
                for found in stage.finish(Ending(fetched, tuple(earlier))):
                    earlier.append(found.item)
                    self._emit(site, found)
            except Exception as error:  # the other items are delivered all the same
                if is_storage_failure(error):
                    raise
                self._summary.failures.append(explain(error))
        site.written = written  # they are news of all sites together

    def _emit(self, site: Site, found: Found) -> None:
        """Send an item on to the feeds if it is wanted, and new or changed."""
        item, fingerprint = found
        if item.type not in self._types:
            return
        if self._repeats or self._outbox.is_news(
            site.id, item.id, fingerprint() if callable(fingerprint) else fingerprint
        ):
            self._outbox.put(item)
            self._summary.stats[f"items/{item.type}"] += 1
            site.written[item.type] += 1

    def _count(self, visit: Visit) -> None:
        visit.site.pages += 1
        self._summary.stats[f"pages/{visit.kind}"] += 1
        self._summary.stats["links/malformed"] += len(visit.page.malformed_links)


def _check(stages: Sequence[Stage], types: frozenset[str]) -> None:
    """Without its stage a wanted type would never come, while its pages would count as read."""
    places = {name: place for place, stage in enumerate(stages) for name in stage.makes}
    if missing := [name for name in ITEM_TYPES if name in types and name not in (*places, "site")]:
        way_out = "put its stage back, or leave the type out of `types`"
        raise InputError(f"ITEM_PIPELINES has no stage for the item type '{missing[0]}'; {way_out}")
    for place, stage in enumerate(stages):
        _check_stage(stage, {name for name, later in places.items() if later > place})


def _check_stage(stage: Stage, later_types: set[str]) -> None:
    name = type(stage).__name__
    if unknown := sorted(stage.makes.keys() - _OUR_TYPES):
        raise InputError(f"{name} makes the item type '{unknown[0]}', which webcrawl/items.py does not have")
    if late := sorted(stage.reads & later_types):
        raise InputError(f"ITEM_PIPELINES must have {name} after the stage for '{late[0]}'")


def _labelled(found: Found, visit: Visit) -> Found:
    if hasattr(found.item, "topic"):
        found.item.topic = found.item.topic or visit.topic
    found.item.site = visit.site.choices.name
    return found


@contextmanager
def _reporting_to(visit: Visit) -> Iterator[None]:
    """One bad page never ends a run, nor costs another stage's items."""
    try:
        yield
    except Exception as error:
        if is_storage_failure(error) or isinstance(error, WriteError):
            raise
        visit.report(explain(error))
