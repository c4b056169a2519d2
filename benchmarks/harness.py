"""What the benchmarks share: the peers' environment, CPU time, and WARC files made larger."""

import json
import os
import resource
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from demo.commands import WEBCRAWL, environment
from webcrawl.feeds.archive import read_archive
from webcrawl.inputs.saved import Saved
from webcrawl.page import Page

HERE = Path(__file__).parent
PEERS = HERE.parent / ".venv-peers"


def peer_python() -> Path:
    """The interpreter that has the peers, which are installed when first needed."""
    wanted, installed = (HERE / "peers.txt").read_text(), PEERS / "installed.txt"
    if not installed.exists() or installed.read_text() != wanted:
        subprocess.run([sys.executable, "-m", "venv", PEERS], check=True)
        subprocess.run([PEERS / "bin/pip", "install", "--quiet", "-r", HERE / "peers.txt"], check=True)
        installed.write_text(wanted)
    return PEERS / "bin/python"


def cpu_seconds(
    command: Iterable[object], *, check: bool = True, cwd: Path | None = None, variables: dict[str, str] | None = None
) -> float:
    """The CPU time of a command and all its children."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(
        list(map(str, command)), check=check, cwd=cwd, env=environment(**variables or {}), capture_output=True
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


@contextmanager
def one_core() -> Iterator[None]:
    """For the commands that are started inside the block."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def pages_in(files: Iterable[Path]) -> list[Page]:
    return [saved.page for file in files for saved in read_archive(file) if isinstance(saved, Saved)]


def as_strangers(pages: list[Page], copies: int) -> Iterator[tuple[str, str]]:
    """Each page under a host of its own in each copy, so that no wrapper is ever reused."""
    for copy in range(copies):
        for number, page in enumerate(pages):
            yield page.url.replace("://", f"://c{copy}p{number}.", 1), page.text


def write_warc(path: Path, pages: Iterable[tuple[str, str]]) -> Path:
    with path.open("wb") as file:
        writer = WARCWriter(file, gzip=False)
        for url, html in pages:
            headers = StatusAndHeaders("200 OK", [("Content-Type", "text/html; charset=utf-8")], protocol="HTTP/1.1")
            body = BytesIO(html.encode("utf-8", "replace"))
            writer.write_record(writer.create_warc_record(url, "response", payload=body, http_headers=headers))
    return path


def extract_ms(warc: Path, pages: int, *arguments: object) -> float:
    """Milliseconds of CPU a page for the whole `extract` command, start-up and the feed included."""
    with one_core():
        return 1000 * cpu_seconds([*WEBCRAWL, "extract", warc, *arguments, "-O", warc.with_suffix(".jsonl")]) / pages


def peer_ms(name: str, pages: list[Page], folder: Path) -> float:
    """Milliseconds of CPU a page for a peer's own function alone, on text that is already decoded."""
    path = folder / "pages.json"
    path.write_text(json.dumps([[page.url, page.text] for page in pages]))
    done = subprocess.run([peer_python(), HERE / "peers.py", name, path], check=True, capture_output=True, cwd=folder)
    return 1000 * float(done.stdout.splitlines()[-1]) / len(pages)


def report(work: str, ours: float, peer: str, theirs: float, target: float) -> None:
    print(f"| {work} | {ours:.3g} ms | {peer} | {theirs:.3g} ms | {theirs / ours:.1f} | {target:g} |", flush=True)
