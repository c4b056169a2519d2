"""Which frames hold a page's content, by named features and one score; and the page with those frames in place."""

import re
from copy import deepcopy
from dataclasses import replace
from html import escape

from lxml import etree

from webcrawl.dom.content import content_of, is_boilerplate, title_of
from webcrawl.items import digest
from webcrawl.page import Page
from webcrawl.parsing import Element, parse_html
from webcrawl.text.normalize import byte_size
from webcrawl.text.scoring import weighted_sum
from webcrawl.urls import is_document, is_within, without_fragment
from webcrawl.words import pattern

__all__ = ["content_frames", "inline_frames", "says_little", "with_frames", "with_inline_frames"]

WEIGHTS = {
    "own_site": 2.0,
    "in_frameset": 2.0,
    "page_says_little": 1.5,
    "large": 1.5,
    "named_content": 1.5,
    "named_other": -5.0,  # an advert, a map, a player, a menu
    "small": -5.0,
    "in_boilerplate": -5.0,
}
_ENOUGH = 3.5
MAX_FRAMES = 3  # of one page

_LITTLE = 400  # bytes of text
_LARGE_WIDTH, _LARGE_HEIGHT, _LARGE_SHARE = 600, 400, 80  # pixels, and per cent
_SMALL = 120  # pixels
_HAS_FRAME = re.compile(r"<i?frame\b", re.IGNORECASE)
_HIDING = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]+")
_INLINE = "about:srcdoc?"  # with a digest, the address of a frame that has its HTML in `srcdoc`
_ADDRESSES = ("href", "src", "data", "action")


def content_frames(page: Page) -> list[str]:
    """Their URLs, the likeliest first. A frame that shows a document is an attachment."""
    if not _HAS_FRAME.search(page.text):
        return []
    scores: dict[str, float] = {}
    for frame in page.tree.iter("iframe", "frame"):
        url = _address_of(page, frame)
        if (
            url
            and not is_document(url)
            and next(frame.iterancestors("template", "noscript"), None) is None
            and not _HIDING.search(frame.get("style", ""))
        ):
            scores[url] = weighted_sum(WEIGHTS, _features(page, frame, url))
    return sorted((url for url in scores if scores[url] >= _ENOUGH), key=lambda url: -scores[url])[:MAX_FRAMES]


def inline_frames(page: Page) -> dict[str, Page]:
    """The frames that need no request, by their addresses. Their links start from where the page's do."""
    base = f'<base href="{escape(page.base)}">'
    return {
        _inline_address(frame): replace(page, text=frame.get("srcdoc", "") + base)
        for frame in page.tree.iter("iframe")
        if frame.get("srcdoc")
    }


def with_inline_frames(page: Page) -> Page:
    """For a saved page, whose other frames cannot be had."""
    urls = [url for url in content_frames(page) if url.startswith(_INLINE)]
    if not urls:
        return page
    inline = inline_frames(page)
    return with_frames(page, {url: with_inline_frames(inline[url]) for url in urls})


def says_little(page: Page) -> bool:
    return byte_size(content_of(page)) < _LITTLE


def with_frames(page: Page, frames: dict[str, Page]) -> Page:
    """One page, in which each of these frames, given by its URL, stands as a reader sees it."""
    root = parse_html(page.text)
    for frame in list(root.iter("iframe", "frame")):
        if inner := frames.get(_address_of(page, frame) or ""):
            frame.clear(keep_tail=True)
            frame.tag = "div"
            frame.append(_content_of_frame(inner))
    for frameset in root.iter("frameset"):
        frameset.tag = "div"
    etree.strip_elements(root, "noframes", with_tail=False)
    if not title_of(page) and (title := next(filter(None, map(title_of, frames.values())), None)):
        etree.SubElement(root, "title").text = title
    text = etree.tostring(root, method="html", encoding="unicode")
    whole = replace(page, text=text)
    whole.problems = [*page.problems, *(problem for inner in frames.values() for problem in inner.problems)]
    return whole


def _inline_address(frame: Element) -> str:
    return _INLINE + digest(frame.get("srcdoc"))


def _address_of(page: Page, frame: Element) -> str | None:
    if frame.tag == "iframe" and frame.get("srcdoc"):
        return _inline_address(frame)
    url = page.link(frame.get("src") or frame.get("data-src") or None)
    return url if url and without_fragment(url) != without_fragment(page.url) else None


def _features(page: Page, frame: Element, url: str) -> dict[str, float]:
    named = " ".join([url.partition("?")[0], *(frame.get(name, "") for name in ("id", "name", "class", "title"))])
    words = _WORD.findall(named.replace(page.url.split("/", 3)[2], "").lower())
    sizes = [_size(frame, "width"), _size(frame, "height")]
    return {
        "own_site": url.startswith(_INLINE) or is_within(url, page.url),
        "in_frameset": frame.tag == "frame",
        "page_says_little": says_little(page),
        "large": any(map(_is_large, sizes, (_LARGE_WIDTH, _LARGE_HEIGHT))),
        "named_content": any(map(pattern("embedded", "content_frame").fullmatch, words)),
        "named_other": any(map(pattern("embedded", "other_frame").fullmatch, words)),
        "small": _is_small(frame, sizes),
        "in_boilerplate": any(map(is_boilerplate, frame.iterancestors())),
    }


def _size(frame: Element, name: str) -> tuple[int, bool] | None:
    """Its width or height, and whether that is in per cent."""
    stated = f"{frame.get('style', '')};{name}:{frame.get(name, '')}"
    match = re.search(rf"(?<![\w-]){name}\s*:\s*(\d{{1,6}})(%|v[wh])?", stated)
    return (int(match[1]), bool(match[2])) if match else None


def _is_large(size: tuple[int, bool] | None, pixels: int) -> bool:
    return size is not None and size[0] >= (_LARGE_SHARE if size[1] else pixels)


def _is_small(frame: Element, sizes: list[tuple[int, bool] | None]) -> bool:
    """A frame that a script fits to its content may start with any height."""
    stated = sizes[:1] if frame.get("onload") else sizes
    return any(size and not size[1] and size[0] < _SMALL for size in stated)


def _content_of_frame(inner: Page) -> Element:
    body = inner.tree.find("body")
    content = deepcopy(inner.tree if body is None else body)
    content.tag, content.tail = "div", None
    content.attrib.clear()
    etree.strip_elements(content, "head", "script", "style", "link", "base", with_tail=False)
    for node in content.iter("a", "img", "iframe", "embed", "object", "form"):
        for name in _ADDRESSES:
            if url := inner.link(node.get(name)):
                node.set(name, url)
    return content
