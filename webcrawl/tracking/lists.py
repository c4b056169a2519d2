"""Reading a list page once for the spider and the stages: its rows, by the site's wrapper, and its pager."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from weakref import WeakKeyDictionary, WeakSet

from webcrawl.gates import Gate, gate_in_place_of_list
from webcrawl.items import Status
from webcrawl.jsonlists import JsonWrapper, infer_json_wrapper, json_of
from webcrawl.page import Page
from webcrawl.paging import Pager, find_json_pager, find_pager, with_embedded_rows
from webcrawl.paging.systems import system_pager
from webcrawl.state.rows import RowStore
from webcrawl.state.templates import Template, TemplateStore
from webcrawl.tracking.health import SCRAMBLED, compare_first_page, emptied_columns, has_scrambled_cells
from webcrawl.tracking.rows import KnownRows, SeenRow, key_column
from webcrawl.tracking.visit import Visit
from webcrawl.wrappers import Wrapper, describe_regions, infer_wrapper, is_list_page
from webcrawl.wrappers.listing import Column, Listing, Role


@dataclass
class ListPage:
    """`listing` is None when the page has no list, or not the site's."""

    listing: Listing | None
    find_pager: Callable[[], Pager]
    rows: list[SeenRow] = field(default_factory=list)

    @cached_property
    def pager(self) -> Pager:
        return self.find_pager()


