"""Whether a body was cut off although HTTP reported no error: named features and one score."""

import re
from http import HTTPStatus

from scrapy.http import Response

from webcrawl.downloading.failures import CUT_OFF, Cause, FetchError
from webcrawl.jsonlists import json_of
from webcrawl.page import Kind, Page
from webcrawl.text.scoring import weighted_sum
from webcrawl.tracking.site import Site
from webcrawl.urls import host_of

WEIGHTS = {
    "in_tag": 3.0,  # it stops inside a tag
    "in_text": 1.5,  # or inside a text
    "left_open": 1.5,  # an element whose end tag may not be omitted has none
    "open_feed": 5.0,  # XML may omit no end tag
    "site_closes": 2.0,  # the site's other pages of this kind end in </html>
    "one_template": 1.0,  # and one template makes all of that kind
    "framed": -1.0,  # a last chunk or a length said where it ends, though a proxy may have cut it before
    "has_length": -1.0,
}
CUT = 3.0

_ONE_TEMPLATE = (Kind.LIST, Kind.BOARD, Kind.THREAD)
_ROOTS = ("html", "body")
_CONTAINERS = ("div", "table", "ul", "ol", "main", "article", "section", "script")
_FEEDS = ("rss", "feed", "urlset", "sitemapindex")
_IN_TAG = re.compile(r"<(?:/|/?[a-z][^<>]*)?\Z")
_JSON_START = re.compile(r'\s*(?:[\w$.]+\(\s*)?(?:\{\s*"|\[\s*[\[{"])')
_JSON_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)


def check_whole(page: Page, response: Response, site: Site, kind: Kind) -> None:
    """Raise FetchError for a cut page. A whole one teaches how the site's pages end."""
    if page.rendered or response.status == HTTPStatus.NOT_MODIFIED:
        return
    if _JSON_START.match(page.text):
        is_cut = json_of(page) is None and _has_open_brackets(page.text)
    else:
        is_cut = _is_cut_markup(page, response, site, kind)
    if is_cut:
        raise FetchError(Cause.TRANSIENT, CUT_OFF)


def _has_open_brackets(text: str) -> bool:
    bare = _JSON_STRING.sub("", text)
    return bare.count("{") + bare.count("[") > bare.count("}") + bare.count("]")


def _is_cut_markup(page: Page, response: Response, site: Site, kind: Kind) -> bool:
    text = page.text.strip().lower()
    if not text.startswith("<"):
        return False
    is_own, closing = host_of(page.url) == site.host, site.memory.closing_kinds
    if _is_closed(text):
        if is_own and kind not in closing:
            closing.append(kind)
        return False
    site_closes = bool(_roots_in(text)) and is_own and kind in closing
    features = _ending(text) | {
        "site_closes": site_closes,
        "one_template": site_closes and kind in _ONE_TEMPLATE,
        "framed": "partial" not in response.flags,
        "has_length": "Content-Length" in response.headers,
    }
    return weighted_sum(WEIGHTS, features) >= CUT


def _roots_in(text: str) -> list[str]:
    """A fragment has none."""
    return [tag for tag in _ROOTS if re.search(rf"<{tag}[\s>]", text)]


def _is_closed(text: str) -> bool:
    """Scripts may follow the end, and a document that was pasted into the page has an end of its own."""
    return text.endswith("</html>") or not all(_is_open(text, tag) for tag in _roots_in(text))


def _ending(text: str) -> dict[str, bool]:
    in_tag = bool(_IN_TAG.match(text, text.rfind("<")))
    return {
        "in_tag": in_tag,
        "in_text": not in_tag and not text.endswith(">"),
        "left_open": any(_is_open(text, tag) for tag in _CONTAINERS),
        "open_feed": any(_is_open(text, tag) for tag in _FEEDS),
    }


def _is_open(text: str, tag: str) -> bool:
    return len(re.findall(rf"<{tag}[\s>]", text)) > len(re.findall(rf"</{tag}[\s>]", text))
