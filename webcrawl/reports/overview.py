"""What the report shows, as plain data: sections of tables, whose cells report.js renders."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from math import ceil
from typing import Any

from webcrawl.feeds.reading import Fields, last_forms
from webcrawl.focus.method import is_under
from webcrawl.items import Status
from webcrawl.reports.sheets import filled_headers, filled_tables

Block = dict[str, Any]

DOUBTFUL = 0.8  # a value of less confidence is marked

_RUNS = 14
_BEST = 20
_POINTS = 120  # of the plot
_DAY = len("2026-03-01")
_STATUSES = list(Status)


def overview_of(items: Iterable[Fields]) -> dict[str, list[Block]]:
    """The sections that have anything, in order. A word in braces is one that the page translates."""
    runs: defaultdict[str, list[Fields]] = defaultdict(list)
    by_type: defaultdict[str, list[Fields]] = defaultdict(list)
    for item in last_forms(
        map(_without_bulk, items), lambda item: runs[item["id"]].append(item) if item["type"] == "site" else None
    ):
        by_type[item["type"]].append(item)
    histories = [sorted(runs[site["id"]], key=lambda run: run["fetched"]) for site in by_type["site"]]
    is_new = _newness(histories)
    sections = {
        "sites": _sites(histories),
        "filled": (_filled(items, is_new) for items in filled_tables(by_type["filled"])),
        "records": _records(by_type["record"], is_new),
        "topics": _topics(by_type["topic"], by_type["page"]),
        "news": _news(by_type["article"]),
        "threads": _threads(by_type["thread"]),
        "sets": _sets(by_type["entity"]),
    }
    return {name: blocks for name, found in sections.items() if (blocks := [b for b in found if b.get("rows", True)])}


def _without_bulk(item: Fields) -> Fields:
    return item | {"text": None, "rows": None, "records": None, "links": None}


def _host(url: str) -> str:
    return "".join(url.split("/")[2:3])


def _cell(value: object, link: object = None, mark: str | None = None) -> object:
    is_web = isinstance(link, str) and link.startswith(("http://", "https://"))
    return [value, link if is_web else None, mark] if is_web or mark else value


def _advised(site: Fields) -> str | None:
    """Its reason, and for an alarm what to do."""
    has_advice = site["action"] and site["status"] not in (Status.OK, Status.NOTHING_NEW)
    return f"{site['reason']}. {site['action']}" if has_advice else site["reason"] or None


def _table(columns: list[str], rows: Iterable[list[object]], title: str | None = None) -> Block:
    return {"title": title, "columns": columns, "rows": list(rows)}


def _newness(histories: list[list[Fields]]) -> Callable[[Fields], bool]:
    """An item is new if it came after the last run but one of its host, or else of any."""
    earlier = sorted((runs[-2]["fetched"] if len(runs) > 1 else "", _host(runs[0]["url"])) for runs in histories)
    before = {host: fetched for fetched, host in earlier}
    latest = max(before.values(), default="")
    return lambda item: item["fetched"] > before.get(_host(item["url"]), latest)


def _sites(histories: list[list[Fields]]) -> Iterator[Block]:
    def urgency(runs: list[Fields]) -> int:
        return _STATUSES.index(runs[-1]["status"]) if runs[-1]["status"] in _STATUSES else 0

    rows = []
    for runs in sorted(histories, key=urgency):
        last, bars = runs[-1], [[run["new"], _is_healthy(run), run["fetched"]] for run in runs[-_RUNS:]]
        status = _cell(last["status"], None, "well" if _is_healthy(last) else "alarm")
        rows.append(
            [
                _cell(last["site"] or last["url"], last["url"]),
                status,
                _advised(last),
                last["new"],
                _cell(bars, None, "bars"),
                _when(last["fetched"]),
            ]
        )
    yield _table(["{site}", "{status}", "{reason}", "{new}", "{runs}", "{last run}"], rows) | {
        "alarms": sum(not _is_healthy(runs[-1]) for runs in histories)
    }


def _is_healthy(run: Fields) -> bool:
    return run["status"] in (Status.OK, Status.NOTHING_NEW)


def _when(iso: str) -> object:
    return _cell(iso, None, "time")


def _filled(items: list[Fields], is_new: Callable[[Fields], bool]) -> Block:
    has_stages = any(item.get("stage") for item in items)
    rows = (
        [
            _cell(item["entity"], item["url"], "new" if is_new(item) else None),
            *map(_attribute_cell, item["attributes"].values()),
            *[_stage_cell(item)] * has_stages,
            item["site"] or _host(item["url"]),
        ]
        for item in sorted(items, key=lambda item: not is_new(item))
    )
    return _table([items[0]["named"], *filled_headers(items).values(), *["{stage}"] * has_stages, "{site}"], rows)


def _stage_cell(item: Fields) -> object:
    """It links to the latest notice."""
    return _cell(item["stage"], item["history"][-1]["url"]) if item.get("stage") else None


def _attribute_cell(value: Fields | None) -> object:
    return value and _cell(value["value"], value["url"], "doubtful" if value["confidence"] < DOUBTFUL else None)


def _records(records: list[Fields], is_new: Callable[[Fields], bool]) -> Iterator[Block]:
    """A table for each set of columns, with the new rows on top."""
    alike: defaultdict[tuple[str, ...], list[Fields]] = defaultdict(list)
    for record in sorted(records, key=lambda record: not is_new(record)):
        alike[tuple(record["fields"])].append(record)
    for columns, own in alike.items():
        rows = []
        for record in own:
            texts = list(record["fields"].values())
            main = max(range(len(texts)), key=lambda n: len(texts[n] or ""), default=0)
            cells = [
                _cell(text, record["link"] or record["url"], "new" if is_new(record) else None) if n == main else text
                for n, text in enumerate(texts)
            ]
            rows.append([*cells, _cell(record["site"] or _host(record["url"]), record["url"])])
        yield _table([*columns, "{site}"], rows) | {"new": sum(map(is_new, own))}


def _topics(topics: list[Fields], pages: list[Fields]) -> Iterator[Block]:
    judged = [page for page in pages if page["confidence"] is not None]
    if judged:
        yield _harvest_plot(judged)
    titles, by_name = {page["url"]: page["title"] for page in judged}, {topic["topic"]: topic for topic in topics}
    names = {*by_name, *filter(None, (page["topic"] for page in judged))}
    for name in sorted(names, key=lambda name: name.split("/")):
        yield _topic(name, by_name.get(name, {}), judged, titles)


def _harvest_plot(pages: list[Fields]) -> Block:
    """The share of the pages so far that were on a topic."""
    hits, step = list(accumulate(bool(page["topic"]) for page in pages)), ceil(len(pages) / _POINTS)
    places = sorted({*range(0, len(hits), step), len(hits) - 1})
    return {"plot": [[n + 1, round(hits[n] / (n + 1), 3)] for n in places]}


def _topic(name: str, topic: Fields, pages: list[Fields], titles: dict[str, str | None]) -> Block:
    own = sorted((page for page in pages if is_under(page["topic"], name)), key=lambda page: -page["confidence"])
    rankings = {
        "best pages": [{"url": page["url"], "score": page["confidence"]} for page in own[:_BEST]],
        "authorities": topic.get("authorities"),
        "hubs": topic.get("hubs"),
    }
    tables = [_ranking(label, ranked, titles) for label, ranked in rankings.items() if ranked]
    return {"topic": name, "count": len(own), "terms": topic.get("terms") or [], "tables": tables}


def _ranking(label: str, ranked: list[Fields], titles: dict[str, str | None]) -> Block:
    rows = ([_cell(titles.get(one["url"]) or one["url"], one["url"]), one["score"]] for one in ranked)
    return _table([f"{{{label}}}", "{score}"], rows)


def _news(articles: list[Fields]) -> Iterator[Block]:
    counts = Counter(article["subject"] for article in articles)
    newest = sorted(articles, key=lambda article: article["published"] or "", reverse=True)
    ordered = sorted(newest, key=lambda a: (a["subject"] is None, -counts[a["subject"]], a["subject"] or ""))
    rows = (
        [
            a["subject"],
            counts[a["subject"]],
            _cell(a["title"], a["url"]),
            (a["published"] or "")[:_DAY],
            a["site"] or _host(a["url"]),
        ]
        for a in ordered
    )
    yield _table(["{subject}", "{stories}", "{title}", "{published}", "{site}"], rows) | {"grouped": 2}


def _threads(threads: list[Fields]) -> Iterator[Block]:
    busiest = sorted(threads, key=lambda thread: (-(thread["replies"] or 0), -(thread["views"] or 0)))
    rows = (
        [_cell(t["title"], t["link"]), t["author"], t["replies"], t["views"], (t["updated"] or "")[:_DAY]]
        for t in busiest
    )
    yield _table(["{title}", "{author}", "{replies}", "{views}", "{updated}"], rows)


def _sets(entities: list[Fields]) -> Iterator[Block]:
    members: defaultdict[str, list[Fields]] = defaultdict(list)
    for entity in sorted((entity for entity in entities if entity["member"]), key=lambda entity: entity["rank"]):
        members[entity["set"]].append(entity)
    for name, own in members.items():
        yield _table(["{name}", "{score}"], ([_cell(one["name"], one["url"]), one["score"]] for one in own), name)
