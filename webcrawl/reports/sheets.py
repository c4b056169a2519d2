"""Items as sheets: first a row for each entity or record with all that belongs to it, then a sheet for each type."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from webcrawl.feeds.formats import cell_text
from webcrawl.feeds.reading import Fields
from webcrawl.text.names import free_name

Row = dict[str, Any]

_LAST = ("site", "link", "source", "attachments", "fetched")


@dataclass
class Sheet:
    name: str
    rows: list[Row]

    @property
    def columns(self) -> list[str]:
        """All that any row has, however late it came."""
        names = dict.fromkeys(name for row in self.rows for name in row if name != "site" or row[name])
        return sorted(names, key=lambda name: _LAST.index(name) + 1 if name in _LAST else 0)


def sheets_of(items: Iterable[Fields]) -> list[Sheet]:
    by_type: defaultdict[str, list[Fields]] = defaultdict(list)
    for item in items:
        by_type[item["type"]].append(item)
    joins = Joins(by_type)
    main = [
        *joins.entities(),
        Sheet("history", list(_history(by_type["filled"]))),
        Sheet("record", list(joins.records())),
    ]
    order = ("article", "post", "thread", "entity", "table", "page", "topic", "site")
    others = (Sheet(name, [row for item in by_type[name] for row in _flat(item)]) for name in order)
    return [sheet for sheet in (*main, *others) if sheet.rows]


class Joins:
    def __init__(self, by_type: defaultdict[str, list[Fields]]) -> None:
        self._filled = by_type["filled"]
        self._records = {item["id"]: item for item in by_type["record"]}
        self._attachments = {
            key: page["attachments"] or [] for page in by_type["page"] for key in (page["url"], page["record"]) if key
        }
        self._details: defaultdict[str, list[Row]] = defaultdict(list)
        for table in by_type["table"]:
            self._details[table["record"] or table["url"]] += () if table["header"] else table["records"] or ()

    def entities(self) -> Iterator[Sheet]:
        """A sheet for each table that was asked for, the latest first."""
        for number, items in enumerate(filled_tables(self._filled), 1):
            yield Sheet("filled" + f" {number}" * (number > 1), list(self._rows(items)))

    def _rows(self, filled: list[Fields]) -> Iterator[Row]:
        headers, has_stages = filled_headers(filled), any(item.get("stage") for item in filled)
        for item in filled:
            row = {item["named"] or "entity": item["entity"]}
            row |= {headers[name]: value and value["value"] for name, value in item["attributes"].items()}
            if has_stages:
                row[free_name("stage", row)] = item.get("stage")
            yield _joined(row, "list", self._list_fields(item)) | {
                "site": item["site"],
                "source": item["url"],
                "attachments": self._entity_attachments(item),
                "fetched": item["fetched"],
            }

    def _list_fields(self, entity: Fields) -> Row:
        """Those of the first of its records that the feeds have."""
        return next((self._records[key]["fields"] for key in entity["records"] or () if key in self._records), {})

    def _entity_attachments(self, entity: Fields) -> list[str]:
        keys = entity["records"] or entity["urls"]
        return list(dict.fromkeys(link for key in keys for link in self._attachments.get(key, ())))

    def records(self) -> Iterator[Row]:
        """A row whose page has a table for each of several parcels comes once for each."""
        for key, record in self._records.items():
            place = key if key in self._details or key in self._attachments else record["link"]
            own = {free_name(name, _LAST): text for name, text in record["fields"].items()}
            rest = {
                "site": record["site"],
                "link": record["link"],
                "source": record["url"],
                "attachments": self._attachments.get(place, []),
                "fetched": record["fetched"],
            }
            for detail in _merged(self._details.get(place, [])):
                yield _joined(own, "detail", detail) | rest


def _history(filled: list[Fields]) -> Iterator[Row]:
    """A row for each notice of the entities that have several. What the first one gave is no change."""
    for item in (item for item in filled if len(item.get("history") or ()) > 1):
        for turn, step in enumerate(item["history"]):
            changes = [_change(name, **change) for name, change in step["changes"].items() if turn]
            own = {"date": step["date"], "kind": step["kind"], "changes": changes}
            yield {"entity": item["entity"], **own, "site": item["site"], "source": step["url"]}


def _change(name: str, old: object, new: object) -> str:
    texts = (f"{value:.12g}" if isinstance(value, float) else str(value or "") for value in (old, new))
    return f"{name}: {' → '.join(texts)}" if old is not None else f"{name}: {''.join(texts)}"


def _joined(row: Row, prefix: str, more: Row) -> Row:
    """A name that is taken gets the prefix."""
    return row | {f"{prefix}: {name}" if name in row or name in _LAST else name: text for name, text in more.items()}


def filled_headers(filled: list[Fields]) -> dict[str, str]:
    """Each attribute's header, with its unit if any value has one."""
    values = [pair for item in filled for pair in item["attributes"].items()]
    with_units = {name: f"{name}({value['unit']})" for name, value in values if value and value["unit"]}
    return {name: name for name, _ in values} | with_units


def filled_tables(filled: list[Fields]) -> list[list[Fields]]:
    tables: dict[tuple[str, ...], list[Fields]] = {}
    for item in filled:
        header = (item["named"], *item["attributes"])
        tables[header] = tables.pop(header, [])
        tables[header].append(item)
    return list(tables.values())[::-1]


def _merged(details: list[Row]) -> list[Row]:
    """Tables with the same labels are of different things; one with labels of its own says more of the last thing."""
    rows: list[Row] = [{}]
    for detail in details:
        if 2 * len(detail.keys() & rows[-1].keys()) > len(detail):
            rows.append({})
        rows[-1] |= {free_name(name, rows[-1]): text for name, text in detail.items()}
    return rows


def _flat(item: Fields) -> Iterator[Row]:
    row = {name: value for name, value in item.items() if name not in ("type", "id", "url", "extra")} | (
        item.get("extra") or {}
    )
    if item["type"] == "table":
        records = item["records"] or [
            {f"column {n}": text for n, text in enumerate(cells, 1)} for cells in item["rows"]
        ]
        for number, record in enumerate(records, 1):
            for label, text in record.items():
                yield {
                    "table": item["id"],
                    "caption": item["caption"],
                    "row": number,
                    "label": label,
                    "value": text,
                    "source": item["url"],
                }
    else:
        yield row | {"id": item["id"], "source": item["url"]}


def text_of(value: object) -> str:
    if isinstance(value, list) and all(isinstance(one, str) for one in value):
        return "\n".join(value)
    return cell_text(value)
