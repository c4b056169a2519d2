"""Whether a link that only says "More" leads on in this list, and not to a story or to another list."""

from urllib.parse import parse_qsl, urlsplit

from webcrawl.dom.markup import HEADINGS
from webcrawl.dom.visible import text_of
from webcrawl.paging.addresses import is_parameter, is_same_path, step_between
from webcrawl.paging.surroundings import with_ancestors
from webcrawl.parsing import Element

_MIN_ROWS = 3
_POSITIONS = ("page", "offset", "cursor", "bound")


def continues_list(here: str, url: str) -> bool:
    """Whether the address is this list's own with a later position: a page, an offset, a cursor or a bound."""
    (our_path, ours), (their_path, theirs) = _parts(here), _parts(url)
    changed = {name for name, _ in ours ^ theirs}
    positions = set(filter(_is_position, changed & dict(theirs).keys()))
    if not (positions and is_same_path(our_path, their_path)):
        return False
    if all(is_parameter("page", name) for name in positions) and step_between(here, url) != 1:
        return False  # `?p=815` is a post
    return not any(map(_is_filter, changed))


def is_under_rows(control: Element) -> bool:
    """Whether it stands alone just after a list, and not in a row or beside a box's caption."""
    label = text_of(control)
    outermost = [node for node in with_ancestors(control) if text_of(node) == label][-1]
    before = list(outermost.itersiblings(preceding=True))
    if not before or before[0].tag in HEADINGS or outermost.tag in HEADINGS:
        return False
    linked_rows = sum(node.tag == before[0].tag and node.find(".//a") is not None for node in before)
    return max(linked_rows, len(before[0].findall(".//a"))) >= _MIN_ROWS


def _is_position(name: str) -> bool:
    return any(is_parameter(kind, name) for kind in _POSITIONS)


def _is_filter(name: str) -> bool:
    return not (_is_position(name) or is_parameter("size", name) or is_parameter("rank", name))


def _parts(url: str) -> tuple[str, set[tuple[str, str]]]:
    """The address without its parameters, and those. A path that ends as /since/5 does has one there."""
    parts = urlsplit(url)
    steps, parameters = parts.path.rstrip("/").split("/"), set(parse_qsl(parts.query))
    if len(steps) > 2 and _is_position(steps[-2]):
        steps, parameters = steps[:-2], parameters | {(steps[-2], steps[-1])}
    return f"{parts.scheme}://{parts.netloc}{'/'.join(steps)}", parameters
