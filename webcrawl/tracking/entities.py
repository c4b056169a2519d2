"""The pages to fill from, in the state. Each is read once; the model is learned anew in each run from a few of them."""

import json
import re
import unicodedata
import zlib
from collections.abc import Iterator
from dataclasses import asdict
from datetime import datetime
from sqlite3 import Connection
from typing import Any

from lxml import etree

from webcrawl.errors import PageError
from webcrawl.filling import Entity, Filler, Known
from webcrawl.filling.attributes import key_of
from webcrawl.filling.filler import SAMPLE, Source
from webcrawl.filling.merging import Evidence, Offer, groups_of
from webcrawl.items import FilledItem, digest, timestamp
from webcrawl.jsonlists import json_of
from webcrawl.page import Kind, Page
from webcrawl.run.run import Run
from webcrawl.tracking.visit import Visit
from webcrawl.urls import host_of, host_or_folder

_MENTIONS = 6  # pages of one host that are tried for each known name; a name in a menu is on all of them
_NOT_ALNUM = re.compile(r"[^\w\0]+")


def keep_page(run: Run, visit: Visit) -> None:
    """A list that a spider walks is kept as its rows."""
    page = visit.page
    if visit.crawled and visit.kind is Kind.LIST:
        for seen in run.lists.read(visit).rows:
            if not seen.is_before(run.arguments.since):
                _keep(run, visit, seen.id, seen.id, json.dumps(seen.row.fields, ensure_ascii=False), seen.row.text, "")
    elif page.text:
        data = json_of(page)
        text = etree.tostring(page.tree, method="text", encoding="unicode") if data is None else str(data)
        heading = " ".join("".join(map(str, node.itertext())) for node in page.tree.iter("title", "h1"))
        _keep(run, visit, visit.new_id("page", visit.key), visit.parent, page.text, text, heading)


def _keep(run: Run, visit: Visit, key: str, record: str | None, content: str, text: str, heading: str) -> None:
    assert run.arguments.known
    page, db = visit.page, run.state.db
    host = host_or_folder(page.url)
    packed = zlib.compress(content.encode("utf-8", "replace"), 1)
    row = (
        key,
        visit.site.id,
        host,
        page.url,
        record,
        key == record,
        timestamp(page.fetched),
        packed,
    )
    plain = _plain(f"{heading}\0{text}")
    changed = db.execute(
        "INSERT INTO fill_pages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL) ON CONFLICT DO UPDATE SET fetched = ?7,"
        " content = ?8, words = ?9, evidence = NULL WHERE content != ?8",
        (*row, zlib.compress(plain.encode("utf-8", "replace"), 1)),
    ).rowcount
    run.stats["filling/kept"] += changed


def _plain(text: str) -> str:
    """Letters and digits alone, in lower case, and the mark that ends the heading."""
    return _NOT_ALNUM.sub("", unicodedata.normalize("NFKC", text).casefold())


def filled_items(run: Run, known: Known) -> Iterator[FilledItem]:
    """The entities that have a new or changed page; all of them, if the user's table or rules have changed."""
    db, filler = run.state.db, Filler(known, run.arguments.constraints)
    _forget_if_changed(db, digest(known, run.arguments.rules, sorted(run.members)))
    sources = {place: source for place in _teaching(db, known) if (source := _source(run, filler, place))}
    filler.fit(sources.values())
    run.remarks += (f"the known row '{name}' matches no page" for name in filler.unmatched_)
    fresh: set[str] = set()
    run.stats["filling/solved"] = 0
    for (place,) in db.execute("SELECT id FROM fill_pages WHERE evidence IS NULL").fetchall():
        source = sources.pop(place, None) or _source(run, filler, place)
        found = filler.read(source) if source else []
        fresh.update(one.key for one in found)
        db.execute(
            "UPDATE fill_pages SET evidence = ? WHERE id = ?",
            (json.dumps([(one.key, one.offers) for one in found]), place),
        )
    groups = groups_of(_evidence(db), known.attributes) if fresh else []
    overruled: dict[str, list[str]] = {}
    names = {site.host: site.choices.name for site in run.sites.values()}
    members = set(map(key_of, run.members))
    for entity in filler.entities(group for group in groups if any(one.key in fresh for one in group)):
        run.stats["filling/solved"] += entity.solved
        for name in entity.overruled:
            overruled.setdefault(name, []).append(entity.name or entity.urls[0])
        if not run.arguments.sets or key_of(entity.name or "") in members:
            yield _item(entity, known, names)
    run.remarks += (
        f"the rules left {name} empty for {len(some)}, as for '{some[0]}'" for name, some in overruled.items()
    )
    run.remarks += (
        f"{name} was left empty where a page gives it in a unit that does not fit, as '{text}'"
        for name, text in filler.misfits_.items()
    )


