"""`make demo`: crawl the sample sites for real, leave the feeds in demo-output/, and show what came out."""

import shutil
import sys
from contextlib import ExitStack
from pathlib import Path

from demo.commands import WEBCRAWL, Outcome, crawl_command, read_feed, run
from demo.server import Reply, serve
from demo.sites import exchange
from demo.sites.apis import APIS
from demo.sites.forum import Forum
from demo.sites.handlers import HANDLERS
from demo.sites.indirect import INDIRECT
from demo.sites.news import NewsSite
from demo.sites.notices import make_notices
from demo.sites.pagers import PAGERS
from demo.sites.parcels import HEADER, LAYOUTS, ParcelSite
from demo.sites.plain import Faulty, PlainSite
from demo.sites.web import TopicWeb

OUTPUT = Path("demo-output")


def main() -> None:
    shutil.rmtree(OUTPUT, ignore_errors=True)
    OUTPUT.mkdir()
    for scene in (
        lists,
        json_list,
        script_links,
        nights,
        saved_pages,
        tables,
        forum,
        news,
        focus,
        filling,
        life,
        elsewhere,
        report,
    ):
        print(f"\n== {scene.__doc__}")
        scene()
    print(f"\nThe feeds are in {OUTPUT}/: {', '.join(sorted(path.name for path in OUTPUT.glob('*.jsonl')))}")
    print(f"Open the report: {(OUTPUT / 'report.html').resolve()}")


def lists() -> None:
    """Lists with every kind of pager, in one crawl and with no selectors"""
    with ExitStack() as servers:
        names = {servers.enter_context(serve(site())).url + site.start: name for name, site in PAGERS.items()}
        (OUTPUT / "sites.txt").write_text("\n".join(names), encoding="utf-8")
        outcome = _run(crawl_command(urls_file=OUTPUT / "sites.txt", archive=OUTPUT / "pages.warc.gz"), "lists")
    for site in outcome.of("site"):
        print(f"  {names[site['url']]:<22}{site['status']:<6}{site['written']['record']} rows, {site['pages']} pages")
    firsts = {tuple(record["fields"]): record for record in reversed(outcome.of("record"))}
    for record in list(firsts.values())[:4]:
        print(f"  {record['fields']}")


def json_list() -> None:
    """A JSON list and its details, from requests copied as cURL"""
    site = APIS["landchina"]()
    with serve(site) as server:
        (OUTPUT / "request.txt").write_text(site.curl(server.url), encoding="utf-8")
        outcome = _run(crawl_command(curl=OUTPUT / "request.txt"), "json")
    print(f"  {outcome.of('record')[0]['fields']}")


def script_links() -> None:
    """Rows that open by script. The last site's takes a browser, which clicks three rows and learns the rest."""
    with ExitStack() as servers:
        urls = {way: servers.enter_context(serve(site(make_notices(12)))).url for way, site in HANDLERS.items()}
        rows = [f"{way},{url}/list" for way, url in urls.items()]
        (OUTPUT / "handlers.csv").write_text("\n".join(["name,url", *rows]), encoding="utf-8")
        outcome = _run(crawl_command(urls_file=OUTPUT / "handlers.csv"), "handlers")
    links = {record["site"]: record["link"] for record in outcome.of("record")}
    pages = {site["site"]: site["pages"] for site in outcome.of("site")}
    for way in HANDLERS:
        print(f"  {way:<10}{pages[way]} pages, link: {links[way]}")


def nights() -> None:
    """Three nights with a state: a first crawl, two new notices, and a site that is down"""
    site = PlainSite(make_notices(25)[2:])
    faulty = Faulty(site)
    with serve(faulty) as server:
        command = crawl_command(url=server.url + site.start, state=OUTPUT / "state")
        _run(command, "nights")
        site.notices = make_notices(25)
        for record in _run(command, "nights").of("record"):
            print(f"  {record['fields']}")
        faulty.fault = lambda request: Reply("", 503)
        _run(command, "nights", expected_exit=1)


def saved_pages() -> None:
    """The same stages on the archive of the first crawl, with no server running"""
    _run([*WEBCRAWL, "extract", str(OUTPUT / "pages.warc.gz"), "--types", "record"], "extracted")


def tables() -> None:
    """The label-and-value table of a notice, and a keyword query on the archive"""
    print(f"  {next(item for item in read_feed(OUTPUT / 'lists.jsonl') if item['type'] == 'table')['records']}")
    query = ["tables", str(OUTPUT / "pages.warc.gz"), "--find", "td2026-0047", "--take", "row"]
    print(f"  {_run([*WEBCRAWL, *query], 'tables').items[0]['rows']}")


def forum() -> None:
    """A forum from its index down: boards, threads and posts"""
    with serve(Forum()) as server:
        outcome = _run(crawl_command("forum", url=f"{server.url}/index.php"), "forum")
    for item, names in (
        (outcome.of("thread")[0], "title author replies views"),
        (outcome.of("post")[1], "author date text"),
    ):
        print(f"  { {name: item[name] for name in names.split()} }")


