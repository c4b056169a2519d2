"""The text that an element shows to a reader. What is hidden has left the tree by then: see `reading`."""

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

# What parts an element's text from its neighbours'; None if it is not read.
_GAPS: dict[object, str | None] = {**dict.fromkeys(BLOCKS, " "), **dict.fromkeys(UNSHOWN)}
_MAX_DEPTH = 400  # below it, Python would run out of stack, so text is read with less care for its order


def is_hidden(element: Element) -> bool:
    """Whether it is folded content, such as a closed tab: hidden until a reader or a script opens it."""
    return element.get("hidden") is not None


def text_of(element: Element, leave_out: Callable[[Element], bool] | None = None) -> str:
    """The element's text on one line, with a space for each break or block."""
    if not len(element):
        return squeeze(element.text or "")
    parts = [element.text or ""]
    _gather(element, parts, leave_out, _MAX_DEPTH)
    return squeeze("".join(parts))


def _gather(parent: Element, parts: list[str], leave_out: Callable[[Element], bool] | None, room: int) -> None:
    for node in parent if room else parent.iterdescendants():
        if (gap := _GAPS.get(node.tag, "")) is not None and not (leave_out and leave_out(node)):
            parts += (gap, node.text or "")
            if room and len(node):
                _gather(node, parts, leave_out, room - 1)
            parts.append(gap)
        parts.append(node.tail or "")
