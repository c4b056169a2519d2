"""A `page` item for each page received."""

from collections.abc import Iterable
from typing import ClassVar
from zlib import crc32

from webcrawl.dom.content import attachments_of, content_of, title_of
from webcrawl.items import PageItem, Status, digest
from webcrawl.jsonlists import json_of
from webcrawl.page import Kind
from webcrawl.paging import find_pager
from webcrawl.run.stage import Found, Stage
from webcrawl.text.fingerprints import fingerprint
from webcrawl.tracking.health import SCRAMBLED, is_scrambled
from webcrawl.tracking.visit import Visit
from webcrawl.urls import without_tokens


class PageStage(Stage):
    makes: ClassVar = {"page": set(Kind)}

    def extract(self, visit: Visit) -> Iterable[Found]:
        page = visit.page
        is_json = json_of(page) is not None
        item = PageItem(
            **visit.stamp(visit.new_id("page", visit.key)),
            kind=visit.kind if visit.is_kind_known else None,
            topic=visit.topic,
            confidence=visit.confidence,
            authority=visit.authority,
            title=None if is_json else title_of(page),
            attachments=[] if is_json else attachments_of(page),
            record=visit.parent if visit.kind is Kind.DETAIL else None,
        )
        if visit.kind is Kind.LIST:
            following = self.run.lists.read(visit).pager.next
            item.next = following.url if following else None
        elif visit.kind in (Kind.BOARD, Kind.THREAD):
            following = find_pager(page, visit.site.choices.next).next
            item.next = following.url if following else None
        if (visit.kind is Kind.DETAIL or visit.authority is not None) and not visit.is_off_topic:
            item.text = (page.text if is_json else content_of(page)) or None
        if item.text and is_scrambled(item.text):
            visit.site.alarm(Status.INCOMPLETE, f"{SCRAMBLED}: {page.url}")
        links = [without_tokens(link) for link in (item.next or "", *item.attachments)]
        said = [item.title or "", digest(links), item.text or ""]
        if visit.authority is None:
            yield Found(item, lambda: fingerprint("\n".join(said), page.fetched))
        else:  # a focused crawl reads few pages twice, so it is spared the search for what shifts by itself
            yield Found(
                item, digest(said[0], said[1], crc32(said[2].encode("utf-8", "replace").translate(None, b"0123456789")))
            )
