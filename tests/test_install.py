"""A wheel and a git URL each give a working command, in a clean environment and from any folder."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from demo.commands import crawl_command, run
from demo.sites.plain import PlainSite

ROOT = Path(__file__).parent.parent
SOURCES = {"webcrawl": "webcrawl", **{name: f"webcrawl/{name}" for name in ("spiders", "pipelines", "settings")}}

slow = pytest.mark.skipif(not os.environ.get("CI"), reason="it downloads every dependency again; set CI=true")


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clone")
    subprocess.run(["git", "clone", "--quiet", ROOT, folder], check=True)
    return folder


@pytest.fixture(scope="module")
def wheel(clone, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([sys.executable, "-m", "build", "--outdir", folder, clone], check=True, capture_output=True)
    return next(folder.glob("*.whl"))


@slow
def test_the_wheel_holds_every_source_file_under_one_name(clone, wheel):
    wanted = {
        f"{installed}/{file.relative_to(clone / folder)}"
        for folder, installed in SOURCES.items()
        for file in (clone / folder).rglob("*.*")
    }
    assert {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name} == wanted


@slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_crawls_from_any_folder(source, clone, request, served, tmp_path, monkeypatch):
    package = request.getfixturevalue("wheel") if source == "wheel" else f"git+{clone.as_uri()}"
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "env"], check=True)
    subprocess.run([tmp_path / "env/bin/pip", "install", "--quiet", "--no-compile", package], check=True)
    monkeypatch.chdir(tmp_path)
    outcome = run([str(tmp_path / "env/bin/webcrawl"), *crawl_command(url=served(PlainSite()).url + "/list")[3:]])
    assert (outcome.exit, len(outcome.of("record"))) == (0, 47)
