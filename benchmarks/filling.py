"""Filling against autoscraper on sites with known rows, training included; and the cost of assignment."""

import csv
import json
import subprocess
import time
from pathlib import Path

from benchmarks.harness import HERE, pages_in, peer_python, report
from webcrawl.filling import Filler, Known
from webcrawl.filling.notices import Part


def against_autoscraper(data: Path, folder: Path) -> None:
    """`data` is as for benchmarks.fit_filling. The peer is told which page each known row is on."""
    ours = assigning = 0.0
    count, entities, tasks = 0, 0, []
    for task in sorted(data.glob("same-*")):
        header, *rows = csv.reader((task / "known.csv").read_text(encoding="utf-8").splitlines())
        pages = pages_in([task / "pages.warc.gz"])
        start = time.process_time()
        filler = Filler(Known.of(header, rows))
        filler.fit(sources := [filler.source(page) for page in pages])
        parts = [Part(source.key, source.url, filler.read(source), source.wording) for source in sources]
        middle = time.process_time()
        entities += len(filler.ledger().entities(parts))
        ours, assigning, count = (
            ours + time.process_time() - start,
            assigning + time.process_time() - middle,
            count + len(pages),
        )
        own = [
            max(pages, key=lambda page: sum(cell in page.text for cell in row) + (row[0] in page.text[:5000])).text
            for row in rows
        ]
        tasks.append([header, rows, own, [page.text for page in pages]])
    (folder / "tasks.json").write_text(json.dumps(tasks))
    done = subprocess.run(
        [peer_python(), HERE / "peers.py", "autoscraper", folder / "tasks.json"],
        check=True,
        capture_output=True,
        cwd=folder,
    )
    report("Filling", 1000 * ours / count, "autoscraper", 1000 * float(done.stdout) / count, 3)
    report("Assigning an entity", 1000 * assigning / entities, "the limit", 1, 1)
