"""Scrapy settings, with the reason for each that is not Scrapy's default. Override any with `-s NAME=VALUE`."""

import os

from webcrawl import __version__
from webcrawl.inputs.unpacking import MAX_PAGE_BYTES

# The first cookie would make tldextract download the public suffix list; its own copy will do.
os.environ.setdefault("TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS", "")
# Our matrices are small: threads would only spin on them, and take the cores of other workers.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

BOT_NAME = "webcrawl"
SPIDER_MODULES = ["webcrawl.spiders"]
COMMANDS_MODULE = "webcrawl.crawl.commands"  # `crawl` with plain error messages and our exit statuses

# The stages. A pipeline that is not a stage gets the new and changed items, on their way to the feed.
ITEM_PIPELINES_BASE = {  # Scrapy adds these to ITEM_PIPELINES, so they outlive a user's own
    "webcrawl.pipelines.topics.TopicStage": 10,
    "webcrawl.pipelines.kinds.KindStage": 20,
    "webcrawl.pipelines.parts.PartsStage": 30,
    "webcrawl.pipelines.pages.PageStage": 100,
    "webcrawl.pipelines.wrappers.WrapperStage": 200,
    "webcrawl.pipelines.forums.ForumStage": 300,
    "webcrawl.pipelines.expansion.ExpansionStage": 400,
    "webcrawl.pipelines.filling.FillingStage": 500,
    "webcrawl.pipelines.subjects.SubjectStage": 600,
    "webcrawl.pipelines.tables.TableStage": 700,
}
ITEM_PIPELINES = dict(ITEM_PIPELINES_BASE)
WEBCRAWL_EXPANSION = "voting"  # or the paper's: static-jaccard, static-cosine, dynamic-jaccard, dynamic-cosine
ITEM_PROCESSOR = "webcrawl.crawl.processor.Processor"  # lets one page give many items
SCHEDULER = "webcrawl.crawl.scheduler.FrontierScheduler"  # Scrapy's own loses requests when it is killed

# Politeness
USER_AGENT = f"webcrawl/{__version__} (a crawler that obeys robots.txt)"
ROBOTSTXT_OBEY = True
ROBOTSTXT_USER_AGENT = "webcrawl"
DOWNLOAD_DELAY = 1.0
CONCURRENT_REQUESTS_PER_DOMAIN = 1
CONCURRENT_REQUESTS = 100  # one for each host, so that slow hosts leave room for the others
AUTOTHROTTLE_ENABLED = True
AUTOTHROTTLE_START_DELAY = 0.0  # start at DOWNLOAD_DELAY, not at five seconds
DEFAULT_REQUEST_HEADERS = {
    "Accept": "text/html,application/xhtml+xml,*/*;q=0.8"
}  # do not ask Chinese sites for English
HTTPERROR_ALLOW_ALL = True  # the spider judges error replies, to report them
WEBCRAWL_BACKOFF = 2.0  # seconds before the first of RETRY_TIMES retries; each later wait is three times as long
WEBCRAWL_MAX_WAIT = 120.0  # a host that asks for a longer pause is left alone for this run
WEBCRAWL_NOW = None  # an ISO time at which the clock starts, to try out what a later night will do

DOWNLOADER_MIDDLEWARES = {
    "scrapy.downloadermiddlewares.offsite.OffsiteMiddleware": None,  # the spiders choose every link
    "scrapy.downloadermiddlewares.retry.RetryMiddleware": None,  # it retries at once; the frontier backs off
    "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,  # it reads a failure as "all allowed"
    "scrapy.downloadermiddlewares.httpcompression.HttpCompressionMiddleware": None,  # it hands on cut bodies
    "webcrawl.crawl.rendering.RenderMiddleware": 10,  # first: the requests that it makes pass all the others
    "webcrawl.downloading.redirects.PageRedirectMiddleware": 575,  # beside Scrapy's for <meta> refreshes
    "webcrawl.downloading.compression.CompressionMiddleware": 590,
    "webcrawl.downloading.secrets.EchoMiddleware": 585,  # a reply meets it once it is decompressed
    "webcrawl.downloading.credentials.CredentialsMiddleware": 650,  # before cookies
    "webcrawl.downloading.guard.AddressGuard": 760,  # after the proxy is chosen
    "webcrawl.downloading.robots.RobotsMiddleware": 770,  # after the guard, which must see its request too
    "webcrawl.downloading.secrets.SecretsMiddleware": 990,  # last, so that no other sees a secret
}

# The browser, and the queue between workers
WEBCRAWL_BROWSER = None  # Chromium's path, if it is not on PATH
WEBCRAWL_BROWSER_TIMEOUT = 180.0  # seconds for one page, the delays between its own requests included
WEBCRAWL_BROWSER_SANDBOX = True  # some containers do not allow it
WEBCRAWL_QUEUE_PATIENCE = 600.0  # seconds for which a worker waits for another that is silent

# Safety
TELNETCONSOLE_ENABLED = False  # each of these two opens a port that runs Python
REMOTE_CONTROL_ENABLED = False
DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOAD_HANDLERS = {
    **dict.fromkeys(["http", "https"], "webcrawl.downloading.tls.TlsHandler"),  # Scrapy's has no roots on Windows
    **dict.fromkeys(["data", "file", "ftp", "s3"]),  # turned off
}
DOWNLOAD_MAXSIZE = MAX_PAGE_BYTES  # after decompression too
DOWNLOAD_WARNSIZE = 0
DOWNLOAD_TIMEOUT = 60
DNS_TIMEOUT = 20
METAREFRESH_MAXDELAY = 10  # a longer wait is a page that reloads itself or times out, not a redirect

# Feeds
FEED_MODE = "append"
FEED_EXPORT_ENCODING = "utf-8"
FEED_EXPORTERS = {"csv": "webcrawl.crawl.exporting.TextCsvExporter"}  # crawled text must not become a formula
EXTENSIONS = {
    "scrapy.extensions.feedexport.FeedExporter": None,
    "webcrawl.crawl.exporting.OtherFeeds": 0,  # Scrapy's exporter, less the plain local feeds that we write
}

LOG_LEVEL = "WARNING"  # cron mails whatever is printed; `-L INFO` shows Scrapy's stats
WARN_ON_GENERATOR_RETURN_VALUE = False  # it reads the source of each callback
