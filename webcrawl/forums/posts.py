"""The posts of a thread's page."""

import re
from collections import Counter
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
from webcrawl.parsing import Element, parse_html
from webcrawl.text.dates import read_date
from webcrawl.wrappers.cells import Cell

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
    if any(len(text_of(node)) > 300 or node.find(".//time") is not None for node in page.tree.iter("noscript")):
        without_scripts = _shown(replace(page, text=_NOSCRIPT.sub(r"\1div", page.text)))
        posts = max(without_scripts, posts, key=len)
    stated = _stated(page)
    posts = stated if len(stated) > 1.5 * len(posts) else posts
    return list({(post.author, post.date, post.text, post.number): post for post in posts}.values())


def _shown(page: Page) -> list[Post]:
    records = find_records(page)
    if not records:
        return []
    authors = authors_of(records)
    dates = dates_of(page, records, authors)
    left_out = _repeated_blocks(records, authors) | {record.nodes[0] for record in records}
    numbers = [_number(record) for record in records]
    counts = Counter(numbers)
    posts = []
    for record, author, when, number in zip(records, authors, dates, numbers, strict=True):
        assert record.body is not None
        if author or when or not (any(authors) or any(dates)):
            text = text_in(record.body, left_out, _byline(author, when))
            post = Post(text, number=number if counts[number] == 1 else None, extra=extras_in(page, record.cells, {}))
            post = replace(post, author=author.text, author_url=page.link(author.href)) if author else post
            posts.append(replace(post, date=when.iso, date_text=when.text, relative=when.relative) if when else post)
    return posts


def _byline(author: Cell | None, when: When | None) -> set[Element]:
    """Their elements, which some forums put inside the body; but not one that holds the post's text as well."""
    elements = (found.element for found in (author, when) if found)
    return {element for element in elements if len(text_of(element)) < 80}


def _repeated_blocks(records: list[Record], authors: list[Cell | None]) -> set[Element]:
    """Buttons, which most posts have, and signatures, which end several of one author's."""
    edges: list[tuple[Element, str, str | None]] = []
    for record, author in zip(records, authors, strict=True):
        blocks = [] if record.body is None else [node for node in record.body if node.tag in BLOCKS or node.tag == "a"]
        size = 0 if record.body is None or not blocks else len(text_of(record.body))
        for node in dict.fromkeys(blocks[:6] + blocks[-6:]):
            if (text := text_of(node)) and len(text) < size:
                is_last = node is blocks[-1] and not (node.tail or "").strip()
                edges.append((node, text, author.text if author and is_last else None))
    everywhere = Counter(text for _, text, _ in edges)
    by_author = Counter((text, name) for _, text, name in edges if name)
    most = max(3, 0.6 * len(records))
    return {
        node
        for node, text, name in edges
        if everywhere[text] >= most or (by_author[text, name or ""] > 1 and len(text) > 15)
    }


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
    text = text_of(parse_html(unescape(str(thing.get("text") or thing.get("articleBody") or ""))))
    return Post(
        text,
        name_in(author),
        page.link(url) if isinstance(url, str) else None,
        span.iso if span else None,
        when or None,
    )
