"""The files that a page links to, embeds, or gives at a click: each control's named features, and one score."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from lxml import etree

from webcrawl.dom.content import is_boilerplate
from webcrawl.dom.markup import href_of, is_named, step_of
from webcrawl.dom.visible import text_of
from webcrawl.page import Page, view
from webcrawl.parsing import Element
from webcrawl.text.normalize import fold
from webcrawl.text.scoring import weighted_sum
from webcrawl.urls import is_document, link_shape, without_query
from webcrawl.words import pattern

__all__ = ["Attachment", "attachments_in", "attachments_of"]

WEIGHTS = {
    "declared": 20.0,  # by a file's ending in its address, text or title, or by its `download` or `type`
    # Its words, and those around it
    "states_format": 3.0,  # "(PDF, 120 KB)"
    "under_attachments": 3.0,
    "under_documents": 2.0,  # a heading that a menu may have too
    "says_download": 2.0,
    "file_icon": 2.0,
    "beside_file": 1.0,  # it says "Download", after a file's name
    "announced": 1.0,  # its address is a download's, and it has a query or its words speak of a file
    "says_elsewhere": -6.0,  # "Download centre", "Next"
    # Its address, or else its handler
    "download_address": 1.0,
    "numbered": 1.0,
    "web_page": -4.0,  # by its ending, or as one of this page's siblings
    "in_menu": -3.0,
}
ATTACHMENT = 3.0

_EMBEDDING = {"iframe": "src", "embed": "src", "object": "data"}
_CONTROLS = frozenset({"a", "button", *_EMBEDDING})
_BUTTONS = ("button", "submit")
_BEFORE = 12  # characters before a link, which may say that it is an attachment
_MAX_NAME = 200  # characters; an element that says more is no file's link
_MAX_HEADING = 30  # characters
_LEVELS = 2  # of elements around a button, in which its file is named
_REMARK = re.compile(r"\s*[(\[（【][^()\[\]（）【】]*[)\]）】]$")
_NUMBER = re.compile(r"\d")
# A heading is all of a text or its last sentence, with its number before it, and a colon or a count after it.
_HEADING = (
    r"(?:^|[。.;；]\s*(?=.*[:：]))[\W\d]{0,4}(?:[一二三四五六七八九十]+、)?{}(?:\s*[:：][\W\d]*|(?:[^\w.。,，]|\d)*)$"
)
_WEB_PAGE = re.compile(r"\.[sx]?html?$|^\w+://[^/]+/?$", re.IGNORECASE)
_FILE_TYPE = re.compile(r"application/(?!.*(?:html|json|script|[/+]xml$))|text/(?:csv|rtf)", re.IGNORECASE)


class Attachment(NamedTuple):
    url: str | None  # None if only a script or a form can tell
    name: str  # what its link says
    is_own: bool  # it is not in the site's menus or footer
    control: Element


def attachments_of(page: Page) -> list[str]:
    """The addresses that are written in the page."""
    return [attachment.url for attachment in attachments_in(page) if attachment.url]


@view
def attachments_in(page: Page) -> list[Attachment]:
    found: dict[object, Attachment] = {}
    for node in filter(_is_control, page.tree.iter("*")):
        one = _embedded(page, node) if node.tag in _EMBEDDING else _clicked(page, node)
        if one is None or (one.url or "").startswith(f"{page.url}#"):
            continue
        key = one.url or node
        if not (key in found and found[key].is_own):
            found[key] = one
    return list(found.values())


def _is_control(node: Element) -> bool:
    tag = node.tag
    return tag in _CONTROLS or bool(node.get("onclick")) or (tag == "input" and node.get("type") in _BUTTONS)


def _is_own(node: Element) -> bool:
    return not any(map(is_boilerplate, node.iterancestors()))


def _clicked(page: Page, node: Element) -> Attachment | None:
    href, said = href_of(node), _words_of(node)
    is_live = (href or _may_run_script(node)) and (node.tag == "a" or len(said) <= _MAX_NAME)
    if not (is_live and _gives_file(page, node, href, said)):
        return None
    url = page.link(href)
    return Attachment(url, _name_of(node, said), _is_own(node), node) if url or not href else None


def _gives_file(page: Page, node: Element, href: str | None, said: str) -> bool:
    address = href or f"{node.get('href', '')}{node.get('onclick', '')}"
    features = _signs(page, node, address, said)
    if not any(features.values()):  # as for nearly all links
        return False
    features |= _doubts(page, node, page.link(href), features) | {
        "beside_file": features["says_download"] and bool(_file_beside(node)),
        "numbered": bool(_NUMBER.search(address)) and not pattern("scripts", "idle").fullmatch(_code_in(address)),
        "announced": features["download_address"] and _is_announced(node, address, said),
        "says_elsewhere": bool(pattern("embedded", "download_pages").search(fold(said))),
    }
    return weighted_sum(WEIGHTS, features) >= ATTACHMENT


def _name_of(node: Element, said: str) -> str:
    is_button = pattern("embedded", "download_link").search(said.lower()) and not is_document(said)
    return (is_button and _file_beside(node)) or text_of(node) or said


def _words_of(node: Element) -> str:
    text = "".join(map(str, node.itertext())) if len(node) else node.text or ""
    return text.strip() or node.get("value") or node.get("title") or ""


def _code_in(address: str) -> str:
    return address.lstrip("#").removeprefix("javascript:")


def _may_run_script(node: Element) -> bool:
    """It has no address. A link to a place in its own page runs none."""
    href = node.get("href", "")
    is_anchor = href.startswith("#") and bool(href.strip("#"))
    return bool(node.get("onclick")) or not is_anchor


def _signs(page: Page, node: Element, address: str, said: str) -> dict[str, float]:
    """What speaks for a file by itself."""
    words, heading = said.lower(), _headings(page).get(node)
    names = (address, _REMARK.sub("", said), (node.text or "").strip(), node.get("title") or "")
    is_marked = node.get("download") is not None or bool(_FILE_TYPE.match(node.get("type", "")))
    return {
        "declared": is_marked or any(map(is_document, names)),
        "states_format": _states_format(words, node.tail or ""),
        "under_attachments": heading == "attachments_heading",
        "under_documents": heading == "documents_heading",
        "says_download": bool(pattern("embedded", "download_link").search(words)),
        "file_icon": _has_file_icon(node),
        "download_address": _is_download_address(address),
    }


def _is_download_address(address: str) -> bool:
    """Without a number, it is that of a page of downloads."""
    return bool(pattern("embedded", "download_address").search(address.lower()) and _NUMBER.search(address))


def _doubts(page: Page, node: Element, url: str | None, signs: dict[str, float]) -> dict[str, float]:
    if signs["download_address"]:
        return {}
    is_page = url is not None and (bool(_WEB_PAGE.search(without_query(url))) or _is_sibling(url, page))
    return {"web_page": is_page, "in_menu": not _is_own(node)}


def _is_sibling(url: str, page: Page) -> bool:
    return link_shape(url) == link_shape(page.url)


def _states_format(words: str, after: str) -> bool:
    stated = pattern("embedded", "file_format")
    return bool(stated.search(words) or stated.match(after.strip().lower()))


def _has_file_icon(link: Element) -> bool:
    previous = link.getprevious()
    if (
        previous is not None
        and previous.tag in ("img", "i")
        and not (previous.tail or "").strip()
        and _is_icon(previous)
    ):
        return True
    return any(map(_is_icon, link.iter("*"))) if len(link) else _is_icon(link)


def _is_icon(node: Element) -> bool:
    if node.get("class") and is_named(node, "embedded", "file_icon"):
        return True
    picture = node.tag == "img" and node.get("src", "").rpartition("/")[2].lower()
    return bool(picture and pattern("embedded", "file_icon", r"(?<![a-z0-9]){}(?![a-z])").search(picture))


def _is_announced(link: Element, address: str, said: str) -> bool:
    previous, parent = link.getprevious(), link.getparent()
    before = (previous.tail if previous is not None else parent is not None and parent.text) or ""
    words = f"{fold(before)[-_BEFORE:]} {fold(said)}"
    return "?" in address or bool(pattern("embedded", "download_words").search(words))


def _file_beside(button: Element) -> str | None:
    """The name of the one file in its line or its table's row."""
    for around in list(button.iterancestors())[:_LEVELS]:
        texts = (_REMARK.sub("", str(text).strip()) for text in around.itertext())
        if names := {text for text in texts if len(text) <= _MAX_NAME and is_document(text)}:
            return names.pop() if len(names) == 1 else None
    return None


