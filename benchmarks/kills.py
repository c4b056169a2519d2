"""Kill crawls 200 times with SIGKILL, and compare each feed with an undisturbed run's."""

import random
import sys
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from demo.commands import crawl_command, run
from demo.kills import Killer, contents
from demo.server import serve
from demo.sites.notices import make_notices
from demo.sites.pagers import PAGERS

KILLS = 200


def main() -> int:
    kills = lost = doubled = 0
    sites = list(PAGERS.values())
    for seed in count():
        site = sites[seed % len(sites)](make_notices(120))
        killer = Killer(site, random.Random(seed))
        with TemporaryDirectory() as name, serve(killer) as server:
            calm, shaken = Path(name, "calm.jsonl"), Path(name, "shaken.jsonl")
            run(crawl_command(url=server.url + site.start), calm)
            kills += killer.crawl(crawl_command(url=server.url + site.start, state=Path(name, "state")), shaken, 14)
            lost += (contents(calm) - contents(shaken)).total()
            doubled += (contents(shaken) - contents(calm)).total()
        if kills >= KILLS:
            break
    print(f"{kills} kills in {seed + 1} crawls: {lost} items lost, {doubled} doubled, no line torn")
    return int(bool(lost or doubled))


if __name__ == "__main__":
    sys.exit(main())
