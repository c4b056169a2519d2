"""Runs in the peers' environment: `peers.py NAME PAGES.json` prints the CPU seconds that a peer takes."""

import json
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from io import StringIO
from pathlib import Path
from typing import Any

CALLS: dict[str, tuple[str, Callable[[Any, str, str], object]]] = {
    "gerapy-auto-extractor": ("gerapy_auto_extractor", lambda peer, url, html: peer.extract_list(html, base_url=url)),
    "pandas.read_html": ("pandas", lambda peer, url, html: peer.read_html(StringIO(html))),
    "Harvest": ("harvest", lambda peer, url, html: peer.extract_data(html, url)),
    "trafilatura": ("trafilatura", lambda peer, url, html: peer.extract(html, url=url, with_metadata=True)),
}


def main(name: str, path: str) -> None:
    module, call = CALLS[name]
    peer, pages = import_module(module), json.loads(Path(path).read_text())
    with suppress(Exception):
        call(peer, *pages[0])  # what it loads on first use is not counted
    start = time.process_time()
    for url, html in pages:
        with suppress(Exception):  # a peer that gives up on a page has only saved time
            call(peer, url, html)
    print(time.process_time() - start)


def autoscraper(path: str) -> None:
    scraper_class, tasks = import_module("autoscraper").AutoScraper, json.loads(Path(path).read_text())
    start = time.process_time()
    for header, rows, known_pages, pages in tasks:
        scraper = scraper_class()
        for row, html in zip(rows, known_pages, strict=True):
            scraper.build(
                html=html,
                wanted_dict={name: [cell] for name, cell in zip(header, row, strict=True) if cell},
                update=True,
            )
        for html in pages:
            scraper.get_result_exact(html=html, group_by_alias=True)
    print(time.process_time() - start)


if __name__ == "__main__":
    autoscraper(sys.argv[2]) if sys.argv[1] == "autoscraper" else main(*sys.argv[1:])
