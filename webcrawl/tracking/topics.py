"""The topics of rows, threads and stories, in a crawl that the user's bookmarks steer."""

from typing import NamedTuple

from webcrawl.dom.content import content_of, title_of
from webcrawl.focus.steering import Steering
from webcrawl.page import Page

_ON_TOPIC = 0.4  # what it adds to a page's priority to be on a topic
_BY_SCORE = 0.1


class Judgement(NamedTuple):
    """A text's topic, and what that adds to the priority of its page."""

    topic: str | None = None
    bonus: float = 0.0


class TopicJudge:
    def __init__(self) -> None:
        self._steering: Steering | None = None

    def add_bookmark(self, topic: str, page: Page) -> None:
        self._steering = self._steering or Steering()
        self._steering.add_bookmark(topic, f"{title_of(page) or ''} {content_of(page)}")

    def meet(self, texts: list[str]) -> None:
        """These texts are new to the run."""
        if self._steering:
            self._steering.meet(texts)

    def judge(self, text: str) -> Judgement:
        topic, score = self._steering.judge(text) if self._steering else (None, 0.0)
        return Judgement(topic, _ON_TOPIC + _BY_SCORE * score) if topic else Judgement()
