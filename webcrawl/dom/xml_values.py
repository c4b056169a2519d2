"""An XML reply as the objects and arrays that JSON would have: elements and attributes by their local names."""

import re
from collections import defaultdict
from collections.abc import Iterator
from html import escape, unescape
from typing import Any
from urllib.parse import urljoin

from lxml import etree
from lxml.html.defs import tags as html_tags

from webcrawl.parsing import Element

_ROOT = re.compile(r"\s*+(?:<\?[^>]*+>\s*+|<!--.*?-->\s*+|<!DOCTYPE[^>]*+>\s*+){0,5}+<([\w:.-]+)", re.DOTALL | re.I)
_AMPERSAND = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!#\w+;)(?:\w+;)?", re.DOTALL)
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")
_READ_ELSEWHERE = ("html", "svg", "datastore", "urlset", "sitemapindex")
_MARKUP = ("{*}a", "{*}li", "{*}td", "{*}div", "{*}p")
_RECORDS = ("item", "entry", "record", "row")  # an array, even where there is only one


def parse_xml(text: str, content_type: str) -> dict[str, Any] | None:
    """What the root holds. None for HTML, and for XML that is cut off or broken in more than its entities."""
    start = _ROOT.match(text)
    if not start or start[1].lower() in _READ_ELSEWHERE:
        return None
    doubts = (start[1].lower() in html_tags, "<?xml" not in start[0] and "xml" not in content_type)
    root = None if all(doubts) else _parsed(text[start.start(1) - 1 :])
    if root is None or (any(doubts) and _has_markup(root)):
        return None
    return None if _is_text(root) and _text(root) else _members(root)


def _has_markup(root: Element) -> bool:
    return next(root.iter(*_MARKUP), None) is not None


def _parsed(text: str) -> Element | None:
    """Without the document type, so that no entity of its own is ever expanded."""
    mended = _AMPERSAND.sub(lambda found: found[0] if found[0][0] == "<" else escape(unescape(found[0])), text)
    parser = etree.XMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    try:
        return etree.fromstring(_CONTROL.sub("", mended).encode("utf-8", "replace"), parser)
    except etree.XMLSyntaxError:
        return None


def _members(element: Element) -> dict[str, Any]:
    groups: defaultdict[str, list[Element]] = defaultdict(list)
    plain = {_local(child.tag) for child in element if not child.prefix}
    for child in element:
        groups[_name(child, plain)].append(child)
    members = {f"@{name}" if name in groups else name: value for name, value in _attributes(element).items()}
    for name, group in groups.items():
        members.update(_entries(name, group))
    return members


def _name(element: Element, plain: set[str]) -> str:
    """Atom names a link by its relation, and Solr a field by an attribute. A prefix only tells namesakes apart."""
    name = _local(element.tag)
    if _is_link(element):
        return element.get("rel", "alternate").replace("alternate", "link")
    if _is_named_field(element):
        return element.get("name", name)
    return f"{element.prefix}:{name}" if element.prefix and name in plain else name


def _entries(name: str, group: list[Element]) -> Iterator[tuple[str, Any]]:
    first = group[0]
    if _is_link(first):
        yield name, _address(first)
    elif len(group) > 1 or (name.lower() in _RECORDS and not _is_text(first)):
        yield name, [_value(element) for element in group]
    elif _is_text(first):
        yield name, _text(first)
        yield from ((f"{name}.{key}", value) for key, value in _attributes(first).items())
    else:
        yield name, _members(first)


def _value(element: Element) -> Any:
    if not _is_text(element):
        return _members(element)
    attributes = _attributes(element)
    return attributes | {"text": _text(element)} if attributes else _text(element)


def _address(link: Element) -> str:
    href = link.get("href", "")
    try:
        return urljoin(link.base or "", href)
    except ValueError:
        return href


def _is_link(element: Element) -> bool:
    return _local(element.tag) == "link" and "href" in element.attrib


def _is_named_field(element: Element) -> bool:
    return list(element.attrib) == ["name"] and not len(element) and bool(_text(element))


def _is_text(element: Element) -> bool:
    if len(element):
        return element.get("type") == "xhtml" or bool((element.text or "").strip())
    return bool(_text(element)) or not _attributes(element)


def _attributes(element: Element) -> dict[str, Any]:
    named = {} if _is_named_field(element) else {_local(name): value for name, value in element.attrib.items()}
    return {name: value for name, value in named.items() if name not in ("nil", "base", "schemaLocation")}


def _text(element: Element) -> str | None:
    return "".join(map(str, element.itertext())).strip() or None


def _local(name: object) -> str:
    return str(name).rpartition("}")[2]
