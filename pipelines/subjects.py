"""An `article` item for each news story, with its subject."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import ClassVar

from webcrawl.items import ArticleItem, digest
from webcrawl.page import Kind
from webcrawl.run.stage import Found, Stage
from webcrawl.tracking.visit import Visit


class SubjectStage(Stage):
    makes: ClassVar = {"article": {Kind.ARTICLE}}

    def extract(self, visit: Visit) -> Iterable[Found]:
        from webcrawl.subjects import subjects_of

        story = self.trackers.stories.read(visit)
        if story.following or self.arguments.is_before(story.article.published):
            return
        if item_id := self.trackers.stories.new_id(visit, story):
            subjects = subjects_of(visit.page, story.article)
            stamp = visit.stamp(item_id)
            stamp["url"] = story.url
            item = ArticleItem(**stamp, **asdict(story.article), subject=next(iter(subjects), None), subjects=subjects)
            item.topic = self.trackers.topics.judge(item.title or item.text[:100]).topic
            yield Found(item, digest(item.title, item.text))
