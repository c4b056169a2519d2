import os
import pty
import subprocess

import pytest

from demo.commands import WEBCRAWL, run


@pytest.fixture
def command(tmp_path):
    rows = "<tr><th>地块<th>Note<tr><td>007<td>=1+1<tr><td>青禾区<td>dry\x1b[2J"
    (tmp_path / "page.html").write_text(f"<table>{rows}</table>", encoding="utf-8")
    return [*WEBCRAWL, "tables", str(tmp_path / "page.html")]


def test_json_lines_and_csv(command, tmp_path):
    assert run([*command, "--find", "007"]).items[0]["records"] == [{"地块": "007", "Note": "=1+1"}]
    run([*command, "--find", "007", "-O", str(tmp_path / "out.csv")])
    assert (tmp_path / "out.csv").read_bytes() == "\ufeff地块,Note\r\n007,'=1+1\r\n".encode()


def test_a_terminal_gets_aligned_columns_and_no_control_characters(command):
    screen, terminal = pty.openpty()
    subprocess.run(command, stdout=terminal, check=True)
    shown = os.read(screen, 10_000).decode()
    assert shown.splitlines()[1:4] == ["地块   │ Note", "───────┼───────", "007    │ =1+1"]
    assert "\x1b" not in shown


def test_nothing_found_is_said(command):
    outcome = run([*command, "--find", "marsh"])
    assert (outcome.exit, outcome.items, outcome.stderr) == (0, [], "webcrawl: no table has 'marsh'\n")
