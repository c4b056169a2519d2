"""All that spiders and stages may ask about the past. Each tracker reads a page once, for whoever asks first."""

from functools import cached_property
from typing import TYPE_CHECKING

from webcrawl.inputs.arguments import Arguments
from webcrawl.inputs.topics import Topics
from webcrawl.state.database import State
from webcrawl.tracking.lists import ListReader
from webcrawl.tracking.notices import NoticeJudge
from webcrawl.tracking.sites import Sites
from webcrawl.tracking.summary import Summary
from webcrawl.tracking.topics import TopicJudge

if TYPE_CHECKING:
    from webcrawl.tracking.attachments import AttachmentTracker
    from webcrawl.tracking.entities import EntityTracker
    from webcrawl.tracking.focus import FocusTracker
    from webcrawl.tracking.sets import SetTracker
    from webcrawl.tracking.stories import StoryTracker
    from webcrawl.tracking.threads import ThreadTracker


class Trackers:
    """Most are made when first needed, since their methods are slow to import."""

    def __init__(self, state: State, arguments: Arguments, summary: Summary, *, crawls: bool) -> None:
        self._state, self._arguments, self._summary = state, arguments, summary
        self.sites = Sites(state, arguments)
        self.lists = ListReader(state.templates, state.rows, summary.stats, one_list_a_site=crawls)
        self._crawls = crawls
        self.notices = NoticeJudge(state.notices, state.rows)
        self.topics = TopicJudge()
        self.focus: FocusTracker | None = None

    def start_focus(self, topics: Topics) -> "FocusTracker":
        from webcrawl.tracking.focus import FocusTracker

        self.focus = FocusTracker(self._state, topics, self._arguments, self._summary)
        return self.focus

    @cached_property
    def threads(self) -> "ThreadTracker":
        from webcrawl.tracking.threads import ThreadTracker

        return ThreadTracker(self._state.threads, self._state.aliases)

    @cached_property
    def stories(self) -> "StoryTracker":
        from webcrawl.tracking.stories import StoryTracker

        return StoryTracker(self._state.aliases)

    @cached_property
    def sets(self) -> "SetTracker":
        from webcrawl.tracking.sets import SetTracker

        return SetTracker(self._state.sets, self._summary)

    @cached_property
    def attachments(self) -> "AttachmentTracker":
        from webcrawl.tracking.attachments import AttachmentTracker

        return AttachmentTracker(self._state.attachments)

    @cached_property
    def entities(self) -> "EntityTracker":
        from webcrawl.tracking.entities import EntityTracker

        return EntityTracker(
            self._state.filling,
            self._state.outbox,
            self.attachments,
            self._arguments,
            self._summary,
            crawls=self._crawls,
        )