class ListReader:
    """With `one_list_a_site`, a new template must show the same list as the known ones; else it is another list."""

    def __init__(self, templates: TemplateStore, rows: RowStore, stats: Counter[str], *, one_list_a_site: bool) -> None:
        self._templates, self._rows, self._stats = templates, rows, stats
        self._one_list_a_site = one_list_a_site
        self._read: WeakKeyDictionary[Visit, ListPage] = WeakKeyDictionary()
        self._first_pages: WeakSet[Visit] = WeakSet()
        self.forget_unsaved()

    def forget_unsaved(self) -> None:
        """Go by the state alone again, as is needed when a transaction was rolled back."""
        self._known = KnownRows(self._rows)

    def read(self, visit: Visit, *, opens_list: bool = False) -> ListPage:
        """The page is read for whoever asks first. One that `opens_list` is compared with the site's history."""
        if visit not in self._read:
            if opens_list:
                self._first_pages.add(visit)
            self._read[visit] = self._read_afresh(visit)
        return self._read[visit]

    def fits_known(self, visit: Visit) -> bool:
        """Whether a wrapper of the site finds rows on the page, as it does on a last page with a single one."""
        page = with_embedded_rows(visit.page)
        templates = (t.wrapper for t in self._templates.of(visit.site.id) if isinstance(t.wrapper, Wrapper))
        return any((listing := wrapper.apply(page)) and listing.rows for wrapper in templates)

    def why_no_rows(self, visit: Visit, gate: Gate | None) -> str:
        """What the page shows in place of a list, and what to try."""
        page, rows = visit.page, visit.site.choices.rows
        if gate is Gate.SHELL:
            return f"the page is {gate}; crawl it with a browser, or save it from one"
        if gate is Gate.NOTHING or self.read(visit).listing:
            return f"the list has no rows; the page shows {gate}" if gate else "the list has no rows"
        if rows:
            return f"rows={rows} selects no rows"
        if json_of(page) is not None:
            return "the JSON has no array of records; if it has, give its path, as in rows=data.list"
        if not page.text.strip():
            return f"the reply ({page.content_type}) has no text"
        return f"no list was found. {describe_regions(page)} If the page has a list, name its rows with rows=SELECTOR"

    def _read_afresh(self, visit: Visit) -> ListPage:
        shown = with_embedded_rows(visit.page)
        is_json = json_of(shown) is not None
        pager: Callable[[], Pager] = Pager if is_json else partial(find_pager, visit.page, visit.site.choices.next)
        may_load = not is_json and (visit.page.rendered or system_pager(visit.page))
        if (
            may_load and (loader := pager().next) and loader.memo.get("first")
        ):  # the rows are in the reply to that request
            return ListPage(None, pager)
        found = self._by_known_template(visit, shown, is_json) or self._by_new_template(visit, shown, is_json)
        visit.page.malformed_links |= shown.malformed_links
        if found is None:
            return ListPage(None, pager)
        template, listing = found
        if is_json:
            pager = partial(find_json_pager, visit.page, listing, visit.site.choices.next)
        rows = self._known.identify(visit, listing, template.key_column)
        if has_scrambled_cells(listing):
            visit.site.alarm(Status.INCOMPLETE, f"{SCRAMBLED}: {visit.page.url}")
        if visit in self._first_pages and rows:
            compare_first_page(visit.site, listing, paged=bool(pager().next), any_known=any(s.last_run for s in rows))
        return ListPage(listing, pager, rows)

    def _by_known_template(self, visit: Visit, page: Page, is_json: bool) -> tuple[Template, Listing] | None:
        empty: tuple[Template, Listing] | None = None
        for template in self._templates.of(visit.site.id):
            wrapper = template.wrapper
            width = len(wrapper.columns)
            listing = wrapper.apply(page) if isinstance(wrapper, JsonWrapper) == is_json else None
            if listing and listing.rows:
                if len(wrapper.columns) != width:
                    self._templates.save(visit.site.id, template)
                self._stats["wrappers/reused"] += 1
                ailing = visit in self._first_pages and emptied_columns(visit.site, listing)
                return (self._by_new_template(visit, page, is_json, listing) if ailing else None) or (template, listing)
            empty = empty or ((template, listing) if listing else None)
        return empty and (self._by_new_template(visit, page, is_json, empty[1]) or empty)

    def _by_new_template(
        self, visit: Visit, page: Page, is_json: bool, rival: Listing | None = None
    ) -> tuple[Template, Listing] | None:
        """`rival` is what a known wrapper makes of the page: no rows, or rows that lack a column."""
        wrapper = (infer_json_wrapper if is_json else infer_wrapper)(page, visit.site.choices.rows)
        listing = wrapper and wrapper.apply(page)
        if not (wrapper and listing and listing.rows):
            return None
        site, known = visit.site, self._templates.of(visit.site.id)
        if self._one_list_a_site and known:
            old, recalled = known[0].wrapper.columns, self._known.recall(visit, listing)
            is_named = bool(site.choices.rows) and rival is None
            if not (is_named or self._is_same_list(page, old, listing, bool(recalled), doubted=rival is not None)):
                return None
            wrapper.inherit(old, listing, recalled)
            listing = wrapper.apply(page) or listing
            if rival and rival.rows and len(emptied_columns(site, listing)) >= len(emptied_columns(site, rival)):
                return None
            if visit in self._first_pages:
                site.memory.redesigned = visit.run_number
                columns = ", ".join(column.name for column in listing.columns)
                reason = f"the list has a new layout, which was learned; check its columns: {columns}"
                site.alarm(Status.LAYOUT_CHANGED, reason, once=True)
        template = Template(wrapper, key_column(listing))
        self._templates.save(site.id, template)
        self._stats["wrappers/inferred"] += 1
        return template, listing

    def _is_same_list(
        self, page: Page, old: list[Column], new: Listing, has_known_rows: bool, *, doubted: bool
    ) -> bool:
        """A sidebar may have known rows or the same kinds of column, so in doubt it takes both."""
        kinds = {column.role for column in old} & {Role.TITLE, Role.DATE, Role.PRICE}
        same_kinds = kinds <= {column.role for column in new.columns}
        if doubted or (json_of(page) is None and gate_in_place_of_list(page) not in (None, Gate.SHELL)):
            return has_known_rows and same_kinds and not _is_aside(page)
        by_kinds = same_kinds and not _is_aside(page)
        return by_kinds or (has_known_rows and (same_kinds or not _is_aside(page)))


def _is_aside(page: Page) -> bool:
    return json_of(page) is None and not is_list_page(page)
