"""Killing real crawls at random moments, for the tests and the benchmark."""

import random
import subprocess
import threading
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from demo.commands import environment, read_feed, run
from demo.server import Reply, Request, Site


@dataclass
class Killer:
    """A site that kills its visitor some milliseconds after a chosen request, when the crawl is surely at work."""

    site: Site
    chance: random.Random
    victim: subprocess.Popen[bytes] | None = None
    countdown: int = 0

    def __call__(self, request: Request) -> Reply:
        self.countdown -= 1
        if self.victim and self.countdown == 0:
            threading.Timer(self.chance.uniform(0, 0.02), self.victim.kill).start()
        return self.site(request)

    def crawl(self, command: list[str], feed: Path, kills: int) -> int:
        """Run the command until it ends unharmed, killing it so often at most. The result is how often that was."""
        for killed in range(kills):
            self.countdown = self.chance.randint(1, 25)
            with subprocess.Popen(
                [*command, "-o", str(feed)], env=environment(), stderr=subprocess.DEVNULL
            ) as self.victim:
                if self.victim.wait() >= 0:
                    return killed
        self.victim = None
        run([*command, "-o", str(feed)])
        return kills


def contents(feed: Path) -> Counter[str]:
    """How often the feed has each item, apart from `site` items and times. A torn line raises ValueError."""
    return Counter(repr(item | {"fetched": None}) for item in read_feed(feed) if item["type"] != "site")