def _forget_if_changed(db: Connection, asked: str) -> None:
    if db.execute("SELECT asked FROM fill_table").fetchone() != (asked,):
        db.execute("UPDATE fill_pages SET evidence = NULL WHERE evidence IS NOT NULL")
        db.execute("REPLACE INTO fill_table VALUES (1, ?)", (asked,))


def _teaching(db: Connection, known: Known) -> list[int]:
    """The first pages of each host, and those that best show each known row, by their heading and its cells."""
    turn = "row_number() OVER (PARTITION BY host, is_row ORDER BY id)"
    first = f"SELECT id FROM (SELECT id, {turn} AS turn FROM fill_pages) WHERE turn <= ?"
    chosen = {place for (place,) in db.execute(first, (SAMPLE,))}
    rows = [[_plain(cell) for cell in row if cell] for row in known.rows]
    found: dict[tuple[str, bool, int], list[tuple[int, int]]] = {}
    for place, host, is_row, words in db.execute("SELECT id, host, is_row, words FROM fill_pages") if rows else ():
        text = zlib.decompress(words).decode()
        for number, row in enumerate(rows):
            if (at := text.find(row[0])) >= 0:
                worth = 2 * (at < text.find("\0")) + sum(cell in text for cell in row[1:])
                found.setdefault((host, is_row, number), []).append((-worth, place))
    return sorted(chosen.union(place for pages in found.values() for _, place in sorted(pages)[:_MENTIONS]))


def _source(run: Run, filler: Filler, place: int) -> Source | None:
    key, url, record, is_row, fetched, packed = run.state.db.execute(
        "SELECT key, url, record, is_row, fetched, content FROM fill_pages WHERE id = ?", (place,)
    ).fetchone()
    content = zlib.decompress(packed).decode()
    if is_row:
        return filler.row(json.loads(content), url, record, fetched)
    try:
        return filler.source(Page(content, url, datetime.fromisoformat(fetched)), key, record)
    except PageError as error:
        run.failures.append(f"nothing was filled from {url}: {error}")
        return None


def _evidence(db: Connection) -> Iterator[Evidence]:
    rows = db.execute(
        "SELECT url, record, is_row, fetched, evidence FROM fill_pages WHERE evidence != '[]' ORDER BY id"
    )
    for url, record, is_row, fetched, evidence in rows:
        for key, offers in json.loads(evidence):
            yield Evidence(key, url, [Offer(*offer) for offer in offers], record, bool(is_row), fetched)


def _item(entity: Entity, known: Known, names: dict[str, str | None]) -> FilledItem:
    first = next((one for one in entity.evidence if not one.is_row), entity.evidence[0])
    values: dict[str, Any] = {
        a.name: asdict(value) if (value := entity.attributes.get(a.name)) else None for a in known.attributes[1:]
    }
    return FilledItem(
        id=digest("filled", first.record or "", first.key.partition(" ")[2] if first.record else first.key),
        url=first.url,
        fetched=max(one.fetched for one in entity.evidence),
        site=names.get(host_of(first.url)),
        entity=entity.name,
        named=known.attributes[0].name,
        urls=entity.urls,
        attributes=values,
        records=list(dict.fromkeys(one.record for one in entity.evidence if one.record)),
    )
