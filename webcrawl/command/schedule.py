"""`webcrawl schedule`: a crawl's shards on Scrapyd nodes, and how each ended."""

import argparse
import json
import time
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from webcrawl.downloading.credentials import Credentials
from webcrawl.errors import OUTCOME, Exit, InputError
from webcrawl.fetch import Fetch
from webcrawl.inputs.arguments import check_given_once
from webcrawl.inputs.starts import read_start_url

_PROJECT = "webcrawl"
_POLL = 1.0  # seconds
_TIMEOUT = 60  # seconds
_TRIES = 30  # in a row, before a node counts as lost


class Node:
    def __init__(self, url: str) -> None:
        fetch, self._credentials = Credentials.split_from(Fetch(read_start_url(url)))
        self.url = fetch.url.rstrip("/")

    def text(self, path: str, form: list[tuple[str, str]] | None = None) -> str:
        request = Request(f"{self.url}/{path}", urlencode(form).encode() if form else None)
        for name, value in self._credentials.headers.items():
            request.add_unredirected_header(name, value)
        with urlopen(request, timeout=_TIMEOUT) as reply:
            return str(reply.read().decode("utf-8", "replace"))

    def ask(self, path: str, form: list[tuple[str, str]] | None = None) -> Any:
        answer = json.loads(self.text(path, form))
        if answer.get("status") != "ok":
            raise ValueError(str(answer.get("message")).strip().splitlines()[-1])
        return answer

    def check_deployed(self) -> None:
        try:
            self.ask(f"listspiders.json?project={_PROJECT}")
        except (OSError, ValueError) as error:
            raise InputError(f"{self.url}: {error}; start scrapyd there, and deploy with scrapyd-deploy") from None


@dataclass
class Job:
    number: int
    node: Node
    id: str = ""
    failures: int = 0


def run(options: argparse.Namespace) -> Exit:
    jobs = [Job(number, Node(url)) for number, url in enumerate(options.node, 1) if options.only in (None, number)]
    if not jobs or not all("=" in pair for pair in options.arguments + options.settings):
        raise InputError("give --only as the place of one --node, from 1, and each -a and -s as NAME=VALUE")
    if any(pair.startswith("shard=") for pair in options.arguments):
        raise InputError("each --node gets its shard by its place; leave out -a shard")
    check_given_once(options.arguments)
    for job in jobs:
        job.node.check_deployed()
    return _run_to_end(jobs, options)


def _run_to_end(jobs: list[Job], options: argparse.Namespace) -> Exit:
    worst = Exit.OK
    while jobs:
        for job in list(jobs):
            if outcome := _step(job, options):
                jobs.remove(job)
                worst = max(worst, outcome[0])
                print(
                    f"shard {job.number}/{len(options.node)} on {job.node.url}: exit {outcome[0]:d}: {outcome[1]}",
                    flush=True,
                )
        time.sleep(_POLL * bool(jobs))
    return worst


def _step(job: Job, options: argparse.Namespace) -> tuple[Exit, str] | None:
    """Start the job, or look whether it has ended."""
    again = f"go on with --only {job.number}"
    try:
        job.id = job.id or job.node.ask("schedule.json", _form(job, options))["jobid"]
        is_running = job.node.ask(f"status.json?job={job.id}")["currstate"] in ("pending", "running")
        log = "" if is_running else job.node.text(f"logs/{_PROJECT}/{options.spider}/{job.id}.log")
    except (OSError, ValueError) as error:
        job.failures += 1
        return (Exit.ATTENTION, f"{error}; {again}") if job.failures >= _TRIES or not job.id else None
    job.failures = 0
    if is_running:
        return None
    if OUTCOME not in log:
        return Exit.ATTENTION, f"it was killed, or could not start; {again}"
    status, summary = json.loads(log.rpartition(OUTCOME)[2].partition("\n")[0])
    return Exit(status), summary.removeprefix("webcrawl: ")


def _form(job: Job, options: argparse.Namespace) -> list[tuple[str, str]]:
    feeds = json.dumps({options.feed: {"format": "jsonlines"}})
    pairs = [
        *(pair.partition("=")[::2] for pair in options.arguments),
        *(("setting", pair) for pair in (*options.settings, f"FEEDS={feeds}")),
        ("project", _PROJECT),
        ("spider", options.spider),
        ("shard", f"{job.number}/{len(options.node)}"),
    ]
    return [(name, value.replace("{shard}", str(job.number))) for name, value in pairs]
