"""`webcrawl extract` against the best peer for one kind of page, each page inferred afresh."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import as_strangers, extract_ms, pages_in, peer_ms, report, write_warc

# The arguments of `extract`, the peer, and the least ratio that we aim at.
WORK = {
    "lists": (["--as", "list"], "gerapy-auto-extractor", 5),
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
        report(work, extract_ms(warc, copies * len(pages), *arguments), peer, peer_ms(peer, pages, Path(name)), target)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", choices=WORK)
    parser.add_argument("warc", type=Path, nargs="+", help="WARC files of real pages")
    options = parser.parse_args()
    compare(options.work, options.warc)
