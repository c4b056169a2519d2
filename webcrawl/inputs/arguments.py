"""What the user asked for, checked before any request."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from difflib import get_close_matches
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from webcrawl.errors import InputError
from webcrawl.fetch import Fetch
from webcrawl.inputs.curl import CurlFile, read_curl
from webcrawl.inputs.seeds import Seeds, read_seeds, read_seeds_file
from webcrawl.inputs.shards import ALONE, Shard, read_shard
from webcrawl.inputs.spreadsheets import read_text
from webcrawl.inputs.starts import Choices, read_selector, read_start_url, read_urls_file
from webcrawl.inputs.topics import Topics, read_topics
from webcrawl.items import ITEM_TYPES
from webcrawl.text.dates import read_date
from webcrawl.text.normalize import fold

if TYPE_CHECKING:
    from webcrawl.filling.attributes import Known
    from webcrawl.filling.rules import Rule

FOR_STAGES = ("expand", "expand_file", "expansion", "known", "rules")  # those that every spider and `extract` take
FOR_SAVED_PAGES = ("types", "rows", "next", "since", *FOR_STAGES)

_FOR_SEVERAL = {
    "url": "give several as urls, separated by spaces, or in a urls_file",
    "curl": "give several in the curl column of a urls_file",
    "types": "give them once, separated by commas",
    "expand": "give several sets in an expand_file",
}


@dataclass(frozen=True)
class Arguments:
    url: list[str] = field(default_factory=list)
    urls: list[str] = field(default_factory=list)
    urls_file: dict[str, Choices] = field(default_factory=dict)
    curl: CurlFile | None = None
    curl_column: dict[str, CurlFile] = field(default_factory=dict)  # the files that `urls_file` names
    max_pages: int | None = None
    since: date | None = None
    types: frozenset[str] = frozenset(ITEM_TYPES)
    rows: str | None = None
    next: str | None = None
    archive: Path | None = None
    state: Path | None = None
    topics: Topics | None = None
    expand: Seeds = field(default_factory=dict)
    expand_file: Seeds = field(default_factory=dict)
    expansion: str = "voting"
    known: "Known | None" = None
    rules: str = ""
    render: str = "auto"
    attachments: str | None = None
    shard: Shard = ALONE
    queue: str | None = field(default=None, repr=False)  # it may hold a password

    @classmethod
    def read(cls, given: Mapping[str, object], allowed: Collection[str]) -> Self:
        """The arguments in `given`, as they were typed. One that is unknown or unusable raises InputError."""
        values = {}
        for name, value in given.items():
            if name not in allowed:
                raise InputError(f"there is no argument '{name}'; {_suggestion(name, allowed)}")
            if not (text := str(value).strip()):
                raise InputError(f"{name}: it is empty; give it a value, or leave it out")
            try:
                values[name] = _READERS[name](text)
            except InputError as error:
                raise InputError(f"{name}: {error}") from None
        arguments = cls(**values, curl_column=_copied_requests(values.get("urls_file", {})))
        arguments._check_companions()
        return arguments._with_possible_types(typed="types" in values)

    @classmethod
    def of_options(cls, options: object, names: Collection[str]) -> Self:
        """From a command's parsed options."""
        return cls.read({name: value for name in names if (value := getattr(options, name)) is not None}, names)

    def _check_companions(self) -> None:
        """Some arguments mean nothing without others."""
        if self.rules and not (self.known and self.constraints):
            raise InputError("rules: they are about the columns of known; give both")
        if self.attachments == "keep" and not self.state:
            raise InputError("attachments: keep saves them beside the state; give state too")
        if self.queue and not (self.state and self.shard.count > 1):
            raise InputError("queue: each worker needs its shard, as shard=1/2, and a state folder of its own")

    def _with_possible_types(self, *, typed: bool) -> Self:
        """Without the types that lack their argument. If the user has named one, that is an error."""
        needs = [("entity", "expand or expand_file", self.sets), ("filled", "known", self.known)]
        lacking = {name: way for name, way, given in needs if not given}
        for name in sorted(self.types & lacking.keys()) if typed else ():
            raise InputError(f"types: '{name}' needs {lacking[name]}")
        return replace(self, types=self.types - lacking.keys())

    @property
    def constraints(self) -> "list[Rule]":
        from webcrawl.filling.rules import read_rules

        return read_rules(self.rules, self.known.attributes) if self.known else []

    @property
    def reads_attachments(self) -> bool:
        return self.attachments != "list" if self.attachments else self.known is not None

    @property
    def sets(self) -> Seeds:
        return self.expand | self.expand_file

    @property
    def start_urls(self) -> list[str]:
        listed = (url for url in self.urls_file if url not in self.curl_column)
        return list(dict.fromkeys([*self.url, *self.urls, *listed]))

    @property
    def curls(self) -> list[CurlFile]:
        return [*self.curl_column.values(), *filter(None, [self.curl])]

    def owns(self, url: str) -> bool:
        return self.shard.owner(url) == self.shard.number

    def is_before(self, iso: str | None) -> bool:
        """Whether a date is known, and lies before `since`."""
        return bool(self.since and iso and iso < self.since.isoformat())

    def choices_for(self, typed: Fetch | None) -> Choices:
        """A site's own row in `urls_file` comes before the arguments that are for all."""
        file = next((file for file, curl in self.curl_column.items() if curl.request is typed), None)
        own = self.urls_file.get(file or (typed.url if typed else ""), Choices())
        return replace(own, rows=own.rows or self.rows, next=own.next or self.next)

    def asked_of(self, choices: Choices) -> dict[str, Any]:
        """Those that decide what a site delivers, as JSON."""
        types = sorted(self.types - {"site"}) + ["attachments"] * self.reads_attachments
        types += ["files"] * (self.attachments == "keep")
        since = self.since and self.since.isoformat()
        return {"types": types, "since": since, "rows": choices.rows, "next": choices.next}


