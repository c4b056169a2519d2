"""What this run has already asked for or seen."""

from collections.abc import Iterator
from contextlib import contextmanager

from webcrawl.items import digest
from webcrawl.tracking.site import Site


class DupeFilter:
    def __init__(self) -> None:
        self._seen: set[str] = set()
        self._on_this_page: list[str] = []

    def is_new(self, site: Site, what: str) -> bool:
        """True the first time that it is asked."""
        key = digest(site.id, what)
        if key in self._seen:
            return False
        self._seen.add(key)
        self._on_this_page.append(key)
        return True

    def forget(self, site: Site, what: str) -> None:
        self._seen.discard(digest(site.id, what))

    @contextmanager
    def page(self) -> Iterator[None]:
        """If the block fails, what it saw is new again."""
        self._on_this_page = []
        try:
            yield
        except Exception:
            self._seen.difference_update(self._on_this_page)
            raise
