"""Running the real command against sample sites, for the demo, the tests and the benchmarks."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

WEBCRAWL = [sys.executable, "-m", "webcrawl"]
# Our own sample sites need no politeness.
NO_WAITING = {"DOWNLOAD_DELAY": "0", "AUTOTHROTTLE_ENABLED": "0", "WEBCRAWL_BACKOFF": "0.02"}

Items = list[dict[str, Any]]


@dataclass(frozen=True)
class Outcome:
    exit: int
    items: Items
    stderr: str
    stdout: str = ""

    def of(self, item_type: str) -> Items:
        return [item for item in self.items if item["type"] == item_type]

    @property
    def site(self) -> dict[str, Any]:
        """The `site` item of a crawl of one site."""
        (site,) = self.of("site")
        return site


def read_feed(path: Path) -> Items:
    return [json.loads(line) for line in path.read_bytes().splitlines()] if path.exists() else []


def crawl_command(spider: str = "lists", settings: dict[str, object] | None = None, **arguments: object) -> list[str]:
    options = [("-a", arguments), ("-s", NO_WAITING | (settings or {}))]
    pairs = [word for flag, values in options for name, value in values.items() for word in (flag, f"{name}={value}")]
    return [*WEBCRAWL, "crawl", spider, *pairs]


def environment(**variables: str) -> dict[str, str]:
    """Ours, less any proxy, which could not reach loopback."""
    return {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")} | variables


def run(command: list[str], feed: Path | None = None, *, text: bool = False, **variables: str) -> Outcome:
    """Run a command to its end. The items are those that it added to `feed`, or else printed unless that is `text`."""
    before = len(read_feed(feed)) if feed else 0
    output = ["-o", str(feed)] if feed else []
    done = subprocess.run([*command, *output], env=environment(**variables), capture_output=True, timeout=600)
    items = read_feed(feed)[before:] if feed else [json.loads(line) for line in done.stdout.splitlines() if not text]
    return Outcome(done.returncode, items, done.stderr.decode(), done.stdout.decode())
