"""`webcrawl state`: what a state folder knows of each site, and forgetting one."""

import argparse
import json
from contextlib import closing
from datetime import datetime
from pathlib import Path
from sqlite3 import Connection

from webcrawl.errors import Exit, InputError
from webcrawl.inputs.starts import read_start_url
from webcrawl.state.database import FILE_NAME, State, check_folder, connect
from webcrawl.urls import without_tokens

_RUNS_SHOWN = 7


def run(options: argparse.Namespace) -> Exit:
    folder: Path = options.folder
    check_folder(folder)
    if options.forget:
        _forget(folder, read_start_url(options.forget))
    else:
        with closing(connect(folder / FILE_NAME)) as db:  # without the lock, so that it works during a crawl
            for site, url, memory in db.execute("SELECT id, url, memory FROM sites ORDER BY id").fetchall():
                print("\n  ".join([url, *_describe(db, site, json.loads(memory))]))
    return Exit.OK


def _describe(db: Connection, site: int, memory: dict[str, object]) -> list[str]:
    (waiting,) = db.execute(
        "SELECT count(*) FROM tasks WHERE site = ? AND status != 'done' AND NOT fleeting", (site,)
    ).fetchone()
    unread = "; part of the list is still to be read" if memory.get("gaps") else ""
    history = db.execute(
        "SELECT started, status, pages, new, reason FROM history JOIN runs USING (walk) WHERE site = ?"
        " ORDER BY walk DESC LIMIT ?",
        (site, _RUNS_SHOWN),
    )
    runs = (
        f"{datetime.fromtimestamp(started):%Y-%m-%d %H:%M}  {status:<14} {pages:>5} pages {new:>5} new  {reason or ''}"
        for started, status, pages, new, reason in history
    )
    return [f"{memory.get('rows', 0):,} rows known; {waiting:,} pages waiting{unread}", *map(str.rstrip, runs)]


def _forget(folder: Path, url: str) -> None:
    with closing(State(folder)) as state, state.transaction():
        known = state.db.execute("SELECT id, url FROM sites").fetchall()
        sites = [(site,) for site, start in known if without_tokens(start) == without_tokens(url)]
        if not sites:
            raise InputError(f"the state has no site {url}; `webcrawl state {folder}` lists those that it has")
        state.db.executemany("DELETE FROM sites WHERE id = ?", sites)
    print(f"Forgot {url}. The next run delivers all of it again.")
