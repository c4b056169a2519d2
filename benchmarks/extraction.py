"""`webcrawl extract` against the best peer for one kind of page, each page inferred afresh."""

import time
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

from lxml import html

from benchmarks.harness import as_strangers, cpu_seconds, extract_ms, one_core, pages_in, peer_ms, report, write_warc
from demo.commands import WEBCRAWL
from webcrawl.page import Page
from webcrawl.wrappers import infer_wrapper

# The arguments of `extract`, the peer, and the least ratio that we aim at.
WORK = {
    "lists": (["--as", "list", "--types", "record"], "gerapy-auto-extractor", 5),
    "posts": (["--as", "thread", "--types", "post"], "Harvest", 40),
    "articles": (["--as", "article", "--types", "article"], "trafilatura", 2),
    "tables": (["--as", "detail", "--types", "table"], "pandas.read_html", 2),
}
PAGES = 500  # at least, so that start-up is a small part


def compare(work: str, files: list[Path]) -> None:
    arguments, peer, target = WORK[work]
    pages = pages_in(files)
    copies = -(-PAGES // len(pages))
    with TemporaryDirectory() as name:
        warc = write_warc(Path(name, "pages.warc"), as_strangers(pages, copies))
        report(
            work.title(),
            extract_ms(warc, copies * len(pages), *arguments),
            peer,
            peer_ms(peer, pages, Path(name)),
            target,
        )


def known_wrapper(files: list[Path]) -> None:
    """Parsing and reading a list whose wrapper is known, against parsing alone."""
    known = [(page, wrapper) for page in pages_in(files) if (wrapper := infer_wrapper(page))] * 5
    start = time.process_time()
    for page, wrapper in known:
        wrapper.apply(Page(page.text, page.url))
    middle = time.process_time()
    for page, _ in known:
        html.document_fromstring(page.text.encode(), html.HTMLParser(encoding="utf-8"))
    scale = 1000 / len(known)
    report(
        "A known wrapper", (middle - start) * scale, "lxml, parsing alone", (time.process_time() - middle) * scale, 0.33
    )


def known_stories(files: list[Path]) -> None:
    """Each story again under its own host, whose wrapper is then known, against the same as strangers."""
    pages, arguments = pages_in(files), WORK["articles"][0]
    copies = 20
    with TemporaryDirectory() as name:
        again = (
            (page.url.replace("://", f"://p{n}.", 1), page.text) for _ in range(copies) for n, page in enumerate(pages)
        )
        known, afresh = (
            extract_ms(write_warc(Path(name, "a.warc"), own), copies * len(pages), *arguments)
            for own in (again, as_strangers(pages, copies))
        )
    report("Articles of known sites", known, "of new sites", afresh, 1)


def on_all_cores(files: list[Path]) -> None:
    pages = pages_in(files)
    with TemporaryDirectory() as name:
        copies = -(-2 * PAGES // len(pages))
        warc = write_warc(Path(name, "pages.warc"), as_strangers(pages, copies))
        seconds = []
        for limit in (nullcontext, one_core):
            with limit():
                start = time.perf_counter()
                cpu_seconds([*WEBCRAWL, "extract", warc, "-O", warc.with_suffix(".jsonl")])
                seconds.append(1000 * (time.perf_counter() - start) / (copies * len(pages)))
    report("`extract` on all cores, elapsed", seconds[0], "on one", seconds[1], 1.7)
