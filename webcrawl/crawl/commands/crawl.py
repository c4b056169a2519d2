"""`scrapy crawl`, with a plain message in place of a traceback, and with our exit statuses."""

import argparse
import asyncio
import gc
import json
import logging
import sys

from scrapy.exceptions import UsageError

from webcrawl.crawl import internals
from webcrawl.crawl.spider import FrontierSpider
from webcrawl.errors import OUTCOME, Exit, InputError, RunError
from webcrawl.inputs.arguments import check_given_once
from webcrawl.inputs.secrets import without_secrets

# They are slow to import, and Scrapy imports even an extension that EXTENSIONS turns off.
_CONSOLES = ("scrapy.extensions.telnet.TelnetConsole", "scrapy.extensions.remote_control.RemoteControl")


class Command(internals.CrawlCommand):
    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        try:
            check_given_once(opts.spargs)
        except InputError as error:
            raise UsageError(without_secrets(str(error)), print_help=False) from None
        super().process_options(args, opts)
        assert self.settings is not None
        for console in _CONSOLES:
            self.settings["EXTENSIONS_BASE"].pop(console, None)

    def crawl(self, name: str, opts: argparse.Namespace) -> None:
        assert self.crawler_process is not None
        loader = self.crawler_process.spider_loader
        if name not in (names := sorted(loader.list())):
            raise UsageError(f"there is no spider '{name}'; choose from {', '.join(names)}", print_help=False)
        if not issubclass(loader.load(name), FrontierSpider):
            super().crawl(name, opts)
            return
        self.exitcode, outcome = self._outcome_of(name, opts)
        if "_job" in opts.spargs:  # Scrapyd keeps a job's log, but not its exit status
            logging.getLogger("webcrawl").critical("%s%s", OUTCOME, json.dumps([self.exitcode, outcome]))

    def _outcome_of(self, name: str, opts: argparse.Namespace) -> tuple[Exit, str]:
        assert self.crawler_process is not None
        crawler = self.crawler_process.create_crawler(name)
        crawling = self.crawler_process.crawl(crawler, **opts.spargs)
        gc.freeze()  # what is loaded stays to the end, so no collection need go through it
        self.crawler_process.start()
        assert isinstance(crawling, asyncio.Future)
        try:
            if crawling.done():  # it is not after a forced stop
                crawling.result()
        except RunError as error:
            message = without_secrets(f"webcrawl: {error}")
            print(message, file=sys.stderr)
            return error.exit, message
        if isinstance(crawler.spider, FrontierSpider):
            return crawler.spider.session.exit, crawler.spider.session.outcome
        return Exit.ATTENTION, ""
