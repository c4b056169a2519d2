"""Whole crawls against stock Scrapy spiders, in CPU time, start-up included."""

from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from benchmarks.harness import HERE, cpu_seconds, pages_in, peer_python, report
from demo.commands import NO_WAITING, crawl_command, read_feed
from demo.server import NOT_FOUND, Reply, Request, serve
from demo.sites.notices import make_notices
from demo.sites.plain import PlainSite

_LINKS = 150
_PAGES = 1000
_MENU = "".join(
    f'<li class="item"><a href="/menu/{n}.html" title="栏目"><span>栏目{n}</span></a></li>' for n in range(_LINKS)
)


def stock_ms(spider: str, url: str, folder: Path, pages: int, **variables: str) -> float:
    settings = NO_WAITING | {
        "SPIDER_MODULES": "spiders",
        "CLOSESPIDER_PAGECOUNT": pages,
        "LOG_LEVEL": "WARNING",
        "TELNETCONSOLE_ENABLED": 0,
    }
    options = [word for name, value in settings.items() for word in ("-s", f"{name}={value}")]
    (folder / "stock.py").write_text("")
    feed = folder / f"{spider}.jsonl"
    command = [peer_python(), "-m", "scrapy", "crawl", spider, "-a", f"url={url}", *options, "-O", feed]
    seconds = cpu_seconds(
        command, cwd=folder, variables=variables | {"PYTHONPATH": f"{HERE}:{folder}", "SCRAPY_SETTINGS_MODULE": "stock"}
    )
    return 1000 * seconds / (len(read_feed(feed)) if spider == "stock" else pages)


def ours_ms(spider: str, folder: Path, settings: dict[str, object], proxy: str = "", **arguments: object) -> float:
    feed = folder / f"{spider}.jsonl"
    command = [*crawl_command(spider, settings, state=folder / spider, **arguments), "-O", feed]
    seconds = cpu_seconds(
        command, check=False, variables={"PYTHONPATH": str(HERE.parent), "http_proxy": proxy, "https_proxy": proxy}
    )
    return 1000 * seconds / sum(item["type"] == "page" for item in read_feed(feed))


def linked_pages(data: Path, folder: Path) -> None:
    """`data` is as for benchmarks.focus. Every URL is answered with a page of 150 links or more."""
    pages = {unquote(page.url): page.text for page in pages_in(sorted(data.glob("*.warc.gz")))}
    large = [text for text in pages.values() if text.count("<a ") >= _LINKS]
    bookmarks = read_feed(data / "gold.jsonl")[0]["bookmarks"]

    def proxy(request: Request) -> Reply:
        text = pages.get(unquote(request.target), "")
        return (
            NOT_FOUND
            if request.path == "/robots.txt"
            else Reply(text if text.count("<a ") >= _LINKS else large[hash(request.target) % len(large)])
        )

    with serve(proxy) as server:
        theirs = stock_ms("stock", bookmarks[0], folder, _PAGES, http_proxy=server.url, https_proxy=server.url)
        layer = ours_ms(
            "everything", folder, {"SPIDER_MODULES": "benchmarks.layer"}, server.url, url=bookmarks[0], max_pages=_PAGES
        )
        report("The crawl layer", layer, "CrawlSpider", theirs, 5)
        focus = ours_ms("focus", folder, {}, server.url, urls=" ".join(bookmarks), max_pages=_PAGES, types="page")
        report("A focus crawl", focus, "CrawlSpider", theirs, 2)


def notices(folder: Path, details: list[Path]) -> None:
    """The sample list, with a menu as long as real sites have. Its rows lead to small pages, or to `details`."""
    pages = [page.text for page in pages_in(details)]
    site = PlainSite(make_notices(_PAGES // 2 if pages else _PAGES), per_page=20)

    def framed(request: Request) -> Reply:
        if pages and request.path.startswith("/notice/"):
            return Reply(pages[int(request.path.split("/")[2].removesuffix(".html")) % len(pages)])
        reply = site(request)
        return replace(reply, body=str(reply.body).replace('<ul class="nav">', f'<ul class="nav">{_MENU}'))

    with serve(framed) as server:
        url, work = server.url + site.start, f"A lists crawl, {'real' if pages else 'small'} detail pages"
        theirs = stock_ms("stock-lists", url, folder, len(site.notices) + site.pages)
        report(work, ours_ms("lists", folder, {}, url=url), "Scrapy, gerapy and pandas", theirs, 3)
