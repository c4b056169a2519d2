"""The wrappers that a site's list pages have taught us, kept in the state and reused."""

from dataclasses import dataclass
from functools import lru_cache
from sqlite3 import Connection

from webcrawl.jsonlists import JsonWrapper
from webcrawl.state.store import Store
from webcrawl.wrappers import Wrapper

MAX_TEMPLATES = 8  # for one site; each is tried on every page, so the oldest gives way


@dataclass(eq=False)
class Template:
    wrapper: Wrapper | JsonWrapper
    key_column: str | None
    id: int | None = None


class TemplateStore(Store):
    """`of(site)` is cached, so a transaction that is rolled back must be followed by `forget_unsaved`."""

    def __init__(self, db: Connection) -> None:
        super().__init__(db)
        self.of = lru_cache(maxsize=256)(self._load)

    def forget_unsaved(self) -> None:
        self.of.cache_clear()

    def clear(self, site: int) -> None:
        for template in list(self.of(site)):
            self.drop(site, template)

    def _load(self, site: int) -> list[Template]:
        """The site's templates, the newest first."""
        query = "SELECT format, wrapper, key_column, id FROM wrappers WHERE site = ? ORDER BY id DESC"
        return [
            Template((JsonWrapper if form == "json" else Wrapper).from_json(wrapper), key, row_id)
            for form, wrapper, key, row_id in self._db.execute(query, (site,))
        ]

    def save(self, site: int, template: Template) -> None:
        templates = self.of(site)
        form = "json" if isinstance(template.wrapper, JsonWrapper) else "html"
        template.id = self._db.execute(
            "INSERT OR REPLACE INTO wrappers (id, site, format, wrapper, key_column) VALUES (?, ?, ?, ?, ?)",
            (template.id, site, form, template.wrapper.to_json(), template.key_column),
        ).lastrowid
        if template not in templates:
            templates.insert(0, template)
        for old in templates[MAX_TEMPLATES:]:
            self.drop(site, old)

    def drop(self, site: int, template: Template) -> None:
        self._db.execute("DELETE FROM wrappers WHERE id = ?", (template.id,))
        self.of(site).remove(template)
