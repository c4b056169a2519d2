"""A `page` item for each page received."""

from collections.abc import Iterable
from functools import partial
from pathlib import PurePosixPath
from typing import ClassVar
from urllib.parse import unquote
from zlib import crc32

from webcrawl.dom.content import content_of, title_of
from webcrawl.fetch import Fetch
from webcrawl.items import PageItem, Status, digest
from webcrawl.jsonlists import json_of
from webcrawl.page import Kind
from webcrawl.paging import find_pager
from webcrawl.run.files import keep_file
from webcrawl.run.stage import Found, Stage
from webcrawl.scripting.downloads import download_links
from webcrawl.text.fingerprints import fingerprint
from webcrawl.tracking.health import SCRAMBLED, is_scrambled
from webcrawl.tracking.visit import Visit
from webcrawl.urls import without_query, without_tokens


class PageStage(Stage):
    makes: ClassVar = {"page": set(Kind)}
    takes_off_topic: ClassVar = True

    def serves(self, kind: Kind) -> bool:
        return super().serves(kind) or (kind is Kind.DETAIL and self.arguments.attachments == "keep")

    def extract(self, visit: Visit) -> Iterable[Found]:
        page, following = visit.page, self._following(visit)
        is_json = json_of(page) is not None
        item = PageItem(
            **visit.stamp(visit.new_id("page", visit.key)),
            kind=visit.kind if visit.is_kind_known else None,
            next=following.url if following else None,
            topic=visit.topic,
            confidence=visit.confidence,
            authority=visit.authority,
            title=None if is_json else title_of(page),
            attachments=[] if is_json else download_links(page),
            record=visit.parent if visit.kind is Kind.DETAIL else None,
            text=_text_of(visit),
        )
        self._add_file(item, visit)
        if item.text and is_scrambled(item.text):
            visit.site.alarm(Status.INCOMPLETE, f"{SCRAMBLED}: {page.url}")
        yield Found(item, partial(_fingerprint, item, visit))

    def _add_file(self, item: PageItem, visit: Visit) -> None:
        page = visit.page
        memo = page.request.memo if page.request else {}
        item.notice, item.title = memo.get("notice"), item.title or memo.get("file") or None
        is_file = bool(visit.body and (item.notice or page.extension))
        if is_file and self.arguments.attachments == "keep" and self.arguments.state:
            path = PurePosixPath(unquote(without_query(page.url)))
            name, extension = memo.get("file") or path.name, page.extension or path.suffix
            item.file = str(keep_file(self.arguments.state, item.id, name, extension, visit.body))

    def _following(self, visit: Visit) -> Fetch | None:
        if visit.kind is Kind.LIST:
            return self.trackers.lists.read(visit).pager.next
        is_paged = visit.kind in (Kind.BOARD, Kind.THREAD)
        return find_pager(visit.page, visit.site.choices.next).next if is_paged else None


def _text_of(visit: Visit) -> str | None:
    has_text = visit.kind is Kind.DETAIL if visit.node is None else not visit.is_off_topic
    if not has_text:
        return None
    return (content_of(visit.page) if json_of(visit.page) is None else visit.page.text) or None


def _fingerprint(item: PageItem, visit: Visit) -> str:
    links = visit.site.digest([without_tokens(link) for link in (item.next or "", *item.attachments)])
    title, text = (item.title or "") + (item.file or ""), visit.site.as_first(item.text or "")
    if visit.node is None:
        return fingerprint("\n".join([title, links, text]), visit.page.fetched)
    # A focused crawl reads few pages twice, so it is spared the search for what shifts by itself.
    return digest(title, links, crc32(text.encode("utf-8", "replace").translate(None, b"0123456789")))
