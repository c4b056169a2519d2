"""The items of a feed. Their fields hold only what JSON can, so an item and its line say the same."""

import json
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from hashlib import blake2b
from typing import Any


class Status(StrEnum):
    """How a site fared, from the worst to the best."""

    BLOCKED = "blocked"
    DOWN = "down"
    NEEDS_BROWSER = "needs_browser"
    EMPTY = "empty"
    LAYOUT_CHANGED = "layout_changed"
    INCOMPLETE = "incomplete"
    OK = "ok"
    NOTHING_NEW = "nothing_new"


ITEM_TYPES: dict[str, type["Item"]] = {}


@dataclass(kw_only=True)
class Item:
    type: str
    id: str
    url: str
    fetched: str
    site: str | None = None  # the name that the user gave it

    def __init_subclass__(cls) -> None:
        ITEM_TYPES[vars(cls)["type"]] = cls


@dataclass(kw_only=True)
class PageItem(Item):
    type: str = "page"
    kind: str | None
    title: str | None
    next: str | None = None
    topic: str | None = None
    confidence: float | None = None
    authority: float | None = None
    attachments: list[str] = field(default_factory=list)
    record: str | None = None  # the id of the row that led here
    text: str | None = None
    notice: str | None = None  # of an attachment: the id of the page that links to it
    file: str | None = None  # where it is kept


@dataclass(kw_only=True)
class Record(Item):
    type: str = "record"
    region: int = 0
    fields: dict[str, str | None]
    link: str | None
    topic: str | None = None


@dataclass(kw_only=True)
class ThreadItem(Item):
    type: str = "thread"
    title: str
    link: str
    author: str | None
    replies: int | None
    views: int | None
    updated: str | None
    last_poster: str | None
    extra: dict[str, str | int | None]
    topic: str | None = None


@dataclass(kw_only=True)
class PostItem(Item):
    type: str = "post"
    thread: str  # the id of its thread's item
    author: str | None
    author_url: str | None
    date: str | None
    date_text: str | None
    text: str
    extra: dict[str, str | int | None]
    topic: str | None = None


@dataclass(kw_only=True)
class ArticleItem(Item):
    type: str = "article"
    title: str | None
    published: str | None
    text: str
    subject: str | None
    subjects: list[str]
    related: list[dict[str, str]]
    topic: str | None = None


@dataclass(kw_only=True)
class TableItem(Item):
    type: str = "table"
    index: int
    caption: str | None
    header: list[str]
    rows: list[list[str]]
    records: list[dict[str, str]]
    links: list[list[str | None]]
    sections: list[str | None]
    notes: list[str]
    record: str | None = None


@dataclass(kw_only=True)
class EntityItem(Item):
    type: str = "entity"
    set: str
    name: str
    score: float
    rank: int
    member: bool
    seed: bool
    urls: list[str]


@dataclass(kw_only=True)
class FilledItem(Item):
    type: str = "filled"
    entity: str | None
    named: str  # the header of the column that `entity` is in
    urls: list[str]
    attributes: dict[str, dict[str, Any] | None]
    records: list[str]  # the ids of its rows in lists
    confidence: float | None = None  # of `entity`
    stage: str | None = None
    history: list[dict[str, Any]] = field(default_factory=list)  # each notice's date, kind, url and changes
    gone: bool = False  # this line withdraws the id


@dataclass(kw_only=True)
class TopicItem(Item):
    type: str = "topic"
    topic: str
    pages: int
    terms: list[str]
    authorities: list[dict[str, Any]]
    hubs: list[dict[str, Any]]
    archetypes: list[str]


@dataclass(kw_only=True)
class SiteItem(Item):
    type: str = "site"
    status: str
    reason: str | None
    action: str | None = None  # what the user should do, or that nothing need be done
    pages: int
    new: int
    written: dict[str, int]  # `new`, by item type
    skipped: list[dict[str, str]] = field(default_factory=list)
    coverage: dict[str, float] | None = None  # the share of its entities that have each column of `known`


_encode = json.JSONEncoder(ensure_ascii=False, default=str).encode
# JSON allows these raw, but many line readers break at them.
_LINE_BREAKS = ("\u2028", "\u2029", "\x85")


def digest(*parts: object) -> str:
    """A short name that is the same for the same parts, in every run: the form of ids and of fingerprints."""
    return blake2b(ascii(parts).encode(), digest_size=10).hexdigest()


def timestamp(moment: datetime) -> str:
    """The form of `fetched`, in which times are also compared."""
    return moment.isoformat(timespec="seconds")


def to_line(fields: dict[str, Any]) -> bytes:
    text = _encode(fields)
    for sign in _LINE_BREAKS:
        if sign in text:
            text = text.replace(sign, f"\\u{ord(sign):04x}")
    return text.encode("utf-8", "replace") + b"\n"


def from_line(line: bytes) -> Item:
    fields = json.loads(line)
    return ITEM_TYPES[fields["type"]](**fields)
