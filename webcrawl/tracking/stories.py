"""A story across its pages and its URLs, read once for the spider and the stage."""

from dataclasses import asdict, dataclass, replace

from webcrawl.fetch import Fetch
from webcrawl.news import Article, find_article
from webcrawl.news.article import StoryWrapper
from webcrawl.news.links import continuation_of
from webcrawl.run.run import Run
from webcrawl.state.aliases import id_by_marks
from webcrawl.tracking.visit import Visit

MAX_PARTS = 50


@dataclass(frozen=True)
class Story:
    """`url` is that of its first page. The request for the page `following` carries all that was read so far."""

    url: str
    article: Article
    following: Fetch | None


def story_of(run: Run, visit: Visit) -> Story:
    if "story" not in visit.notes:
        visit.notes["story"] = _read(run, visit)
    story: Story = visit.notes["story"]
    return story


def story_id(run: Run, visit: Visit, story: Story) -> str | None:
    """None if a crawl has met the story under another URL: by the one that it calls canonical, or by its words."""
    own, article = visit.new_id("article", Fetch(story.url).key), story.article
    if not visit.crawled:
        return own
    canonical = next(
        (link.get("href") for link in visit.page.tree.iter("link") if link.get("rel") == "canonical"), None
    )
    # Some sites call one URL canonical on all their pages, so the title must agree too.
    names = [(Fetch(visit.page.link(canonical) or story.url).key, article.title), (article.title, article.text[:500])]
    found = id_by_marks(run.state.db, visit.site.id, [own, *(visit.new_id("article", *name) for name in names)])
    return own if found == own else None


def _read(run: Run, visit: Visit) -> Story:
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
