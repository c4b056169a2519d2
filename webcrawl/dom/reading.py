"""The one reading of a page. It is settled on the tree, once, so that no method decides what a reader sees."""

from collections.abc import Iterator, Mapping, Sequence

from lxml import etree

from webcrawl.dom.aria import settle_tables
from webcrawl.dom.cascade import Cascade
from webcrawl.dom.editing import remove
from webcrawl.dom.folds import Folds
from webcrawl.dom.superscripts import drop_ruby, settle_superscripts
from webcrawl.dom.visible import text_of
from webcrawl.parsing import Element

__all__ = ["settle"]

# What leads to other pages or states facts for programs is of use even where nobody sees it.
_MACHINERY = ("a", "button", "form", "iframe", "input", "link", "meta", "script", "select", "textarea", "time")
_NO_TEXT = frozenset(
    {"head", "option", "script", "select", "style", "template", "textarea", "title", "noscript", "svg"}
)
_MARKED_HIDDEN = etree.XPath("//@hidden/..")


def settle(root: Element, sheets: Sequence[str]) -> Element:
    """Change the tree so that its text is what a reader sees, or can open. `sheets` are in the cascade's order.

    Folded content stays, and is all that has the attribute `hidden`.
    """
    cascade = Cascade(root, sheets)
    hidden = {node: way for node, way in cascade.hidden().items() if node.tag not in _NO_TEXT}
    folds = Folds(root, cascade, hidden)
    is_content = {node: folds.is_content(node) for node in hidden}
    unsized = cascade.with_unsized_text()
    for node in _MARKED_HIDDEN(root):
        del node.attrib["hidden"]
    for node in unsized:
        _drop_own_text(node)
    for node in _outermost_unseen(is_content):
        _withdraw(node)
    for node in hidden:
        if is_content[node] and node.tag not in ("html", "body"):
            node.set("hidden", "")
    settle_tables(root)
    drop_ruby(root)
    settle_superscripts(root)
    return root


def _drop_own_text(node: Element) -> None:
    """White space stays, since it parts the words of the children."""
    if (node.text or "").strip():
        node.text = None
    for child in node:
        if (child.tail or "").strip():
            child.tail = None


def _outermost_unseen(is_content: Mapping[Element, bool]) -> list[Element]:
    unseen = dict.fromkeys(node for node, kept in is_content.items() if not kept)
    return [node for node in unseen if not any(above in unseen for above in node.iterancestors())]


def _withdraw(node: Element) -> None:
    """Remove it. If it holds machinery, that stays without its text in a `template`, which no method reads."""
    _label_controls(node)
    if next(node.iter(*_MACHINERY), None) is None and not node.xpath("descendant-or-self::*[@itemprop][1]"):
        remove(node)
        return
    holder = node.makeelement("template")
    tail, node.tail = node.tail, None
    node.addnext(holder)
    node.tail = tail
    remove(node)  # which joins the text around it, so that the holder parts no word
    holder.append(node)
    for part in node.iter():
        part.tail = None
        if part.tag not in _NO_TEXT:
            part.text = None


def _label_controls(node: Element) -> None:
    """The words that a link, a button or a stated fact loses are kept in an attribute, as an icon's are."""
    for control in _controls_losing_text(node):
        if not control.get("aria-label") and (label := text_of(control)).isprintable():
            control.set("aria-label", label)
    for fact in node.xpath("descendant-or-self::*[@itemprop][not(@content)][not(*)]"):
        if (value := text_of(fact)).isprintable():
            fact.set("content", value)


def _controls_losing_text(node: Element) -> Iterator[Element]:
    yield from node.iter("a", "button")
    around = next(node.iterancestors("a", "button"), None)
    if around is not None and not any(map(str.isalnum, text_of(around, lambda part: part is node))):
        yield around
