"""Whether a page is one story, as against a section, a tag's list or a page about the site."""

from itertools import pairwise
from math import log2

from webcrawl.dom.lines import lines_in
from webcrawl.dom.metadata import described, meta_of
from webcrawl.news.body import own_body
from webcrawl.news.headline import headline_of
from webcrawl.news.links import is_front, is_idle
from webcrawl.news.published import published_of
from webcrawl.page import Page
from webcrawl.words import pattern

WEIGHTS = {
    "prose": 1.0,  # for each doubling of the body past 200 bytes, up to three
    "one_kind": 1.0,  # its paragraphs are alike, and most of the page's prose
    "declared": 1.0,
    "headline": 0.7,
    "dated": 1.3,
    "teasers": -5.0,  # linked headlines stand between the paragraphs
    "section": -2.0,
    "front": -4.0,
}
ENOUGH = 3.0


def story_score(page: Page) -> float:
    body = own_body(page)
    if body.container is None:
        return 0.0
    lines = [
        line for line in lines_in(body.container, lambda node: False) if len(line.text.encode("utf-8", "replace")) > 20
    ]
    linked = [line.linked > 0.6 * len(line.text) for line in lines]
    # A block of related links is one run; a section has a linked headline before each summary.
    runs = sum(this and not following for this, following in pairwise(linked))
    declared = meta_of(page).get("og:type") == "article" or bool(described(page, "Article", "BlogPosting"))
    features = {
        "prose": min(3.0, log2(max(len(body.text.encode("utf-8", "replace")), 100) / 200)),
        "one_kind": body.share,
        "declared": declared,
        "headline": headline_of(page).element is not None,
        "dated": published_of(page, body.container) is not None,
        "teasers": min(1.0, 2.5 * runs / (linked.count(False) or 1)) * (0.4 if declared else 1) if runs > 1 else 0.0,
        "section": bool(pattern("news", "section_address").search(f"/{page.url.split('/', 3)[-1].lower()}")),
        "front": is_front(page.url) and "?" not in page.url and page.url.startswith("http"),
    }
    return sum(WEIGHTS[name] * value for name, value in features.items())


def is_story(page: Page) -> bool:
    """Of a page that a headline's link led to, so that a brief story will do."""
    about = is_idle(page.url) and published_of(page, own_body(page).container) is None
    return not about and story_score(page) >= ENOUGH - 1.8
