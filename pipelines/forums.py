"""A `thread` item for each row of a board, and a `post` item for each post."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import ClassVar

from webcrawl.forums import find_posts, find_threads
from webcrawl.items import PostItem, ThreadItem, digest
from webcrawl.page import Kind
from webcrawl.run.stage import Found, Stage
from webcrawl.tracking.threads import thread_fingerprint, thread_id
from webcrawl.tracking.visit import Visit


class ForumStage(Stage):
    makes: ClassVar = {"thread": {Kind.BOARD}, "post": {Kind.THREAD}}

    def extract(self, visit: Visit) -> Iterable[Found]:
        return self._threads(visit) if visit.kind is Kind.BOARD else self._posts(visit)

    def _threads(self, visit: Visit) -> Iterator[Found]:
        for thread in find_threads(visit.page):
            if not self.arguments.is_before(thread.updated):
                fields = {name: value for name, value in asdict(thread).items() if name != "relative"}
                fields["topic"] = self.trackers.topics.judge(thread.title).topic
                yield Found(
                    ThreadItem(**visit.stamp(thread_id(visit, thread.link)), **fields), thread_fingerprint(thread)
                )

    def _posts(self, visit: Visit) -> Iterator[Found]:
        thread, posts = visit.parent or thread_id(visit, visit.page.url), find_posts(visit.page)
        for post, post_id in zip(posts, self.trackers.threads.post_ids(visit, thread, posts), strict=True):
            if not self.arguments.is_before(post.date):
                fields = {name: value for name, value in vars(post).items() if name not in ("relative", "number")}
                yield Found(PostItem(**visit.stamp(post_id), thread=thread, **fields), digest(post.text))
