"""`webcrawl state`: what a state folder knows of each site, and forgetting one."""

import argparse
from contextlib import closing
from datetime import datetime
from pathlib import Path

from webcrawl.errors import Exit, InputError
from webcrawl.inputs.starts import read_start_url
from webcrawl.state.database import State, check_folder
from webcrawl.urls import without_tokens

_RUNS_SHOWN = 7


def run(options: argparse.Namespace) -> Exit:
    folder: Path = options.folder
    check_folder(folder)
    if options.forget:
        _forget(folder, read_start_url(options.forget))
    else:
        with closing(State(folder, only_reads=True)) as state:
            for site, url in state.sites.urls().items():
                print("\n  ".join([url, *_describe(state, site)]))
    return Exit.OK


def _describe(state: State, site: int) -> list[str]:
    memory, waiting = state.sites.memory(site), state.frontier().waiting(site)
    unread = "; part of the list is still to be read" if memory.gaps else ""
    runs = (
        f"{datetime.fromtimestamp(started):%Y-%m-%d %H:%M}  {status:<14} {pages:>5} pages {new:>5} new  {reason or ''}"
        for started, status, pages, new, reason in state.sites.history(site, _RUNS_SHOWN)
    )
    return [f"{memory.rows:,} rows known; {waiting:,} pages waiting{unread}", *map(str.rstrip, runs)]


def _forget(folder: Path, url: str) -> None:
    with closing(State(folder)) as state, state.transaction():
        sites = [site for site, start in state.sites.urls().items() if without_tokens(start) == without_tokens(url)]
        if not sites:
            raise InputError(f"the state has no site {url}; `webcrawl state {folder}` lists those that it has")
        for site in sites:
            state.sites.forget(site)
    print(f"Forgot {url}. The next run delivers all of it again.")
