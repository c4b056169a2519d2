"""The crawls whose states are saved here. Ids depend on URLs, so each site has a fixed name and is served as a proxy."""

import gzip
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path

from demo.commands import Outcome, crawl_command, run
from demo.server import Site, serve
from demo.sites.apis import ByNumber
from demo.sites.forum import Forum
from demo.sites.news import NewsSite
from demo.sites.notices import make_notices
from demo.sites.parcels import HEADER, ParcelSite
from demo.sites.plain import PlainSite
from demo.sites.tokens import TOKEN, TokenApi, curl
from demo.sites.web import TopicWeb

SAVED = Path(__file__).parent
FIRST_NIGHT = datetime(2026, 7, 1, 2, tzinfo=UTC)


class Unlinked(PlainSite):
    def rows(self, notices, first_number):
        header = "".join(f"<th>{name}</th>" for name in ("宗地编号", "行政区", "用途", "起始价(万元)", "日期"))
        rows = (f"<tr><td>{n.code}<td>{n.district}<td>{n.use}<td>{n.price}<td>{n.day}</tr>" for n in notices)
        return f"<table><tr>{header}</tr>{''.join(rows)}</table>"


@dataclass(frozen=True)
class Crawl:
    name: str
    spider: str
    make_site: Callable[[], Site]
    arguments: dict[str, object]
    files: dict[str, str] = field(default_factory=dict)  # the arguments that name a file, each with its text
    first_night: dict[str, object] = field(default_factory=dict)  # further arguments of the saved run

    @property
    def saved_state(self) -> Path:
        return SAVED / f"{self.name}.sqlite.gz"

    @property
    def saved_feed(self) -> Path:
        return SAVED / f"{self.name}.jsonl.gz"

    def restore(self, folder: Path) -> None:
        """Put `state/` and `feed.jsonl` into the folder, as the first night left them."""
        (folder / "state").mkdir()
        (folder / "state" / "state.sqlite").write_bytes(gzip.decompress(self.saved_state.read_bytes()))
        (folder / "feed.jsonl").write_bytes(gzip.decompress(self.saved_feed.read_bytes()))

    def run(self, site: Site, folder: Path, hour: int, **more: object) -> Outcome:
        """Crawl the site with the folder's state and feed, some hours after the first night began."""
        paths = {name: folder / f"{name}.csv" for name in self.files}
        for name, path in paths.items():
            path.write_text(self.files[name], encoding="utf-8")
        clock = {"WEBCRAWL_NOW": (FIRST_NIGHT + timedelta(hours=hour)).isoformat()}
        command = crawl_command(self.spider, clock, state=folder / "state", **(self.arguments | paths | more))
        with serve(site) as proxy:
            return run(command, folder / "feed.jsonl", http_proxy=proxy.url)


def _web() -> TopicWeb:
    return TopicWeb(size=600, links=12, has_calendar=False, has_documents=False)


def _parcels() -> ParcelSite:
    return ParcelSite("result", 7)


_KNOWN = "\n".join(map(",".join, [HEADER, *_parcels().known(4)]))
_TOPICS = "\n".join(["topic,url", *(f"music,{url}" for url in _web().bookmarks("http://web.example", "music", 5))])

CRAWLS = {
    crawl.name: crawl
    for crawl in (
        Crawl(
            "notices",
            "lists",
            lambda: PlainSite(make_notices(14), per_page=5),
            {"url": "http://notices.example/list", "expand": "青禾区,临川县"},
        ),
        Crawl(
            "broken_off",
            "lists",
            lambda: PlainSite(make_notices(40), per_page=5),
            {"url": "http://notices.example/list"},
            first_night={"max_pages": 9},
        ),
        Crawl("known", "lists", _parcels, {"url": "http://parcels.example/list"}, {"known": _KNOWN}),
        Crawl(
            "api",
            "lists",
            lambda: ByNumber(make_notices(14), per_page=10),
            {},
            {"curl": ByNumber().curl("http://api.example")},
        ),
        Crawl("unlinked", "lists", lambda: Unlinked(make_notices(14), per_page=5), {"url": "http://rows.example/list"}),
        Crawl("token", "lists", TokenApi, {}, {"curl": curl("http://token.example", TOKEN)}),
        Crawl("forum", "forum", lambda: Forum(12), {"url": "http://forum.example/index.php"}),
        Crawl("news", "news", lambda: NewsSite(10), {"url": "http://news.example/"}),
        Crawl("focus", "focus", _web, {"max_pages": 30, "types": "page,topic"}, {"topics": _TOPICS}),
    )
}
ARCHIVED = CRAWLS["notices"]
ARCHIVE = SAVED / "notices.warc.gz"
