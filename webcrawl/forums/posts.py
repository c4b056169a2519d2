"""The posts of a thread's page."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from html import unescape
from itertools import islice

from webcrawl.dom.json_values import Json
from webcrawl.dom.metadata import described, name_in
from webcrawl.dom.visible import BLOCKS, text_of
from webcrawl.forums.bodies import Record, text_in
from webcrawl.forums.bylines import When, authors_of, dates_of
from webcrawl.forums.ontology import Value, extras_in
from webcrawl.forums.records import find_records
from webcrawl.page import Page, view
from webcrawl.parsing import Element
from webcrawl.text.dates import read_date
from webcrawl.wrappers.cells import Cell

STATED_MARGIN = 1.5  # JSON-LD wins if it has this many times the posts that are shown
MIN_BUTTON_SHARE = 0.6  # of posts that have the same block
MIN_BUTTON_POSTS = 3

_EDGE = 6  # blocks at each end of a body
# In characters.
_MIN_NOSCRIPT = 300
_MAX_BYLINE = 80
_MIN_SIGNATURE = 15
_NOSCRIPT = re.compile(r"(</?)noscript\b", re.IGNORECASE)
_OWN_NUMBER = re.compile(r"\d{4,}")


@dataclass(frozen=True)
class Post:
    """`number` is the forum's own for the post, if its markup has one. `relative` says that `date` was counted back."""

    text: str
    author: str | None = None
    author_url: str | None = None
    date: str | None = None
    date_text: str | None = None
    relative: bool = False
    number: str | None = None
    extra: dict[str, Value] = field(default_factory=dict)


@view
def find_posts(page: Page) -> list[Post]:
    """The posts in page order, each once. One of only pictures has an empty text."""
    posts = _shown(page)
    if any(
        len(text_of(node)) > _MIN_NOSCRIPT or node.find(".//time") is not None for node in page.tree.iter("noscript")
    ):
        without_scripts = _shown(replace(page, text=_NOSCRIPT.sub(r"\1div", page.text)))
        posts = max(without_scripts, posts, key=len)
    stated = _stated(page)
    posts = stated if len(stated) > STATED_MARGIN * len(posts) else posts
    return list({(post.author, post.date, post.text, post.number): post for post in posts}.values())


def _shown(page: Page) -> list[Post]:
    records = find_records(page)
    if not records:
        return []
    authors, dates = authors_of(records), dates_of(page, records)
    left_out = _repeated_blocks(records, authors) | {record.nodes[0] for record in records}
    has_bylines = any(authors) or any(dates)
    posts = []
    for record, author, when, number in zip(records, authors, dates, _unique_numbers(records), strict=True):
        assert record.body is not None
        if author or when or not has_bylines:
            text = text_in(record.body, left_out, _byline(author, when))
            post = Post(text, number=number, extra=extras_in(page, record.cells, {}))
            posts.append(_with_byline(page, post, author, when))
    return posts


def _with_byline(page: Page, post: Post, author: Cell | None, when: When | None) -> Post:
    if author:
        post = replace(post, author=author.text, author_url=page.link(author.href))
    return replace(post, date=when.iso, date_text=when.text, relative=when.relative) if when else post


def _unique_numbers(records: list[Record]) -> list[str | None]:
    numbers = [_number(record) for record in records]
    counts = Counter(numbers)
    return [number if counts[number] == 1 else None for number in numbers]


def _byline(author: Cell | None, when: When | None) -> set[Element]:
    """Their elements, which some forums put inside the body; but not one that holds the post's text as well."""
    elements = (found.element for found in (author, when) if found)
    return {element for element in elements if len(text_of(element)) < _MAX_BYLINE}


def _repeated_blocks(records: list[Record], authors: list[Cell | None]) -> set[Element]:
    """Buttons, which most posts have, and signatures, which end several of one author's."""
    blocks: defaultdict[str, list[Element]] = defaultdict(list)
    endings: defaultdict[tuple[str, str], list[Element]] = defaultdict(list)
    for record, author in zip(records, authors, strict=True):
        assert record.body is not None
        for node, text, is_last in _edge_blocks(record.body):
            blocks[text].append(node)
            if author and is_last and len(text) > _MIN_SIGNATURE:
                endings[text, author.text].append(node)
    return _repeated(blocks.values(), max(MIN_BUTTON_POSTS, MIN_BUTTON_SHARE * len(records))) | _repeated(
        endings.values(), 2
    )


def _repeated(groups: Iterable[list[Element]], times: float) -> set[Element]:
    return {node for group in groups if len(group) >= times for node in group}


def _edge_blocks(body: Element) -> Iterator[tuple[Element, str, bool]]:
    """The first and last blocks that are not the whole body: each with its text, and whether it ends the body."""
    blocks = [node for node in body if node.tag in BLOCKS or node.tag == "a"]
    size = len(text_of(body)) if blocks else 0
    for node in dict.fromkeys(blocks[:_EDGE] + blocks[-_EDGE:]):
        if 0 < len(text := text_of(node)) < size:
            yield node, text, node is blocks[-1] and not (node.tail or "").strip()


def _number(record: Record) -> str | None:
    names = (
        node.get("id") or node.get("name") or node.get("data-post-id") or ""
        for node in islice(record.nodes[0].iter(), 30)
    )
    return next(
        (match[0] for name in names if "user" not in name.lower() and (match := _OWN_NUMBER.search(name))), None
    )


def _stated(page: Page) -> list[Post]:
    """The posts that the page's JSON-LD describes."""
    things = described(page, "DiscussionForumPosting", "Question", "Comment", "Answer", "SocialMediaPosting")
    posts = (_described_post(page, thing) for thing in things)
    return list({post.text: post for post in posts if post.text and not post.text.endswith(("...", "…"))}.values())


def _described_post(page: Page, thing: Json) -> Post:
    author, when = thing.get("author"), str(thing.get("datePublished") or thing.get("dateCreated") or "")
    url = author.get("url") if isinstance(author, dict) else None
    span = read_date(when, page.fetched)
    text = text_of(Page(unescape(str(thing.get("text") or thing.get("articleBody") or ""))).tree)
    return Post(
        text,
        name_in(author),
        page.link(url) if isinstance(url, str) else None,
        span.iso if span else None,
        when or None,
    )
