"""The rows that share an attachment. It is fetched for the first, and its entities belong to all."""

from collections.abc import Iterable
from functools import cached_property

from webcrawl.filling.attributes import NAME
from webcrawl.filling.ledger import File
from webcrawl.items import digest
from webcrawl.state.attachments import AttachmentStore
from webcrawl.state.frontier import Task
from webcrawl.tracking.visit import Visit


class AttachmentTracker:
    def __init__(self, store: AttachmentStore) -> None:
        self._store = store

    def note_links(self, visit: Visit, row: str, tasks: Iterable[Task]) -> None:
        self._store.save_links(visit.site.id, (digest(task.fetch.key) for task in tasks), row)

    def note_page(self, visit: Visit) -> None:
        """Any page may be given. Those of attachments are kept, each member of a zip file as one."""
        request = visit.page.request
        if request and "notice" in request.memo:
            self._store.save_page(visit.site.id, digest(request.key), visit.new_id("page", visit.key))

    def rows_sharing(self, entity: File) -> list[str]:
        """Of the files that describe it. A form or a guide that all notices attach ties none of them together."""
        places = {one.place for event in entity.events for one in event.evidence[:1]}
        places |= {one.place for one in entity.evidence if NAME in one.best}
        shared = (self._shared.get(part.key, ()) for part in entity.parts if part.place in places)
        return list(dict.fromkeys(row for rows in shared for row in rows))

    def is_shared_by(self, rows: list[str]) -> bool:
        return len(self._sharing.intersection(rows)) > 1

    @cached_property
    def _shared(self) -> dict[str, list[str]]:
        """It is first asked for when the run's pages are all in."""
        return self._store.shared()

    @cached_property
    def _sharing(self) -> set[str]:
        return {row for rows in self._shared.values() for row in rows}
