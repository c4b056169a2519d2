"""Telling what kind of page one is, where no spider has said."""

from webcrawl.forums import find_posts, find_threads
from webcrawl.forums.indexes import lists_threads
from webcrawl.forums.ontology import leads_to
from webcrawl.jsonlists import infer_json_wrapper, json_of
from webcrawl.page import Kind, Page, view
from webcrawl.paging import with_embedded_rows
from webcrawl.text.metadata import described, meta_of
from webcrawl.wrappers import is_list_page
from webcrawl.wrappers.outline import outline_of

__all__ = ["kind_of", "shows_posts"]


@view
def kind_of(page: Page) -> Kind:
    shown = with_embedded_rows(page)
    if json_of(shown) is not None:
        return Kind.LIST if infer_json_wrapper(shown) else Kind.DETAIL
    signs = _forum_signs(page)
    if signs and _is_board(page) and not (leads_to("thread", page.url) and shows_posts(page)):
        return Kind.BOARD
    if signs and shows_posts(page) and _is_thread(page, signs):
        return Kind.THREAD
    return Kind.LIST if is_list_page(shown) else Kind.DETAIL


def shows_posts(page: Page) -> bool:
    """Whether posts, and not a list of threads, are what a forum's page is for."""
    posts = find_posts(page)
    if not posts or 2 * sum(bool(post.author) for post in posts) <= len(posts):
        return False
    if not lists_threads(page):
        return leads_to("thread", page.url) or sum(bool(post.date and post.text) for post in posts) > len(posts) / 2
    titles = [thread.title for thread in find_threads(page)]
    apart = sum(len(post.text) for post in posts if not any(title in post.text for title in titles[:60]))
    return leads_to("thread", page.url) or (apart > sum(map(len, titles)) and not _is_board(page))


def _forum_signs(page: Page) -> int:
    """How many things say that this is a forum at all. A page with none is spared the search for posts."""
    links = [anchor.get("href") for anchor in page.tree.iter("a")]
    return (
        (sum(leads_to("author", href) for href in links) > 1)
        + (leads_to("thread", page.url) or leads_to("board", page.url) or leads_to("forum", page.url))
        + 2 * bool(described(page, "DiscussionForumPosting", "QAPage"))
        + (sum(leads_to("thread", href) for href in links) > 4)
        + (page.text.count("author") > 2 or page.text.count("user") > 2)
    )


def _is_board(page: Page) -> bool:
    """A blog's list has authors and counts of comments too, but no views and no threads' addresses."""
    threads = find_threads(page) if lists_threads(page) else []
    signs = (
        sum(thread.replies is not None for thread in threads),
        sum(
            bool(thread.views is not None or thread.last_poster or leads_to("thread", thread.link))
            for thread in threads
        ),
    )
    return bool(threads) and min(signs) > len(threads) / 3


def _is_thread(page: Page, signs: int) -> bool:
    """An article has a byline too, and comments under it; but those are not most of its page."""
    posts, outline = find_posts(page), outline_of(page)
    if described(page, "DiscussionForumPosting", "QAPage"):
        return True
    forum_address = leads_to("thread", page.url) or leads_to("forum", page.url)
    if len(posts) < 3 or meta_of(page).get("og:type") == "article" or described(page, "Article", "BlogPosting"):
        return forum_address and signs > 2 and (len(posts) > 1 or not described(page, "Article", "BlogPosting"))
    written = " ".join(post.text for post in posts)
    beside = sum(
        size
        for text, size in zip(outline.texts, outline.sizes, strict=True)
        if size > 200 and " ".join(text.split())[:40] not in written
    )
    return forum_address or (
        beside < 600 and len({post.author for post in posts}) > 1 and not all(len(p.text) > 250 for p in posts)
    )
