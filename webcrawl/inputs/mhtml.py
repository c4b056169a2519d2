"""A page that a browser saved as one file: MHTML (RFC 2557), which is a MIME message."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from email import message_from_bytes
from email.errors import CloseBoundaryNotFoundDefect
from email.message import Message
from email.utils import parsedate_to_datetime

from webcrawl.errors import PageError
from webcrawl.page import Page
from webcrawl.urls import resolve

_HEADER_LINE = re.compile(rb"(?:\xef\xbb\xbf)?\s*[A-Za-z][\w-]*:")
_MIME_HEADER = re.compile(rb"^(?:mime-version|snapshot-content-location|content-type):", re.IGNORECASE | re.MULTILINE)
_LINK_TO_PART = re.compile(r"""<link\b[^<>]*?\bhref="(cid:[^"]+)"[^<>]*>""")
_MEDIA = re.compile(r'\smedia="[^"]*"')


def is_mhtml(head: bytes) -> bool:
    return bool(_HEADER_LINE.match(head) and _MIME_HEADER.search(head))


def page_in_mhtml(body: bytes, url: str | None, own_url: str, changed: datetime) -> Page:
    """Its first HTML part, with its style sheets. Later ones are frames. `url` overrules the address that it notes."""
    message = message_from_bytes(body.removeprefix(b"\xef\xbb\xbf").lstrip())
    if any(isinstance(defect, CloseBoundaryNotFoundDefect) for defect in message.defects):
        raise PageError("the file is cut off; save the page again")
    main = next((part for part in message.walk() if part.get_content_subtype() in ("html", "xhtml+xml")), None)
    if main is None:
        raise PageError("the MHTML file has no HTML in it")
    page = _decoded(main, url or _web_address(main) or own_url)
    page.fetched = _saved_at(message) or changed
    _add_style_sheets(page, message)
    return page


def _add_style_sheets(page: Page, message: Message) -> None:
    sheets = [part for part in message.walk() if part.get_content_type() == "text/css"]
    texts = {_web_address(part) or _location(part): _decoded(part, page.url).text for part in sheets}
    page.style_sheets = {address: text for address, text in texts.items() if address.startswith("http")}
    page.text = _LINK_TO_PART.sub(lambda link: _style_element(link[0], texts.get(link[1], "")), page.text)


def _style_element(link: str, css: str) -> str:
    """Chrome moves each <style> into a part of its own."""
    return f"<style{''.join(_MEDIA.findall(link))}>{css.replace('</', '< /')}</style>"


def _decoded(part: Message, url: str) -> Page:
    content, charset = part.get_payload(decode=True), part.get_content_charset()
    assert isinstance(content, bytes)
    return Page.decode(content, url, f"text/html; charset={charset}" if charset else None)


def _location(part: Message) -> str:
    return "".join(str(part.get("Content-Location", "")).split())


def _web_address(part: Message) -> str | None:
    with suppress(ValueError):
        if (location := _location(part)).startswith("http"):
            return resolve(location, location)
    return None


def _saved_at(message: Message) -> datetime | None:
    with suppress(ValueError):
        moment = parsedate_to_datetime(str(message.get("Date", "")))
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    return None
