"""`webcrawl state`: what a state folder knows of each site, and forgetting one."""

import argparse
from contextlib import closing
from datetime import datetime
from pathlib import Path

from webcrawl.errors import Exit, InputError
from webcrawl.inputs.secrets import without_secrets
from webcrawl.inputs.starts import looks_like_url, read_start_url
from webcrawl.state.database import State, check_folder
from webcrawl.state.sites import StoredSite
from webcrawl.urls import without_tokens

_RUNS_SHOWN = 7


def run(options: argparse.Namespace) -> Exit:
    folder: Path = options.folder
    check_folder(folder)
    if options.forget:
        _forget(folder, options.forget)
    else:
        with closing(State(folder, only_reads=True)) as state:
            for site in state.sites.all():
                heading = without_secrets(site.url) + (f"  {site.memory.name}" if site.memory.name else "")
                print("\n  ".join([heading, *_describe(state, site.id)]))
    return Exit.OK


def _describe(state: State, site: int) -> list[str]:
    memory, waiting = state.sites.memory(site), state.frontier().waiting(site)
    unread = "; part of the list is still to be read" if memory.gaps else ""
    runs = (
        f"{datetime.fromtimestamp(started):%Y-%m-%d %H:%M}  {status:<14} {pages:>5} pages {new:>5} new  {reason or ''}"
        for started, status, pages, new, reason in state.sites.history(site, _RUNS_SHOWN)
    )
    return [f"{memory.rows:,} rows known; {waiting:,} pages waiting{unread}", *map(str.rstrip, runs)]


def _forget(folder: Path, typed: str) -> None:
    shown = without_secrets(typed)
    with closing(State(folder)) as state, state.transaction():
        sites = _sites_called(typed, state.sites.all())
        if not sites:
            raise InputError(f"the state has no site {shown}; `webcrawl state {folder}` lists those that it has")
        for site in sites:
            state.sites.forget(site.id)
    print(f"Forgot {shown}. The next run delivers all of it again.")


def _sites_called(typed: str, sites: list[StoredSite]) -> list[StoredSite]:
    named = [site for site in sites if site.memory.name == typed.strip()]
    if len({site.url for site in named}) > 1:
        raise InputError(f"several sites have the name {typed}; give the URL of one")
    if named or not looks_like_url(typed.strip()):
        return named
    url = without_tokens(without_secrets(read_start_url(typed)))
    return [site for site in sites if without_tokens(without_secrets(site.url)) == url]
