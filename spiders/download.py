"""The `download` spider: the given URLs and nothing else. `extract` fetches through it, to be just as polite."""

from collections.abc import Iterable

from webcrawl.crawl.plan import Plan
from webcrawl.crawl.spider import FrontierSpider
from webcrawl.page import Kind
from webcrawl.state.frontier import Task
from webcrawl.tracking.site import Site
from webcrawl.tracking.visit import Visit


class DownloadSpider(FrontierSpider):
    name = "download"

    def begin(self, site: Site) -> Iterable[Task]:
        yield Task(site.id, Kind.DETAIL, site.start, transient=True)

    def follow(self, visit: Visit, task: Task) -> Plan:
        return Plan()
