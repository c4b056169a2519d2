import inspect
import json
import sys

import pytest
from scrapy.commands.crawl import Command
from scrapy.core.engine import ExecutionEngine
from scrapy.extensions.feedexport import FeedExporter
from scrapy.pipelines import ItemPipelineManager

from demo.commands import WEBCRAWL, crawl_command, read_feed, run
from demo.server import Reply
from demo.sites.notices import make_notices
from demo.sites.plain import PlainSite

TABLE = "<table><tr><th>Lot<th>Town<th>Area<tr><td>A-1<td>Alby<td>2<tr><td>A-2<td>Brae<td>10<tr><td>A-3<td>Cole<td>7</table>"


@pytest.mark.parametrize(
    ("pipelines", "cause"),
    [
        ({"webcrawl.pipelines.wrappers.WrapperStage": None}, "no stage for the item type 'record'"),
        ({"webcrawl.pipelines.filling.FillingStage": 50}, "FillingStage after the stage for 'entity'"),
    ],
)
def test_stages_that_cannot_give_what_is_wanted_are_refused(pipelines, cause, served):
    server = served(PlainSite(make_notices(3)))
    outcome = run(crawl_command(url=server.url + "/list", settings={"ITEM_PIPELINES": json.dumps(pipelines)}))
    assert (outcome.exit, server.requests) == (2, [])
    assert (cause in outcome.stderr, outcome.stderr.count("\n")) == (True, 1)


def test_the_addon_gives_its_sets_when_the_spider_is_closed_early(served, tmp_path):
    page = '<link rel="stylesheet" href="/a.css">' + TABLE.replace("Cole", "Co<i class=q>xx</i>le")
    url = served(lambda request: Reply(".q{display:none}" if request.path == "/a.css" else page)).url
    (tmp_path / "mine.py").write_text(
        "from scrapy import Spider\n"
        "from scrapy.exceptions import CloseSpider\n"
        "class Mine(Spider):\n"
        "    name = 'mine'\n"
        f"    start_urls = ['{url}/1']\n"
        "    custom_settings = {'ADDONS': {'webcrawl.addon.Stages': 100},\n"
        "        'WEBCRAWL_ARGUMENTS': {'types': 'entity', 'expand': 'Alby,Brae'}}\n"
        "    def parse(self, response):\n"
        "        yield response.follow('/2', self.stop)\n"
        "    def stop(self, response):\n"
        "        raise CloseSpider('enough')\n"
    )
    feed = tmp_path / "feed.jsonl"
    script = f"import os; os.chdir({str(tmp_path)!r}); from scrapy.cmdline import execute; execute()"
    run([sys.executable, "-c", script, "runspider", "mine.py"], feed)
    assert [item["name"] for item in read_feed(feed)] == ["Alby", "Brae", "Cole"]


def test_a_table_has_one_id(tmp_path):
    (page := tmp_path / "page.html").write_text(TABLE)
    (extracted,), (listed,) = (run([*WEBCRAWL, name, str(page)]).of("table") for name in ("extract", "tables"))
    assert extracted["id"] == listed["id"]


def test_scrapy_has_the_private_names_that_we_use():
    def parameters(function):
        return list(inspect.signature(function).parameters)

    assert parameters(ItemPipelineManager._get_mwlist_from_settings) == ["settings"]
    assert parameters(Command._run_crawler) == ["self", "spidercls", "opts"]
    assert parameters(FeedExporter._get_uri_params)[:2] == ["self", "spider"]
    assert "self._slot.nextcall.schedule" in inspect.getsource(ExecutionEngine)
