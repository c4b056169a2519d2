"""`scrapy crawl`, with a plain message in place of a traceback, and with our exit statuses."""

import argparse
import asyncio
import json
import logging
import sys

from scrapy import Spider
from scrapy.commands import crawl
from scrapy.exceptions import UsageError

from webcrawl.crawl.spider import FrontierSpider
from webcrawl.errors import OUTCOME, Exit, RunError


class Command(crawl.Command):
    def _run_crawler(self, spidercls: type[Spider] | str, opts: argparse.Namespace) -> None:
        assert self.crawler_process is not None
        if spidercls not in (names := self._spider_names()):
            raise UsageError(f"there is no spider '{spidercls}'; choose from {', '.join(names)}", print_help=False)
        if not issubclass(self.crawler_process.spider_loader.load(str(spidercls)), FrontierSpider):
            super()._run_crawler(spidercls, opts)
            return
        crawler = self.crawler_process.create_crawler(spidercls)
        crawling = self.crawler_process.crawl(crawler, **opts.spargs)
        self.crawler_process.start()
        assert isinstance(crawling, asyncio.Future)
        try:
            if crawling.done():  # it is not after a forced stop
                crawling.result()
        except RunError as error:
            self.exitcode, outcome = error.exit, f"webcrawl: {error}"
            print(outcome, file=sys.stderr)
        else:
            spider = crawler.spider
            self.exitcode, outcome = (
                (spider.exit, spider.outcome) if isinstance(spider, FrontierSpider) else (Exit.ATTENTION, "")
            )
        if "_job" in opts.spargs:  # Scrapyd keeps a job's log, but not its exit status
            logging.getLogger("webcrawl").critical("%s%s", OUTCOME, json.dumps([self.exitcode, outcome]))