def check_given_once(pairs: Iterable[str]) -> None:
    """Of two arguments NAME=VALUE with one name, Scrapy would keep only the last."""
    for name, count in Counter(pair.partition("=")[0] for pair in pairs).items():
        if count > 1:
            way_out = _FOR_SEVERAL.get(name, "keep one")
            raise InputError(f"the argument '{name}' is given {count} times; {way_out}")


def _suggestion(wrong: str, right: Collection[str]) -> str:
    close = get_close_matches(wrong.lower(), right, n=1)
    return f"did you mean '{close[0]}'?" if close else f"choose from {', '.join(sorted(right))}"


def _count(text: str) -> int:
    if not (text.isdecimal() and int(text) > 0):
        raise InputError(f"'{text}' is not a whole number above 0")
    return int(text)


def _day(text: str) -> date:
    span = read_date(text, datetime.now().astimezone())
    if span is None or span.day is None or span.ambiguous:
        raise InputError(f"'{text}' is not one certain day; write it as 2026-03-01")
    return span.day


def _types(text: str) -> frozenset[str]:
    names = fold(text).replace(",", " ").split()
    for name in names or [text]:
        if name not in ITEM_TYPES:
            raise InputError(f"there is no item type '{name}'; {_suggestion(name, ITEM_TYPES)}")
    return frozenset(names)


def _one_of(*choices: str) -> Callable[[str], str]:
    def read(text: str) -> str:
        if fold(text) not in choices:
            raise InputError(f"there is no '{text}'; {_suggestion(text, choices)}")
        return fold(text)

    return read


def _expansion(text: str) -> str:
    if text == Arguments.expansion:  # every crawl passes the default, and the methods would load NumPy
        return text
    from webcrawl.expansion import METHODS

    return _one_of(*METHODS)(text)


def _known(text: str) -> "Known":
    from webcrawl.inputs.known import read_known

    return read_known(_path(text))


def _render(text: str) -> str:
    return _one_of("auto", "always", "never")(text)


def _sites(text: str) -> dict[str, Choices]:
    sites = read_urls_file(_path(text))
    try:
        return {url: replace(own, render=own.render and _render(own.render)) for url, own in sites.items()}
    except InputError as error:
        raise InputError(f"{text}, column render: {error}") from None


def _copied_requests(sites: dict[str, Choices]) -> dict[str, CurlFile]:
    try:
        return {own.curl: read_curl(Path(own.curl)) for own in sites.values() if own.curl}
    except InputError as error:
        raise InputError(f"urls_file, column curl: {error}") from None


def _queue(text: str) -> str:
    if not text.startswith(("redis://", "rediss://", "unix://")):
        raise InputError("give a URL that begins with redis://")
    if not find_spec("scrapy_redis"):
        raise InputError("it needs an extra: pip install 'webcrawl[redis]'")
    return text


def _path(text: str) -> Path:
    return Path(text).expanduser()


_READERS: dict[str, Callable[[str], Any]] = {
    "url": lambda text: [read_start_url(text)],
    "urls": lambda text: [read_start_url(url) for url in text.split()],
    "urls_file": _sites,
    "curl": lambda text: read_curl(_path(text)),
    "max_pages": _count,
    "types": _types,
    "rows": read_selector,
    "next": read_selector,
    "archive": _path,
    "state": _path,
    "since": _day,
    "known": _known,
    "render": _render,
    "attachments": _one_of("read", "keep", "list"),
    "shard": read_shard,
    "queue": _queue,
    "rules": lambda text: read_text(Path(text)) if text.endswith(".txt") else text,
    "expand": read_seeds,
    "expand_file": lambda text: read_seeds_file(_path(text)),
    "expansion": _expansion,
    "topics": lambda text: read_topics(_path(text)),
}
