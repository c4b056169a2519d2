"""The lists of all pages that were read, and the sets that they give."""

from collections.abc import Iterator, Sequence
from typing import cast

from webcrawl.expansion import Candidate, ListGraph, NameList, expand, lists_on, support
from webcrawl.expansion.names import key_of
from webcrawl.inputs.seeds import Seeds
from webcrawl.items import EntityItem, digest
from webcrawl.state.sets import SetStore, StoredList
from webcrawl.tracking.summary import Summary
from webcrawl.tracking.visit import Visit


class SetTracker:
    def __init__(self, store: SetStore, summary: Summary) -> None:
        self._store, self._summary = store, summary

    def keep_lists(self, visit: Visit) -> None:
        self._store.add_lists(visit.site.id, map(_stored, lists_on(visit.page)))

    def entities(self, sets: Seeds, method: str, fetched: str) -> Iterator[EntityItem]:
        """The candidates of each set. A seed that occurs nowhere is named."""
        lists = self._store.lists()
        graph = ListGraph(map(_name_list, lists))
        stats = self._summary.stats
        stats["expansion/lists"], stats["expansion/names"] = len(graph.urls), len(graph.names)
        for name, seeds in sets.items():
            candidates = expand(graph, seeds, method)
            self._tell_of_missing(graph, name, seeds, has_any=bool(candidates))
            candidates += self._dropped(graph, name, candidates)
            for rank, (one, urls) in enumerate(zip(candidates, support(graph, candidates), strict=True), 1):
                own = digest("entity", name, key_of(one.name))
                yield EntityItem(id=own, url=urls[0], fetched=fetched, set=name, rank=rank, urls=urls, **vars(one))

    def _tell_of_missing(self, graph: ListGraph, name: str, seeds: list[str], *, has_any: bool) -> None:
        for seed in seeds:
            if graph.find(seed) is None:
                near = ", ".join(graph.nearest(seed))
                remark = f"the seed '{seed}' is in no list" + (near and f"; the nearest names are {near}")
                self._summary.remarks.append(remark)
        if not has_any:
            self._summary.failures.append(f"the set '{name}' cannot be expanded: none of its seeds is in any list")

    def _dropped(self, graph: ListGraph, name: str, candidates: list[Candidate]) -> list[Candidate]:
        """The members of the last run that are no longer even candidates. The present ones are noted."""
        if not candidates:
            return []
        last = self._store.members(name)
        self._store.save_members(name, [one.name for one in candidates if one.member])
        ranked = {None, *(graph.find(one.name) for one in candidates)}
        return [Candidate(old, 0.0, member=False) for old in last if graph.find(old) not in ranked]


def _name_list(one: StoredList) -> NameList:
    return NameList(one.names.split("\n"), one.header, one.url, cast(Sequence[bool], one.linked), one.pool)


def _stored(one: NameList) -> StoredList:
    return StoredList(
        digest(one.names, one.pool), one.url, one.header, one.pool, "\n".join(one.names), bytes(one.linked)
    )
