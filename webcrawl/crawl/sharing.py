"""What a worker of a focused crawl tells the others: links to their hosts, and pages to learn from."""

import json
import time
from base64 import b64decode, b64encode
from collections import defaultdict
from typing import Any

import numpy as np

from webcrawl.crawl.workers import Workers
from webcrawl.focus.reading import TERMS, WIDTH, Ints, Reading
from webcrawl.inputs.shards import Shard
from webcrawl.tracking.focus import FocusTracker
from webcrawl.urls import resolve

_TEACHING = 60  # a worker's first pages, which go to all the others whole
_EVERY = 0.05  # seconds between two looks at Redis


class Sharing:
    def __init__(self, workers: Workers, focus: FocusTracker, shard: Shard) -> None:
        self.workers, self._focus, self._shard = workers, focus, shard
        self._planner, self._summary = focus.planner, focus.summary
        self._harvest, self._new_pages, self._told = 1.0, 0, len(focus.planner.graph.links)
        self._archetypes: set[tuple[str, int]] = set()
        self._looked = 0.0

    def tell(self, node: int, reading: Reading, *, counts: bool) -> None:
        """Before the page is committed, so that a kill may repeat its links but cannot lose them."""
        graph, learner = self._planner.graph, self._planner.learner
        places = defaultdict(list)
        for place, url in enumerate(reading.links):
            places[self._shard.owner(url)].append(place)
        self._told += 1
        is_whole = self._told <= _TEACHING or any(node in nodes for nodes in self._planner.bookmarks.values())
        confidence = {name: float(branch.confidence[node]) for name, branch in learner.branches.items()}
        for worker in self.workers.others:
            own = [
                place
                for place in places[worker]
                if graph.in_links[graph.nodes[reading.links[place]]] <= graph.slots.shape[1]
            ]
            if own or is_whole:
                links = {"links": [reading.links[place] for place in own], "contexts": _packed(reading.contexts[own])}
                self.workers.send(
                    worker,
                    {"page": graph.urls[node], "confidence": confidence}
                    | links
                    | (_terms(reading) if is_whole else {}),
                )
        self._harvest += 0.05 * ((learner.label(node)[0] is not None) - self._harvest)
        self._new_pages += counts

    def sync(self, status: str) -> None:
        if status == "busy" and time.monotonic() - self._looked < _EVERY:
            return
        self._looked = time.monotonic()
        if status != "done":
            with self.workers.messages(self._harvest) as messages, self._focus.transaction():
                for message in messages:
                    self._take_in(message)
            status = "busy" if messages else status
        self._share_archetypes()
        self.workers.report(status, self._harvest, self._new_pages)
        self._new_pages = 0

    def leave(self) -> None:
        self.sync("done")
        self._summary.failures += (
            f"worker {number} fell silent; its links wait in the queue for it" for number in self.workers.silent
        )

    @property
    def pages(self) -> int:
        return self.workers.pages + self._new_pages

    def _share_archetypes(self) -> None:
        learner = self._planner.learner
        for name, node in ((name, node) for name, branch in learner.branches.items() for node in branch.archetypes):
            url = self._planner.graph.urls[node]
            if (
                (name, node) not in self._archetypes
                and node in learner.readings
                and self._shard.owner(url) == self._shard.number
            ):
                self._archetypes.add((name, node))
                for worker in self.workers.others:
                    self.workers.send(
                        worker,
                        {"page": url, "archetype": name, "links": [], "contexts": ""} | _terms(learner.readings[node]),
                    )

    def _take_in(self, text: bytes) -> None:
        try:
            message = json.loads(text)
            url, *links = (resolve(link, link) or "" for link in (message["page"], *message["links"]))
            terms, counts, lead = (_unpacked(message.get(name, "")) for name in ("terms", "counts", "lead"))
            reading = Reading(terms, counts, lead, links, _unpacked(message["contexts"]).reshape(len(links), WIDTH))
            confidence = {str(name): float(value) for name, value in message.get("confidence", {}).items()}
            if not all(link.startswith("http") for link in (url, *links)) or len(terms) != len(counts):
                raise ValueError
        except (ValueError, KeyError, TypeError, AttributeError):
            self._summary.stats["queue/unreadable"] += 1
            self._summary.remarks[:] = {*self._summary.remarks, "the queue held a message that no worker of ours wrote"}
            return
        node = self._planner.graph.node(url)
        self._focus.add(node, reading)
        self._planner.learner.hear(node, confidence, message.get("archetype"))
        self._summary.stats["queue/archetypes" if "archetype" in message else "queue/pages"] += 1


def _terms(reading: Reading) -> dict[str, Any]:
    return {name: _packed(getattr(reading, name)) for name in ("terms", "counts", "lead")}


def _packed(numbers: Ints) -> str:
    return b64encode(numbers.astype("<i4").tobytes()).decode()


def _unpacked(text: str) -> Ints:
    return np.asarray(np.frombuffer(b64decode(text), "<i4").clip(0, TERMS - 1), np.int32)
