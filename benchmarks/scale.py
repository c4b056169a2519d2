"""Memory and time of long crawls, of many sites under the default politeness, and of two workers."""

import argparse
import os
import socket
import subprocess
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import one_core, write_warc
from demo.commands import WEBCRAWL, crawl_command, environment, read_feed
from demo.server import serve
from demo.sites.notices import make_notices, notice_page
from demo.sites.plain import Faulty, PlainSite
from demo.sites.web import TopicWeb
from webcrawl.inputs.shards import Shard


def costs(*commands: Iterable[object]) -> list[tuple[float, float]]:
    """The CPU seconds and the peak megabytes of each of these commands, which run side by side."""
    started = [
        subprocess.Popen(
            list(map(str, command)), env=environment(), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        for command in commands
    ]
    return [
        (used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
        for process in started
        for used in [os.wait4(process.pid, 0)[2]]
    ]


def memory(folder: Path) -> None:
    for count in (2_000, 20_000):
        site = PlainSite(make_notices(count), per_page=20)
        with serve(site) as server:
            (crawl,) = costs(crawl_command(url=server.url + site.start, state=folder / str(count)))
        warc = write_warc(folder / "a.warc", ((f"http://s{n.number}.example/", notice_page(n)) for n in site.notices))
        with one_core():
            (extract,) = costs([*WEBCRAWL, "extract", warc])
        print("{:,} pages: lists {:.0f} s, {:.0f} MB; extract {:.0f} s, {:.0f} MB".format(count, *crawl, *extract))


def thirty_sites(folder: Path) -> None:
    for count in (1, 30):
        with ExitStack() as servers:
            urls = [f"{servers.enter_context(serve(PlainSite(make_notices(20)))).url}/list" for _ in range(count)]
            start = time.monotonic()
            costs([*WEBCRAWL, "crawl", "lists", "-a", f"urls={' '.join(urls)}"])
            print(f"{count} sites: {time.monotonic() - start:.0f} s")


def long_focus(folder: Path, pages: int = 100_000) -> None:
    web, times = TopicWeb(size=600 * pages, links=12, has_calendar=False, has_documents=False), list[float]()
    with serve(Faulty(web, lambda request: times.append(time.monotonic()))) as server:
        ((seconds, peak),) = costs(
            crawl_command(
                "focus", urls=" ".join(web.bookmarks(server.url, "music")), max_pages=pages, types="page", state=folder
            )
        )
    tenth = pages // 10
    early, late = (1000 * (times[start + tenth] - times[start]) / tenth for start in (tenth // 10, pages - tenth - 1))
    stall = max(later - earlier for earlier, later in pairwise(times[10:]))
    size = (folder / "state.sqlite").stat().st_size / 2**20
    print(f"{pages:,} pages: {seconds:.0f} s, {peak:.0f} MB, a state of {size:.0f} MB")
    print(f"a page near the start {early:.1f} ms, near the end {late:.1f} ms; the longest stall {stall:.1f} s")


def two_workers(folder: Path, pages: int = 12_000) -> None:
    """By the CPU time of the busier worker, for the sample server and Redis need a core too."""
    web = TopicWeb(size=600 * pages, has_calendar=False, has_documents=False)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with ExitStack() as stack:
        redis = subprocess.Popen(
            ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""], stdout=subprocess.DEVNULL
        )
        stack.callback(redis.terminate)
        urls = [stack.enter_context(serve(web)).url for _ in range(30)]
        web.host_for = tuple(
            url for owner in (1, 2) for url in [url for url in urls if Shard(1, 2).owner(url) == owner][:4]
        )
        for count in (1, 2):
            crew = {"queue": f"redis://127.0.0.1:{port}"} if count > 1 else {}
            feeds = [folder / f"{count}-{n}.jsonl" for n in range(1, count + 1)]
            common = {"urls": " ".join(web.bookmarks("", "music")), "max_pages": pages, "types": "page"} | crew
            commands = (
                [*crawl_command("focus", None, shard=f"{n}/{count}", state=feed.with_suffix(""), **common), "-o", feed]
                for n, feed in enumerate(feeds, 1)
            )
            seconds = max(cpu for cpu, _ in costs(*commands))
            found = [web.topic_of(item["url"]) for feed in feeds for item in read_feed(feed) if item["type"] == "page"]
            harvest = found.count("music") / len(found)
            print(f"{count} workers: {len(found) / seconds:.0f} pages a second, harvest {harvest:.2f}")


RUNS: dict[str, Callable[[Path], None]] = {
    "memory": memory,
    "sites": thirty_sites,
    "focus": long_focus,
    "workers": two_workers,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", choices=RUNS)
    with TemporaryDirectory() as name:
        RUNS[parser.parse_args().run](Path(name))
