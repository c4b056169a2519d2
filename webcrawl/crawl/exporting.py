"""The feeds of a crawl. We write the plain local ones ourselves; Scrapy's exporter gets all others."""

import codecs
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath
from typing import Any
from urllib.parse import urlsplit

from scrapy import Spider
from scrapy.exporters import CsvItemExporter
from scrapy.extensions.feedexport import FeedExporter, apply_uri_params
from w3lib.url import file_uri_to_path

from webcrawl.crawl.internals import uri_parameters
from webcrawl.errors import InputError
from webcrawl.feeds.formats import FORMATS, LINE_FORMATS, FeedPlan, as_text

_SHAPING_OPTIONS = (
    "batch_item_count", "fields", "item_classes", "item_export_kwargs", "item_filter", "item_processor",
    "postprocessing",
)  # fmt: skip


class OtherFeeds(FeedExporter):
    """Scrapy's exporter, which gives up the plain feeds when asked for them."""

    def plans(self, spider: Spider) -> Iterator[FeedPlan]:
        """Every feed. Those that are `plain` are from now on the caller's to write."""
        for uri, options in list(self.feeds.items()):
            try:
                name = apply_uri_params(uri, uri_parameters(self, spider, options))
            except KeyError as error:
                raise InputError(f"the feed {uri} names {error}, which is unknown; try %(time)s or %(name)s") from None
            path = _local_path(name)
            plain = _is_plain(options) and (bool(path) or (name == "stdout:" and options["format"] in LINE_FORMATS))
            if plain:
                del self.feeds[uri]
            yield FeedPlan(uri, path, options["format"], options["mode"] == "overwrite", plain, _encoding(options))


def _encoding(options: dict[str, Any]) -> str:
    try:
        return codecs.lookup(options["encoding"] or "utf-8").name
    except LookupError:
        raise InputError(f"there is no encoding '{options['encoding']}' for a feed; try utf-8 or gb18030") from None


def _is_plain(options: dict[str, Any]) -> bool:
    """Scrapy's CSV has only the first item's columns, so ours is written in any encoding."""
    has_our_encoding = options["format"] == "csv" or options["encoding"] == "utf-8"
    usual = options["format"] in FORMATS and options["mode"] != "create" and has_our_encoding
    return usual and not any(options.get(name) for name in _SHAPING_OPTIONS)


def _local_path(uri: str) -> Path | None:
    if uri.startswith("file:"):
        return Path(file_uri_to_path(uri))
    return Path(uri) if not urlsplit(uri).scheme or PureWindowsPath(uri).drive else None


class TextCsvExporter(CsvItemExporter):
    """Scrapy's CSV, in which no cell is a formula."""

    def serialize_field(self, field: Any, name: str, value: Any) -> Any:
        cell = super().serialize_field(field, name, value)
        return as_text(cell) if isinstance(cell, str) else cell
