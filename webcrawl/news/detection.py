"""Whether a page is one story, as against a section, a tag's list or a page about the site."""

from itertools import pairwise
from math import log2

from webcrawl.dom.lines import lines_in
from webcrawl.dom.metadata import described, meta_of
from webcrawl.news.body import own_body
from webcrawl.news.headline import headline_of
from webcrawl.news.links import is_front, is_section, is_utility
from webcrawl.news.published import published_of
from webcrawl.page import Page
from webcrawl.parsing import Element
from webcrawl.text.normalize import byte_size
from webcrawl.text.scoring import weighted_sum

WEIGHTS = {
    "prose": 1.0,  # for each doubling of the body past 200 bytes, up to three
    "uniform": 1.0,  # its paragraphs are alike, and most of the page's prose
    "declared": 1.0,
    "headline": 0.7,
    "dated": 1.3,
    "teasers": -5.0,  # linked headlines stand between the paragraphs
    "section": -2.0,
    "front": -4.0,
}
ENOUGH = 3.0
ENOUGH_IF_LINKED = ENOUGH - 1.8  # a headline's link led to the page, so a brief story will do

_BRIEF = 200  # bytes of a body that counts neither for nor against
_DOUBLINGS = (-1.0, 3.0)  # the least and the most that count
_MIN_LINE = 20  # bytes
_LINKED_SHARE = 0.6  # of a line that is a linked headline
_TEASERS_PER_PARAGRAPH = 0.4  # at which a page is surely a list
_DECLARED_DISCOUNT = 0.4  # what is left of `teasers` on a page that says it is an article


def story_score(page: Page) -> float:
    body = own_body(page)
    if body.container is None:
        return 0.0
    declared = meta_of(page).get("og:type") == "article" or bool(described(page, "Article", "BlogPosting"))
    features = {
        "prose": _doublings(byte_size(body.text)),
        "uniform": body.share,
        "declared": declared,
        "headline": headline_of(page).element is not None,
        "dated": published_of(page, body.container) is not None,
        "teasers": _teasers(body.container) * (_DECLARED_DISCOUNT if declared else 1),
        "section": is_section(page.url),
        "front": is_front(page.url) and "?" not in page.url and page.url.startswith("http"),
    }
    return weighted_sum(WEIGHTS, features)


def _doublings(size: int) -> float:
    least, most = _DOUBLINGS
    return min(most, max(least, log2(max(size, 1) / _BRIEF)))


def _teasers(container: Element) -> float:
    """From 0 to 1. A block of related links is one run; a section has a linked headline before each summary."""
    lines = (line for line in lines_in(container, lambda node: False) if byte_size(line.text) > _MIN_LINE)
    linked = [line.linked > _LINKED_SHARE * len(line.text) for line in lines]
    runs = sum(this and not following for this, following in pairwise(linked))
    return min(1.0, runs / _TEASERS_PER_PARAGRAPH / linked.count(False)) if runs > 1 else 0.0


def is_story(page: Page) -> bool:
    """Of a page that a headline's link led to."""
    about = is_utility(page.url) and published_of(page, own_body(page).container) is None
    return not about and story_score(page) >= ENOUGH_IF_LINKED
