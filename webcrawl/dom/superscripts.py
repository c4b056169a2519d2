"""What stands above the line: an exponent is raised, and a footnote's mark and a ruby's reading are left out."""

import re
from collections.abc import Iterator
from itertools import islice

from lxml import etree

from webcrawl.dom.editing import remove, replace_by_text
from webcrawl.dom.visible import BLOCKS, UNSHOWN
from webcrawl.parsing import Element
from webcrawl.words import pattern

__all__ = ["drop_ruby", "settle_superscripts"]

_RAISED = str.maketrans("0123456789-−–+n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁻⁺ⁿ")
_EXPONENT = re.compile(r"[-−–+]?[0-9]{1,3}|n")
_SIGN_MARK = re.compile(r"(?:\[[^\]]{1,25}\]|[*†‡§¶]+|[①-⑳]|[(（]\w{1,2}[)）]|\w{1,2}\)|注\s?\d{0,2})+")
_PLAIN_MARK = re.compile(r"(?:[0-9]{1,3}|[a-z])(?:,\s?(?:[0-9]{1,3}|[a-z]))*")
_NOTE_CLASS = re.compile(r"reference|footnote", re.IGNORECASE)
_WHOLE_PRICE = re.compile(r"[$€£¥￥]\s?\d[\d,]*\.?$")
_CENTS = re.compile(r"[0-9]{2}")
_POWER_OF_TEN = re.compile(r"(?:[×x*·]\s?|^)10$")
_CONTEXT = 16  # characters before a superscript that tell what it is
_MAX_STEPS = 16  # pieces of text between a superscript and the text that it follows

_STYLED = etree.XPath("//span[contains(@style, 'super')][contains(@style, 'vertical-align')]")
_NOTE_LINKS = etree.XPath(
    "//a[starts-with(@href, '#')] | //span[@class][contains(@class, 'footnote') or contains(@class, 'reference')]"
)


def drop_ruby(root: Element) -> None:
    if next(root.iter("ruby"), None) is not None:
        etree.strip_elements(root, "rt", "rp", "rtc", with_tail=False)
        etree.strip_tags(root, "ruby", "rb")


def settle_superscripts(root: Element) -> None:
    """Afterwards a superscript that is left is part of the text before it."""
    for link in filter(_is_note_link, _NOTE_LINKS(root)):
        above = link.getparent()
        remove(above if above.tag == "sup" and _text(above) == _text(link) else link)
    _write_raised([*root.iter("sup"), *_STYLED(root)])
    for node in list(root.iter("sub")):
        if not len(node) and _text(node).isalnum() and _before(node)[-1:].isalpha():
            _append(node, _text(node))


def _write_raised(nodes: list[Element]) -> None:
    notes = {_text(node) for node in nodes if not _before(node)}  # a note begins with its mark
    for node in nodes:
        text, before = _text(node), _before(node)
        if before and text:
            is_named = _NOTE_CLASS.search(node.get("class", "")) and len(text) <= _CONTEXT
            written = "" if is_named else _written(text, before, is_noted=text in notes)
            if written is not None:
                _append(node, written)


def _written(text: str, before: str, *, is_noted: bool) -> str | None:
    """A superscript as plain text: empty for a footnote's mark, and None for what is to stay as it is."""
    if _SIGN_MARK.fullmatch(text):
        return ""
    if _CENTS.fullmatch(text) and _WHOLE_PRICE.search(before):
        return text if before.endswith(".") else f".{text}"
    if _is_mark(text, before, is_noted=is_noted):
        return ""
    if _EXPONENT.fullmatch(text):
        return text.translate(_RAISED)
    return text if pattern("content", "ordinals").fullmatch(text) else None


def _is_mark(text: str, before: str, *, is_noted: bool) -> bool:
    takes_power = _POWER_OF_TEN.search(before) or pattern("content", "lengths", "(?<![a-z]){}$").search(before.lower())
    if not _PLAIN_MARK.fullmatch(text) or (takes_power and _EXPONENT.fullmatch(text)):
        return False
    is_letter = text.isalpha() and text != "n" and not pattern("content", "ordinals").fullmatch(text)
    return is_noted or "," in text or (is_letter and before[-1].isdigit())


def _is_note_link(node: Element) -> bool:
    """A link within the page, after some text, that is raised or looks like a mark."""
    text, parent = _text(node), node.getparent()
    is_raised = node.find(".//sup") is not None or (parent is not None and parent.tag == "sup")
    is_named = bool(_NOTE_CLASS.search(node.get("class", "")))
    is_mark = _SIGN_MARK.fullmatch(text) if not (is_raised or is_named) else _is_any_mark(text)
    return bool(is_mark) and (is_raised or is_named or text[0] in "[*†‡§") and bool(_before(node))


def _is_any_mark(text: str) -> bool:
    return bool(_SIGN_MARK.fullmatch(text) or _PLAIN_MARK.fullmatch(text))


def _text(node: Element) -> str:
    return ("".join(map(str, node.itertext())) if len(node) else node.text or "").strip()


def _before(node: Element) -> str:
    """The end of the text before it on its line."""
    text = ""
    for piece in islice(_pieces_before(node), _MAX_STEPS):
        text = (piece or "") + text
        if len(text.strip()) >= _CONTEXT:
            break
    return text.strip()[-_CONTEXT:]


def _pieces_before(node: Element) -> Iterator[str | None]:
    for parent in node.iterancestors():
        for previous in node.itersiblings(preceding=True):
            yield previous.tail
            if previous.tag in BLOCKS:
                return
            yield None if previous.tag in UNSHOWN else _text(previous)
        yield parent.text
        if parent.tag in BLOCKS or parent.tag == "body":
            return
        node = parent


def _append(node: Element, text: str) -> None:
    """Put the text in the node's place: into the element before it, if it follows that directly."""
    while (parent := node.getparent()) is not None and _only_wraps(parent, node):
        node = parent
    previous = node.getprevious()
    if text and previous is not None and previous.text and not (previous.tail or len(previous)):
        previous.text += text
        text = ""
    replace_by_text(node, text)


def _only_wraps(parent: Element, node: Element) -> bool:
    return parent.tag in ("span", "font", "b", "i", "small") and len(parent) == 1 and not (parent.text or node.tail)