@view
def _headings(page: Page) -> dict[Element, str]:
    """The kind of heading that each link stands under. Its list ends at other words, or at a link set otherwise."""
    found: dict[Element, str] = {}
    heading, first = None, None
    for piece in _texts_and_links(page.tree):
        if isinstance(piece, str):
            if not (heading and pattern("embedded", "file_remark", r"(?:[\W\d]|{})*+").fullmatch(piece.lower())):
                heading, first = _kind_of_heading(piece), None
        elif heading:
            place = [step_of(node) for node in piece.iterancestors()]
            first = first or place
            if place == first:
                found[piece] = heading
            else:
                heading = None
    return found


def _texts_and_links(root: Element) -> Iterator[str | Element]:
    """In the page's order, without the texts inside links."""
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, node in walk:
        if event == "start" and node.tag in ("a", "button", "script", "style"):
            walk.skip_subtree()
            if node.tag == "a":
                yield node
        elif text := ((node.text if event == "start" else node.tail) or "").strip():
            yield text


def _kind_of_heading(text: str) -> str | None:
    end = text[-_MAX_HEADING:].lower()
    if len(text) > _MAX_HEADING and ":" not in end and "：" not in end:
        return None
    for kind in ("attachments_heading", "documents_heading"):
        if pattern("embedded", kind).search(end) and pattern("embedded", kind, _HEADING).search(end):
            return kind
    return None


def _embedded(page: Page, node: Element) -> Attachment | None:
    url = page.link(node.get(_EMBEDDING[str(node.tag)]))
    is_file = url and (is_document(url) or node.get("type", "").lower() == "application/pdf")
    shown = _shown_by(url) if url and is_file else None
    return Attachment(shown, text_of(node), _is_own(node), node) if shown else None


def _shown_by(url: str) -> str | None:
    """A viewer takes its document's address as a parameter."""
    viewed = [value for _, value in parse_qsl(urlsplit(url).query) if "/" in value and is_document(value)]
    is_viewer = viewed and "viewer" in url.lower().partition("?")[0] and not is_document(without_query(url))
    return Page("", url).link(viewed[0]) if is_viewer else url
