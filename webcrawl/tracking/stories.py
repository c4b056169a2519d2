"""A story across its pages and its URLs, read once for the spider and the stage."""

from dataclasses import asdict, dataclass, replace
from weakref import WeakKeyDictionary

from webcrawl.fetch import Fetch
from webcrawl.news import Article, find_article
from webcrawl.news.article import StoryWrapper
from webcrawl.news.links import continuation_of
from webcrawl.state.aliases import AliasStore
from webcrawl.tracking.visit import Visit

MAX_PARTS = 50


@dataclass(frozen=True)
class Story:
    """`url` is that of its first page. The request for the page `following` carries all that was read so far."""

    url: str
    article: Article
    following: Fetch | None


class StoryTracker:
    def __init__(self, aliases: AliasStore) -> None:
        self._aliases = aliases
        self._read: WeakKeyDictionary[Visit, Story] = WeakKeyDictionary()

    def read(self, visit: Visit) -> Story:
        if visit not in self._read:
            self._read[visit] = _read(visit)
        return self._read[visit]

    def new_id(self, visit: Visit, story: Story) -> str | None:
        """None if a crawl has met the story under another URL: by the one that it calls canonical, or by its words."""
        own, article, page = visit.new_id("article", Fetch(story.url).key), story.article, visit.page
        if not visit.crawled:
            return own
        canonical = next((link.get("href") for link in page.tree.iter("link") if link.get("rel") == "canonical"), None)
        # Some sites call one URL canonical on all their pages, so the title must agree too.
        names = [(Fetch(page.link(canonical) or story.url).key, article.title), (article.title, article.text[:500])]
        found = self._aliases.resolve(visit.site.id, [own, *(visit.new_id("article", *name) for name in names)])
        return own if found == own else None


def _read(visit: Visit) -> Story:
    page, memory = visit.page, visit.site.memory
    wrapper = StoryWrapper(**memory.stories)
    url, article = page.url, find_article(page, wrapper)
    memory.stories = asdict(wrapper)
    memo = page.request.memo if page.request else {}
    if "story" in memo:
        url, before = memo["url"], Article(**memo["story"])
        added = "" if article.text in before.text else article.text
        article = replace(before, text=f"{before.text}\n{added}".strip(), related=before.related or article.related)
        if not added:
            return Story(url, article, None)
    parts = memo.get("parts", 1)
    following = continuation_of(page) if visit.crawled and parts < MAX_PARTS else None
    carried = {"url": url, "story": asdict(article), "parts": parts + 1}
    return Story(url, article, following and replace(following, memo=carried))
