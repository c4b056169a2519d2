"""The lists of all pages in the state, and the sets that they give."""

import json
from collections.abc import Iterator
from sqlite3 import Connection

from webcrawl.expansion import Candidate, ListGraph, NameList, expand, lists_on, support
from webcrawl.expansion.names import key_of
from webcrawl.items import EntityItem, digest, timestamp
from webcrawl.run.run import Run
from webcrawl.tracking.visit import Visit


def keep_lists(db: Connection, visit: Visit) -> None:
    rows = (
        (
            digest(one.names, one.pool),
            visit.site.id,
            one.url,
            one.header,
            one.pool,
            "\n".join(one.names),
            bytes(one.linked),
        )
        for one in lists_on(visit.page)
    )
    db.executemany("INSERT OR IGNORE INTO name_lists VALUES (?, ?, ?, ?, ?, ?, ?)", rows)


def entities(run: Run) -> Iterator[EntityItem]:
    """The candidates of each set that the user asked for. A seed that occurs nowhere is named."""
    db, fetched = run.state.db, timestamp(run.clock())
    rows = db.execute("SELECT names, header, url, linked, pool FROM name_lists ORDER BY url, key")
    graph = ListGraph(NameList(names.split("\n"), *rest) for names, *rest in rows)
    run.stats["expansion/lists"], run.stats["expansion/names"] = len(graph.urls), len(graph.names)
    for name, seeds in run.arguments.sets.items():
        candidates = expand(graph, seeds, run.arguments.expansion)
        _tell_of_missing(run, graph, name, seeds, has_any=bool(candidates))
        candidates += _dropped(db, graph, name, candidates)
        for rank, (one, urls) in enumerate(zip(candidates, support(graph, candidates), strict=True), 1):
            own = digest("entity", name, key_of(one.name))
            yield EntityItem(id=own, url=urls[0], fetched=fetched, set=name, rank=rank, urls=urls, **vars(one))


def _tell_of_missing(run: Run, graph: ListGraph, name: str, seeds: list[str], *, has_any: bool) -> None:
    for seed in seeds:
        if graph.find(seed) is None:
            near = ", ".join(graph.nearest(seed))
            run.remarks.append(f"the seed '{seed}' is in no list" + (near and f"; the nearest names are {near}"))
    if not has_any:
        run.failures.append(f"the set '{name}' cannot be expanded: none of its seeds is in any list")


def _dropped(db: Connection, graph: ListGraph, name: str, candidates: list[Candidate]) -> list[Candidate]:
    """The members of the last run that are no longer even candidates. The present ones are noted."""
    if not candidates:
        return []
    (last,) = db.execute("SELECT members FROM sets WHERE name = ?", (name,)).fetchone() or ("[]",)
    members = [one.name for one in candidates if one.member]
    db.execute("INSERT OR REPLACE INTO sets VALUES (?, ?)", (name, json.dumps(members)))
    ranked = {None, *(graph.find(one.name) for one in candidates)}
    return [Candidate(old, 0.0, member=False) for old in json.loads(last) if graph.find(old) not in ranked]
