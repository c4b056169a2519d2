"""A document's bytes as a page, with an archive's members as its parts."""

from dataclasses import replace
from html import escape
from urllib.parse import quote

from webcrawl.documents import read_document
from webcrawl.page import Page
from webcrawl.urls import without_fragment


def as_document(page: Page, body: bytes) -> Page:
    """`page` is what the bytes decode to. It is the result too, unless they are a document."""
    document = read_document(body, page.content_type)
    if document is None:
        return page
    members = [part for part in document.parts if part.name]
    text = "".join(f"<p>{escape(part.name)}</p>" if part.name else part.html for part in document.parts)
    own = replace(page, text=text, encoding="utf-8", extension=document.extension)
    address = without_fragment(page.url)
    own.parts = [replace(own, text=part.html, url=f"{address}#{quote(part.name)}") for part in members]
    own.problems = list(document.problems)
    return own
