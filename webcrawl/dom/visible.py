"""The text that an element shows to a reader."""

import re
from collections.abc import Callable

from webcrawl.parsing import Element
from webcrawl.text.normalize import squeeze

__all__ = ["BLOCKS", "UNSHOWN", "is_hidden", "text_of"]

BLOCKS = frozenset(
    "address article aside blockquote br caption center dd details div dl dt fieldset figcaption figure footer form "
    "h1 h2 h3 h4 h5 h6 header hr legend li main nav ol option p pre section summary table tbody td tfoot th thead "
    "tr ul".split()
)
UNSHOWN = frozenset({"head", "iframe", "noscript", "script", "style", "svg", "template", "title"})

_MAX_DEPTH = 400  # below it, Python would run out of stack, so text is read with less care for its order
_RAISED = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)


def is_hidden(element: Element) -> bool:
    """Whether the element's own attributes hide it. Style sheets are not read."""
    style = element.get("style")
    return bool(style and _HIDING_STYLE.search(style)) or element.get("hidden") is not None


def text_of(element: Element, leave_out: Callable[[Element], bool] | None = None) -> str:
    """The element's text on one line, with a space for each break or block, and without hidden descendants."""
    if not len(element):
        return squeeze(element.text or "")
    parts = [element.text or ""]
    _gather(element, parts, leave_out, _MAX_DEPTH)
    return squeeze("".join(parts))


def _gather(parent: Element, parts: list[str], leave_out: Callable[[Element], bool] | None, room: int) -> None:
    for node in parent if room else parent.iterdescendants():
        tag, keys = node.tag, node.keys()
        gap = " " if tag in BLOCKS else ""
        if (
            tag in UNSHOWN
            or (("style" in keys or "hidden" in keys) and is_hidden(node))
            or (leave_out and leave_out(node))
        ):
            parts.append(node.tail or "")
            continue
        text = node.text or ""
        if tag == "sup" and "".join(parts[-4:])[-1:].isdigit():
            text = text.translate(_RAISED)
        parts += (gap, text)
        if room and len(node):
            _gather(node, parts, leave_out, room - 1)
        parts += (gap, node.tail or "")
