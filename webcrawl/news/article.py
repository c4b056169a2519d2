"""A news story, and what a site's earlier stories teach of where its text is."""

from dataclasses import dataclass, field

from webcrawl.news.body import Body, library_body, own_body, text_from
from webcrawl.news.headline import headline_of
from webcrawl.news.published import published_of
from webcrawl.news.related import related_of
from webcrawl.page import Page
from webcrawl.wrappers.locator import Locator, path_to

_SMALL = 60_000  # characters of a page whose only prose is its story, however brief
_AGREEING = 2  # stories that must have had the same container before it is trusted


@dataclass(frozen=True)
class Article:
    title: str | None
    published: str | None
    text: str
    related: list[dict[str, str]]


@dataclass
class StoryWrapper:
    """The path to the container of a site's stories, and how many in a row have had it."""

    path: list[str] = field(default_factory=list)
    agreed: int = 0

    def body_of(self, page: Page) -> Body:
        if self.agreed >= _AGREEING and len(found := Locator(path=tuple(self.path)).containers(page.tree)) == 1:
            body = Body(found[0], text_from(found[0]))
            if body.is_sure:
                return body
        body = own_body(page)
        if body.is_sure and body.container is not None:
            path = list(path_to(body.container))
            self.path, self.agreed = path, min(self.agreed + 1, _AGREEING) if path == self.path else 1
        return body


def find_article(page: Page, wrapper: StoryWrapper | None = None) -> Article:
    """Give the same `wrapper` with each story of one site, and the later ones are read faster."""
    body, title = (wrapper or StoryWrapper()).body_of(page), headline_of(page).text
    is_brief = body.share == 1 and body.text and len(page.text) < _SMALL
    text = body.text if body.is_sure or is_brief else library_body(page) or body.text
    text = text.removeprefix(f"{title}\n")
    return Article(title, published_of(page, body.container), text, related_of(page))
