"""Filling over several runs with one state."""

import csv
import json
import random
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest

from demo.sites.parcels import HEADER, ParcelSite, result
from webcrawl.feeds.reading import last_forms
from webcrawl.fetch import Fetch
from webcrawl.filling import Filler
from webcrawl.inputs.arguments import FOR_STAGES, Arguments
from webcrawl.items import timestamp
from webcrawl.page import Kind, Page
from webcrawl.pipelines.filling import FillingStage
from webcrawl.run.pipeline import Pipeline
from webcrawl.run.run import Run
from webcrawl.tracking import evidence
from webcrawl.tracking.visit import Visit


class Runs:
    def __init__(self, folder, rows):
        folder.mkdir(exist_ok=True)
        with (folder / "known.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([HEADER, *rows])
        given = {"known": str(folder / "known.csv"), "state": str(folder / "state"), "types": "filled"}
        self.arguments = Arguments.read(given, frozenset({*FOR_STAGES, *given}))
        self.feed, self.now = [], datetime(2026, 7, 1, tzinfo=UTC)

    def __call__(self, pages):
        """One run over these pages, by URL. The result is its items."""
        run, self.now = Run(self.arguments), self.now + timedelta(1)
        stages = [FillingStage(self.arguments, run.trackers)]
        pipeline = Pipeline(stages, frozenset({"filled"}), run.state.outbox, run.summary)
        with run.transaction():
            self.site = run.trackers.sites.open(Fetch("http://a.example/"))
            for url, html in pages.items():
                pipeline.process(Visit(Page(html, url, self.now), self.site, Kind.DETAIL))
            pipeline.finish(self.site, timestamp(self.now))
            items = [json.loads(line) for line in run.state.outbox.take()]
        run.state.close()
        assert not run.summary.failures
        self.feed, self.read = self.feed + items, run.summary.stats["filling/read"]
        return items

    @property
    def table(self):
        rows = ((i["entity"], {n: v and v["value"] for n, v in i["attributes"].items()}) for i in last_forms(self.feed))
        return sorted(rows, key=str)


def obscure(count):
    """A site whose buyers only the known rows can point out: neither their label nor their names say what they are."""
    site = ParcelSite("result", count)
    site.layout = replace(site.layout, draw=lambda parcels: result(parcels).replace("土地使用权人", "乙方"))
    for number, parcel in enumerate(site.parcels()):
        parcel.buyer = "".join(chr(ord("丰") + 97 * number + 31 * n) for n in range(3))
    return site


def pages_of(site, host="a"):
    return {f"http://{host}.example/{n}.html": site.html(n) for n in range(len(site.pages))}


def notice(code, price):
    return f"<p>宗地编号：{code}</p><p>面积：2公顷</p><p>成交价：{price}万元</p>"


@pytest.mark.parametrize("seed", range(4))
def test_the_table_is_the_same_however_the_pages_are_split_into_runs(seed, tmp_path):
    pick, site = random.Random(seed), obscure(15)
    pages = pages_of(site) | pages_of(ParcelSite("header row", 3), "b")
    known = site.known(15)[-2:]
    whole, split = Runs(tmp_path / "whole", known), Runs(tmp_path / "split", known)
    whole(pages)
    urls = pick.sample(list(pages), len(pages))
    if seed % 2:
        urls.sort(key=lambda url: any(row[0] in pages[url] for row in known))
    cuts = [0, *sorted(pick.sample(range(1, len(urls)), 3)), len(urls)]
    for start, end in pairwise(cuts):
        split({url: pages[url] for url in urls[start:end]})
    assert split.table == whole.table
    assert all(values["竞得人"] for _, values in split.table)
    assert {item["id"] for item in last_forms(split.feed)} == {item["id"] for item in whole.feed}


def test_pages_that_teach_nothing_have_no_other_read_again(tmp_path, monkeypatch):
    site, unpacked = ParcelSite("result", 30), []
    runs = Runs(tmp_path, site.known())
    runs(pages_of(site))
    unpack = evidence.decompress
    monkeypatch.setattr(evidence, "decompress", lambda packed: unpacked.append(packed) or unpack(packed))
    assert (runs(pages_of(site)), unpacked) == ([], [])
    (parcel,) = site.publish()
    assert ([item["entity"] for item in runs(pages_of(site))], runs.read) == ([parcel.code], 1)
    assert len(unpacked) == evidence.SAMPLE + 2


def test_an_entity_keeps_its_id_as_pages_join_and_leave_it(tmp_path):
    runs, first, second = Runs(tmp_path, []), "http://a.example/9", "http://a.example/1"
    (old,) = runs({first: notice("A-1", 500)})
    (other,) = runs({second: notice("A-2", 700)})
    joined, gone = runs({second: notice("A-1", 500)})
    assert (joined["id"], sorted(joined["urls"])) == (old["id"], [second, first])
    assert (gone["id"], gone["gone"]) == (other["id"], True)
    assert [item["id"] for item in last_forms(runs.feed)] == [old["id"]]
    runs({first: notice("A-3", 900)})
    assert [(name, values["成交价"]) for name, values in runs.table] == [("A-1", 500), ("A-3", 900)]
    runs({first: "<p>本公告已撤销。</p>"})
    assert [name for name, _ in runs.table] == ["A-1"]


@pytest.mark.parametrize("step", [None, "source", "_trim", "read"])
def test_a_page_that_is_too_large_or_fails_is_named_once_and_stops_no_other(step, tmp_path, monkeypatch):
    runs, bad = Runs(tmp_path, []), "http://a.example/0"
    if step:
        real = getattr(Filler, step)
        monkeypatch.setattr(Filler, step, lambda self, one, *more: 1 / 0 if one.url == bad else real(self, one, *more))
    html = notice("A-0", 100) if step else f"<table>{('<tr>' + '<td>1</td>' * 10) * 3001}</table>"
    assert [item["entity"] for item in runs({bad: html, "http://a.example/1": notice("A-1", 500)})] == ["A-1"]
    (skipped,) = runs.site.skipped
    assert (skipped["url"], runs.site.item("").status) == (bad, "incomplete")
    assert ("ZeroDivisionError" if step else "limit of 30,000 table cells") in skipped["reason"]
    assert [item["entity"] for item in runs({"http://a.example/2": notice("A-2", 700)})] == ["A-2"]
    assert not runs.site.skipped


def test_a_crawl_that_reaches_the_known_pages_last_ends_with_their_lesson(nights, tmp_path):
    site = obscure(16)
    night = nights(site)
    Runs(tmp_path, site.known())
    feed = [item for hour in (0, 1) for item in night(hour, known=tmp_path / "known.csv", max_pages=10).of("filled")]
    buyers = [(item["entity"], item["attributes"]["竞得人"]["value"]) for item in last_forms(feed)]
    assert sorted(buyers) == [(parcel.code, parcel.buyer) for parcel in site.parcels()]
