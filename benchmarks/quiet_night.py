"""A quiet night's time with a million known rows in the state, against that with a thousand."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from demo.commands import crawl_command, run
from demo.server import serve
from demo.sites.plain import PlainSite
from webcrawl.state.database import FILE_NAME

_NUMBERS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?) "
_KEY = "lower(hex(randomblob(10)))"
_FILLS = (
    "INSERT INTO rows (site, id, name, label, fingerprint, link, fields, run)"
    f" SELECT 1, {_KEY}, {_KEY}, {_KEY}, {_KEY}, '/old/' || i, (SELECT fields FROM rows), 1 FROM n",
    f"INSERT INTO delivered SELECT {_KEY}, 1, {_KEY} FROM n, (SELECT 'record' UNION SELECT 'page')",
    "INSERT INTO tasks (site, key, host, kind, method, url, body, headers, memo, priority, transient, status)"
    f" SELECT 1, {_KEY}, (SELECT host FROM tasks), 'detail', 'GET', '/old/' || i,"
    " '', '{}', '{}', 1, 0, 'done' FROM n",
)


def quiet_night(rows: int) -> float:
    """A real first crawl, then as many older rows put into the state, with their deliveries and detail pages."""
    with TemporaryDirectory() as folder, serve(PlainSite()) as server:
        command = crawl_command(url=server.url + PlainSite.start, state=folder)
        run(command)
        with closing(sqlite3.connect(Path(folder, FILE_NAME))) as db, db:
            for fill in _FILLS:
                db.execute(_NUMBERS + fill, (rows,))
        times = []
        for _ in range(3):
            start = time.perf_counter()
            assert run(command).site["status"] == "nothing_new"
            times.append(time.perf_counter() - start)
        return min(times)


if __name__ == "__main__":
    small, large = quiet_night(1_000), quiet_night(1_000_000)
    print(f"1,000 rows: {small:.2f} s; 1,000,000 rows: {large:.2f} s; {large / small:.2f} times (target: under 2)")