def news() -> None:
    """A news site from its front page: each story once, with its subject"""
    with serve(NewsSite()) as server:
        outcome = _run(crawl_command("news", url=server.url), "news")
    for article in outcome.of("article")[:4]:
        print(f"  {article['published'][:10]}  {article['subject']}  |  {article['title']}")


def focus() -> None:
    """A crawl on two topics, learned from five bookmarks each"""
    web = TopicWeb()
    with serve(web) as server:
        rows = [
            f"{topic},{url}" for topic in ("land/auctions", "land/soil") for url in web.bookmarks(server.url, topic)
        ]
        (OUTPUT / "topics.csv").write_text("\n".join(["topic,url", *rows]), encoding="utf-8")
        outcome = _run(crawl_command("focus", topics=OUTPUT / "topics.csv", max_pages=150, types="page,topic"), "focus")
    for topic in outcome.of("topic"):
        print(f"  {topic['topic']:<16}{topic['pages']} pages: {' '.join(topic['terms'][:6])}")


def filling() -> None:
    """One table from sites in six layouts, with four parcels known on one; and a set from two names"""
    sites = {name: ParcelSite(name, 5) for name in LAYOUTS}
    with ExitStack() as servers:
        rows = [f"{name},{servers.enter_context(serve(site)).url}/list" for name, site in sites.items()]
        (OUTPUT / "exchanges.csv").write_text("\n".join(["name,url", *rows]), encoding="utf-8")
        (OUTPUT / "known.csv").write_text(
            "\n".join(map(",".join, [HEADER, *sites["result"].known()])), encoding="utf-8"
        )
        outcome = _run(crawl_command(urls_file=OUTPUT / "exchanges.csv", known=OUTPUT / "known.csv"), "parcels")
    for item in {item["site"]: item for item in outcome.of("filled")}.values():
        print(
            f"  {item['entity']}: { ({name: value['value'] for name, value in item['attributes'].items() if value}) }"
        )
    found = _run(
        [*WEBCRAWL, "extract", str(OUTPUT / "pages.warc.gz"), "--expand", "青禾区,临川县", "--types", "entity"], "sets"
    )
    print(f"  {' '.join(item['name'] for item in found.items if item['member'])}")


def life() -> None:
    """One parcel from its offer through a correction to its award, a night for each; then a value typed in"""
    site, known = exchange.Exchange(), OUTPUT / "life-known.csv"
    with serve(site) as server:
        (OUTPUT / "life.csv").write_text(f"name,url,城市\n海州交易中心,{server.url}/list,海州市\n", encoding="utf-8")
        command = crawl_command(urls_file=OUTPUT / "life.csv", known=known, state=OUTPUT / "life-state", types="filled")
        for published, typed in ((1, ""), (2, ""), (4, ""), (4, "2026-G02,海州市,,1.5,,,,,")):
            site.published = published
            known.write_text(f"{','.join(exchange.HEADER)}\n{typed}", encoding="utf-8")
            for item in _run(command, "life").of("filled"):
                values = {name: value["value"] for name, value in item["attributes"].items() if value}
                print(f"  {item['entity']} ({', '.join(step['kind'] for step in item['history'])}): {values}")


def elsewhere() -> None:
    """Notices that stand in a frame, in an attachment, or as HTML inside JSON"""
    notices = iter(make_notices(2 * len(INDIRECT)))
    with ExitStack() as servers:
        sites = {name: site([next(notices), next(notices)]) for name, site in INDIRECT.items()}
        rows = [f"{name},{servers.enter_context(serve(site)).url}/list" for name, site in sites.items()]
        (OUTPUT / "elsewhere.csv").write_text("\n".join(["name,url", *rows]), encoding="utf-8")
        outcome = _run(crawl_command(urls_file=OUTPUT / "elsewhere.csv", known=OUTPUT / "known.csv"), "elsewhere")
    for item in {item["site"]: item for item in outcome.of("filled")}.values():
        price = item["attributes"]["起始价"]
        print(f"  {item['site']}: {item['entity']}, {price['value']} {price['unit']}, from {price['url']}")


def report() -> None:
    """A spreadsheet, and a report"""
    feeds = [str(OUTPUT / f"{name}.jsonl") for name in ("nights", "parcels", "focus", "forum", "news", "sets")]
    for command in (
        ["export", feeds[1], "-O", str(OUTPUT / "parcels.xlsx")],
        ["report", *feeds, "-O", str(OUTPUT / "report.html")],
    ):
        print(f"$ webcrawl {' '.join(command)}\n{run([*WEBCRAWL, *command]).stderr}", end="")


def _run(command: list[str], feed: str, expected_exit: int = 0) -> Outcome:
    path = OUTPUT / f"{feed}.jsonl"
    typed = command[len(WEBCRAWL) : command.index("-s") if "-s" in command else None]
    print(f"$ webcrawl {' '.join(typed)} -o {path}", flush=True)
    outcome = run(command, path)
    print(outcome.stderr, end="")
    if outcome.exit != expected_exit:
        sys.exit(f"The command ended with status {outcome.exit}.")
    return outcome


if __name__ == "__main__":
    main()
