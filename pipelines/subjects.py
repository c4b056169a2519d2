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
        from webcrawl.tracking.stories import story_id, story_of

        story = story_of(self.run, visit)
        if story.following or self.run.arguments.is_before(story.article.published):
            return
        if item_id := story_id(self.run, visit, story):
            subjects = subjects_of(visit.page, story.article)
            stamp = visit.stamp(item_id)
            stamp["url"] = story.url
            item = ArticleItem(**stamp, **asdict(story.article), subject=next(iter(subjects), None), subjects=subjects)
            item.topic = self.run.topics_of([item.title or item.text[:100]])[0][0]
            yield Found(item, digest(item.title, item.text))
