"""Taking an element out of a tree without parting the text around it."""

from webcrawl.parsing import Element

__all__ = ["remove", "replace_by_text"]


def remove(node: Element) -> None:
    replace_by_text(node, "")


def replace_by_text(node: Element, text: str) -> None:
    parent, previous, text = node.getparent(), node.getprevious(), text + (node.tail or "")
    if parent is None:
        return
    if text and previous is None:
        parent.text = (parent.text or "") + text
    elif text and previous is not None:
        previous.tail = (previous.tail or "") + text
    parent.remove(node)
