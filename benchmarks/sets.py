"""A query of set expansion against a sparse random walk with restart, and the graph's growth."""

import resource
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.sparse import diags_array

from benchmarks.harness import pages_in, report
from demo.commands import read_feed
from webcrawl.expansion import ListGraph, NameList, expand, lists_on
from webcrawl.page import Page

_RESTART = 0.15
_STEPS = 20


def against_walk(data: Path) -> None:
    """`data` has pages.warc.gz, and gold.jsonl with each query's `seeds`."""
    pages = (Page(page.text, page.url) for page in pages_in([data / "pages.warc.gz"]))
    graph = ListGraph(one for page in pages for one in lists_on(page))
    queries = [query["seeds"] for query in read_feed(data / "gold.jsonl")]
    up = (graph.by_list @ diags_array(1 / np.maximum(graph.degrees, 1).astype(np.float32))).tocsr()
    down = (graph.by_name @ diags_array(1 / graph.sizes.astype(np.float32))).tocsr()
    start = time.process_time()
    for seeds in queries:
        expand(graph, seeds)
    middle = time.process_time()
    for seeds in queries:
        scores = home = np.zeros(len(graph.names), np.float32)
        home[[n for seed in seeds if (n := graph.find(seed)) is not None]] = 1
        for _ in range(_STEPS):
            scores = _RESTART * home + (1 - _RESTART) * (down @ (up @ scores))
        np.argpartition(-scores, 200)
    scale = 1000 / len(queries)
    report("A query of a set", (middle - start) * scale, "a random walk", (time.process_time() - middle) * scale, 5)


def made_up_lists(count: int) -> Iterator[NameList]:
    """Ten names each, from one of many classes of thirty."""
    chance = np.random.default_rng(0)
    for _ in range(count):
        kind = chance.integers(count // 20)
        yield NameList([f"name {kind} x{n}" for n in chance.integers(30, size=10)])


if __name__ == "__main__":
    for size in (5_000, 50_000, 500_000):
        began = time.process_time()
        grown = ListGraph(made_up_lists(size))
        built = time.process_time()
        expand(grown, ["name 1 x1", "name 1 x2"])
        query, peak = 1000 * (time.process_time() - built), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"{size:,} lists: built in {built - began:.1f} s, a query in {query:.1f} ms, {peak:.0f} MB")
