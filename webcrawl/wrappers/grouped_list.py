"""Whether a page's main list is the rows under its date headings, and not the days that hold them."""

from webcrawl.dom.markup import HEADINGS, step_of
from webcrawl.dom.outline import Node, outline_of
from webcrawl.dom.visible import text_of
from webcrawl.page import Page, view
from webcrawl.parsing import Element
from webcrawl.text.normalize import byte_size
from webcrawl.wrappers.candidates import Candidate, candidate_of, place_features
from webcrawl.wrappers.date_groups import date_groups, headings_over
from webcrawl.wrappers.locator import Locator
from webcrawl.wrappers.main_list import main_list
from webcrawl.wrappers.regions import Region
from webcrawl.wrappers.signposts import signposts_of

_MAX_KINDS = 4  # of groups on a page
_COVERS = 0.7  # of the text of the list that is found without a look at headings
_MIN_DAYS = 2  # where no list is found so, or one elsewhere


@view
def grouped_list(page: Page) -> tuple[Locator, list[Element]] | None:
    """Where the rows are, and their first elements."""
    locators: list[Locator] = []
    for locator in map(Locator.of_groups_like, sorted(date_groups(page), key=lambda group: -len(group.rows))):
        if locator not in locators and len(locators) < _MAX_KINDS:
            locators.append(locator)
            heads = [head for group in locator.groups(page.tree) or () for head in group]
            heads = [head for head in heads if locator.head in (None, step_of(head))]
            if _is_main(page, locator, heads):
                return locator, heads
    return None


def _is_main(page: Page, locator: Locator, heads: list[Element]) -> bool:
    dates = headings_over(page, heads, locator.heading or "", locator.levels)
    region = _region_of(page, locator, heads)
    if not (dates and region.rows):
        return False
    ours = candidate_of(region, place_features(region.outline, region.containers[0]), is_dated=True)
    found, days = main_list(page), set(dates.values())
    if found and found.region.start < region.end and region.start < found.region.end:
        return _covers(region, found, _whole_headings(page, locator, days))
    is_better = ours.score > found.score if found else ours.is_main_content
    return is_better and ours.is_list and len(days) >= _MIN_DAYS


def _whole_headings(page: Page, locator: Locator, days: set[str]) -> set[str]:
    """The headings of these days, with the words beside their dates."""
    texts = [text_of(node) for node in page.tree.iter(*HEADINGS) if step_of(node) == locator.heading]
    return {next((text for text in texts if day in text), day) for day in days}


def _covers(region: Region, found: Candidate, headings: set[str]) -> bool:
    """A row with a date and a few attachments is a group too, but these are only a part of the list."""
    has_the_rows = len(region.rows) + len(headings) >= _COVERS * len(found.region.rows)
    return has_the_rows and region.size + sum(map(byte_size, headings)) >= _COVERS * found.region.size


def _lone_links(heads: set[Element], nodes: dict[Element, Node]) -> dict[Element, Node]:
    """The outline has a day's only link as the paragraph around it."""
    links = (head for head in heads if head.tag == "a" and text_of(head))
    return {
        link: nodes[around]._replace(element=link) for link in links for around in [link.getparent()] if around in nodes
    }


def _region_of(page: Page, locator: Locator, heads: list[Element]) -> Region:
    outline, every = outline_of(page), set(heads)
    nodes = outline.parents | signposts_of(page).nodes
    nodes |= _lone_links(every - nodes.keys(), nodes)
    rows = [[nodes[one] for one in locator.row_from(head, every) if one in nodes] for head in heads]
    return Region(outline, [row[0]._replace(end=row[-1].end) for row in rows if row], locator.span)
