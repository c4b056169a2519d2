"""What differs on Windows, on macOS and with other builds of SQLite, as far as it can be simulated."""

import sqlite3
import sys
from pathlib import Path

import pytest

from demo.commands import WEBCRAWL, crawl_command, run
from demo.server import Request
from demo.sites.notices import make_notices
from demo.sites.plain import PlainSite
from demo.sites.scripted import ScriptedSite
from webcrawl.browser import find_browser
from webcrawl.command.output import replacing
from webcrawl.errors import InputError, WriteError
from webcrawl.state.database import State

LOOP_WITHOUT_PROCESSES = """
import asyncio
from scrapy.utils.reactor import install_reactor
install_reactor("twisted.internet.asyncioreactor.AsyncioSelectorReactor")
asyncio.get_event_loop()._make_subprocess_transport = None
"""
SPAWNED_WORKERS = """
import multiprocessing
from webcrawl.command import parallel
multiprocessing.set_start_method("spawn")
parallel.processes_for = lambda inputs: 2
"""


def after(prelude, command):
    return [
        sys.executable,
        "-c",
        f"{prelude}\nfrom webcrawl.command.main import main; main()",
        *command[len(WEBCRAWL) :],
    ]


@pytest.mark.usefixtures("chromium")
def test_the_browser_starts_though_the_crawls_loop_cannot_start_a_process(served):
    command = crawl_command(url=f"{served(ScriptedSite(make_notices(8))).url}/list", types="record")
    outcome = run(after(LOOP_WITHOUT_PROCESSES, command))
    assert (outcome.site["status"], len(outcome.of("record"))) == ("ok", 8)
    assert "Traceback" not in outcome.stderr


def test_spawned_workers_write_utf_8_whatever_the_consoles_encoding(tmp_path):
    site = PlainSite(make_notices(8))
    (tmp_path / "公告.html").write_bytes(site(Request("/list")).content)
    command = after(SPAWNED_WORKERS, [*WEBCRAWL, "extract", str(tmp_path), "--types", "record"])
    outcome = run(command, PYTHONIOENCODING="cp1252")
    assert [record["fields"]["title"] for record in outcome.of("record")] == [notice.title for notice in site.notices]


@pytest.mark.parametrize(
    ("variable", "program"),
    [
        ("PROGRAMFILES(X86)", "Microsoft/Edge/Application/msedge.exe"),
        ("HOME", "Applications/Google Chrome.app/Contents/MacOS/Google Chrome"),
    ],
)
def test_a_browser_is_found_where_it_installs_itself(variable, program, tmp_path, monkeypatch):
    (tmp_path / program).parent.mkdir(parents=True)
    (tmp_path / program).touch(0o755)
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv(variable, str(tmp_path))
    assert find_browser() == str(tmp_path / program)


def test_an_export_that_excel_holds_open_stays_whole(tmp_path, monkeypatch):
    def refuse(draft, target):
        raise PermissionError(13, "Access is denied")

    (export := tmp_path / "a.csv").write_text("old")
    with monkeypatch.context() as windows:
        windows.setattr(Path, "replace", refuse)
        windows.setattr(sys, "platform", "win32")
        with pytest.raises(WriteError, match="open in Excel"), replacing(export, (".csv",), []) as draft:
            draft.write_text("new")
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"a.csv": "old"}


def test_an_old_sqlite_is_refused_by_name_before_anything_is_written(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.31.1")
    with pytest.raises(InputError, match=r"SQLite 3\.31\.1, and 3\.34 or later"):
        State(tmp_path / "state")
    assert not (tmp_path / "state").exists()
