"""Save each crawl's state and feed, and one archive, as version 0.1.0 writes them.

python -m tests.state.format1.make CHECKOUT_OF_0.1.0
"""

import gzip
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from demo.commands import WEBCRAWL, run
from tests.state.format1.crawls import ARCHIVE, ARCHIVED, CRAWLS, Crawl


def save(crawl: Crawl, folder: Path) -> None:
    archive = {"archive": ARCHIVE} if crawl is ARCHIVED else {}
    outcome = crawl.run(crawl.make_site(), folder, 0, **crawl.first_night, **archive)
    print(crawl.name, outcome.stderr, end="")
    if outcome.exit:
        sys.exit(f"{crawl.name}: the crawl ended with status {outcome.exit}")
    for written, saved in (("state/state.sqlite", crawl.saved_state), ("feed.jsonl", crawl.saved_feed)):
        saved.write_bytes(gzip.compress((folder / written).read_bytes(), mtime=0))


def main(checkout: Path) -> None:
    os.chdir(checkout)  # `python -m webcrawl` takes the package from the current folder
    if "0.1.0" not in run([*WEBCRAWL, "--version"], text=True).stdout.split():
        sys.exit(f"{checkout} is no checkout of version 0.1.0")
    ARCHIVE.unlink(missing_ok=True)
    for crawl in CRAWLS.values():
        with TemporaryDirectory() as folder:
            save(crawl, Path(folder))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
