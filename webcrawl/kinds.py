"""Telling what kind of page one is, where no spider has said."""

from itertools import pairwise

from webcrawl.dom.metadata import described
from webcrawl.dom.outline import outline_of
from webcrawl.forums import find_posts, find_threads
from webcrawl.forums.indexes import lists_threads
from webcrawl.forums.ontology import leads_to
from webcrawl.jsonlists import infer_json_wrapper, json_of
from webcrawl.news.detection import ENOUGH as STORY
from webcrawl.news.detection import story_score
from webcrawl.page import Kind, Page, view
from webcrawl.paging import with_embedded_rows
from webcrawl.wrappers import is_list_page
from webcrawl.wrappers.main_list import main_list

__all__ = ["kind_of", "shows_posts"]


@view
def kind_of(page: Page) -> Kind:
    shown = with_embedded_rows(page)
    if json_of(shown) is not None:
        return Kind.LIST if infer_json_wrapper(shown) else Kind.DETAIL
    signs = _forum_signs(page)
    story = story_score(page) - STORY
    if signs and _is_thread(page, signs, story > 0):
        return Kind.THREAD
    if signs and story < 1.5 and _is_board(page):
        return Kind.BOARD
    is_list = is_list_page(shown)
    return Kind.ARTICLE if story >= is_list * _list_margin(shown) else Kind.LIST if is_list else Kind.DETAIL


def _list_margin(page: Page) -> float:
    """By how much a page with a list must be a story to count as one."""
    found = main_list(page)
    has = found.features if found else {}
    plain = (
        has
        and (has["paged"] or min(has["tabular"], has["linked"]) > 0.5 or has["priced"] > 0.5)
        and not has["in_aside"]
    )
    return 3.0 if plain else 0.3


def shows_posts(page: Page) -> bool:
    """Whether posts, and not a list of threads, are what a forum's page is for."""
    posts = find_posts(page)
    if not posts or 2 * sum(bool(post.author) for post in posts) <= len(posts):
        return False
    if leads_to("thread", page.url):
        return True
    # The rows of a board or an index have a name and a date too, but in no rising order.
    dates = [post.date for post in posts if post.date]
    falls = sum(later < earlier for earlier, later in pairwise(dates))
    if 2 * len(dates) <= len(posts) or (
        falls > len(dates) / 5 and sum(len(post.text) for post in posts) < 150 * len(posts)
    ):
        return False
    titles = [thread.title for thread in find_threads(page)[:60]] if lists_threads(page) else []
    return 2 * sum(any(title in post.text for title in titles) for post in posts) <= len(posts) and not (
        _is_board(page) and (falls or len(titles) >= len(posts) > 8)
    )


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
        sum(bool(thread.author or thread.last_poster) for thread in threads),
        sum(
            bool(thread.views is not None or thread.last_poster or leads_to("thread", thread.link))
            for thread in threads
        ),
    )
    return bool(threads) and min(signs) > len(threads) / 3


def _is_thread(page: Page, signs: int, is_story: bool) -> bool:
    """An article has a byline too, and comments under it; but those are not most of its page."""
    declared = bool(described(page, "DiscussionForumPosting", "QAPage"))
    in_forum = leads_to("forum", page.url)
    thread_address = leads_to("thread", page.url) and signs > 2
    says_forum = declared or in_forum or thread_address
    if (is_story and not says_forum) or not shows_posts(page):
        return False
    is_lone_story = is_story and len(find_posts(page)) == 1
    if declared or in_forum or (thread_address and not is_lone_story):
        return True
    return _is_conversation(page) and _posts_fill_page(page)


def _is_conversation(page: Page) -> bool:
    """Several posts by more than one author, the oldest first."""
    posts = find_posts(page)
    dates = [post.date or "" for post in posts]
    return len(posts) > 2 and len({post.author for post in posts}) > 1 and dates[0] <= dates[-1] and all(dates[1:])


def _posts_fill_page(page: Page) -> bool:
    """Whether little prose stands outside the posts."""
    outline, written = outline_of(page), " ".join(post.text for post in find_posts(page))
    long = (text for text, size in zip(outline.texts, outline.sizes, strict=True) if size > 150)
    return sum(len(text) for text in long if " ".join(text.split())[:40] not in written) < 400
