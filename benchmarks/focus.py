"""The harvest of breadth-first, of BINGO! alone, and of our crawl with each ingredient taken out, in simulated crawls.

Each folder has WARC files, and gold.jsonl with each task's `bookmarks`, `relevant` pages and `budget`.
"""

import argparse
from collections import deque
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import mean
from typing import Any
from urllib.parse import unquote

from benchmarks.harness import pages_in
from demo.commands import read_feed
from webcrawl.focus.method import PAPER, Method
from webcrawl.focus.planner import Planner
from webcrawl.focus.reading import Reading, Vocabulary, read

OURS = Method()
METHODS = {
    "breadth-first": None,
    "BINGO! alone": PAPER,
    "webcrawl": OURS,
    "without the SVM": replace(OURS, svm=0),
    "without archetypes": replace(OURS, archetypes=False),
    "without likeness": replace(OURS, likeness=0, svm=PAPER.svm),
    "without HITS": replace(OURS, hubs=0, authority=0, archetypes=False),
    "without the growth phase": replace(OURS, growth=0),
    "without learned links": replace(OURS, learned=0),
    "without the topic's name": replace(OURS, name=0),
    "without votes of sources": replace(OURS, votes=0),
    "without the topic's words": replace(OURS, words=0),
}
BATCH = 4


class Web:
    def __init__(self, folder: Path) -> None:
        self.tasks = read_feed(folder / "gold.jsonl")
        self._pages = {unquote(page.url): page for page in pages_in(sorted(folder.glob("*.warc.gz")))}
        self._vocabulary = Vocabulary()
        self.fetch = cache(self._fetch)

    def _fetch(self, url: str) -> Reading | None:
        page = self._pages.get(unquote(url))
        return read(replace(page), self._vocabulary) if page else None


def breadth_first(web: Web, task: dict[str, Any]) -> dict[str, str | None]:
    queue, seen, found = deque(task["bookmarks"]), set(task["bookmarks"]), dict[str, str | None]()
    while queue and len(found) < task["budget"]:
        if reading := web.fetch(url := queue.popleft()):
            found |= {} if url in task["bookmarks"] else {url: None}
            queue += [link for link in reading.links if link not in seen]
            seen.update(reading.links)
    return found


def focused(web: Web, task: dict[str, Any], method: Method) -> dict[str, str | None]:
    planner = Planner({topic["topic"]: topic["bookmarks"] for topic in task.get("children", [task])}, method)
    batch, found = [node for nodes in planner.bookmarks.values() for node in nodes], list[int]()
    first = len(batch)
    while batch and len(found) < first + task["budget"]:
        for node in batch:
            if reading := web.fetch(planner.graph.urls[node]):
                planner.add(node, reading, planner.targets_of(reading))
                found.append(node)
        batch = planner.take(BATCH)
    planner.learn()
    return {planner.graph.urls[node]: planner.learner.label(node)[0] for node in found[first:][: task["budget"]]}


def figures(web: Web, method: Method | None) -> list[tuple[float, float]]:
    """Each task's harvest, and the F1 of its labels."""
    rows = []
    for task in (task for task in web.tasks if "children" not in task):
        found = focused(web, task, method) if method else breadth_first(web, task)
        relevant = set(map(unquote, task["relevant"]))
        hits, labelled = {url for url in found if unquote(url) in relevant}, {url for url in found if found[url]}
        rows.append((len(hits) / task["budget"], 2 * len(hits & labelled) / max(1, len(hits) + len(labelled))))
    return rows


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    webs = [Web(folder) for folder in parser.parse_args().folders]
    for name, method in METHODS.items():
        cells = (
            f"{mean(h for h, _ in rows):.2f} | {mean(f for _, f in rows):.2f}"
            for rows in (figures(web, method) for web in webs)
        )
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
