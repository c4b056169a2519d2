import os
import subprocess
import sys

import pytest

from benchmarks.harness import one_core, write_warc
from demo.commands import WEBCRAWL, crawl_command, run
from demo.server import serve
from demo.sites.notices import make_notices
from demo.sites.parcels import LAYOUTS, ParcelSite
from demo.sites.plain import PlainSite


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="it needs two cores")
def test_several_cores_give_the_same_items(tmp_path):
    padding = f"<!--{'x' * 120_000}-->"
    sites = [ParcelSite(layout, 7) for layout in LAYOUTS]
    warc = write_warc(
        tmp_path / "a.warc",
        ((f"http://s{k}.example/{n}", site.html(n) + padding) for n in range(7) for k, site in enumerate(sites)),
    )
    (tmp_path / "known.csv").write_text("宗地编号,面积(公顷)\n", encoding="utf-8")
    command = [*WEBCRAWL, "extract", str(warc), "--known", str(tmp_path / "known.csv")]
    several = run(command)
    with one_core():
        one = run(command)
    assert (several.items, several.stderr, len(one.of("filled"))) == (
        one.items,
        one.stderr,
        sum(len(site.truth()) for site in sites),
    )


@pytest.mark.parametrize("arguments", [["--help"], ["tables", "page.html"], ["extract", "page.html", "--as", "list"]])
def test_a_small_job_loads_no_large_library(arguments, tmp_path):
    (tmp_path / "page.html").write_text("<table><tr><th>a<th>b<tr><td>1<td>2</table>")
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "webcrawl", *arguments],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=True,
    )
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    large = {"scrapy", "sklearn", "numpy", "trafilatura", "pulp", "babel", "ssl", "multiprocessing"}
    assert ("argparse" in loaded, loaded & large) == (True, set())


def test_a_crawl_loads_no_console():
    with serve(PlainSite(make_notices(3))) as server:
        outcome = run(crawl_command(url=server.url + PlainSite.start), text=True, PYTHONPROFILEIMPORTTIME="1")
    loaded = {line.rpartition("|")[2].strip() for line in outcome.stderr.splitlines()}
    assert (outcome.exit, "twisted" in loaded, "aiohttp" in loaded) == (0, True, False)
