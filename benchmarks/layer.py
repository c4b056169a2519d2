"""A spider that follows every link and does nothing else, so that only the crawl layer is timed."""

from collections.abc import Iterable

from webcrawl.crawl.plan import Plan
from webcrawl.crawl.spider import FrontierSpider
from webcrawl.fetch import Fetch
from webcrawl.page import Kind
from webcrawl.state.frontier import Task
from webcrawl.tracking.site import Site
from webcrawl.tracking.visit import Visit


class Everything(FrontierSpider):
    name = "everything"

    def begin(self, site: Site) -> Iterable[Task]:
        yield Task(site.id, Kind.INDEX, site.start)

    def follow(self, visit: Visit, task: Task) -> Plan:
        page = visit.page
        urls = dict.fromkeys(page.link(anchor.get("href")) for anchor in page.tree.iter("a"))
        new = (url for url in urls if url and self.seen.is_new(visit.site, url))
        return Plan([Task(task.site, Kind.INDEX, Fetch(url.partition("#")[0]), page.url) for url in new])
