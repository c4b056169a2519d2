"""Reading a list page once for the spider and the stages: its rows, by the site's wrapper, and its pager."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from weakref import WeakKeyDictionary, WeakSet

from webcrawl.gates import Gate, gate_in_place_of_list
from webcrawl.items import Status
from webcrawl.jsonlists import JsonWrapper, infer_json_wrapper, json_of
from webcrawl.jsonlists.notices import notice_in
from webcrawl.page import Page
from webcrawl.paging import Pager, find_json_pager, find_pager, with_embedded_rows
from webcrawl.paging.systems import system_pager
from webcrawl.state.rows import RowStore
from webcrawl.state.templates import Template, TemplateStore
from webcrawl.tracking.actions import Action
from webcrawl.tracking.health import SCRAMBLED, emptied_columns, has_scrambled_cells
from webcrawl.tracking.openings import with_openings
from webcrawl.tracking.rows import KnownRows, SeenRow, key_column
from webcrawl.tracking.visit import Visit
from webcrawl.wrappers import Wrapper, describe_regions, infer_wrapper, is_list_page
from webcrawl.wrappers.date_groups import with_open_heading
from webcrawl.wrappers.listing import Column, Listing, Role


@dataclass
class ListPage:
    """`listing` is None when the page has no list, or not the site's."""

    listing: Listing | None
    find_pager: Callable[[], Pager]
    rows: list[SeenRow] = field(default_factory=list)
    has_new_layout: bool = False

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
            return "the reply has no array of records; if it has, give its path, as in rows=data.list"
        if not page.text.strip():
            return f"the reply ({page.content_type}) has no text"
        return f"no list was found. {describe_regions(page)}"

    def _read_afresh(self, visit: Visit) -> ListPage:
        shown, choices = with_embedded_rows(visit.page), visit.site.choices
        is_json = json_of(shown) is not None
        find = partial(find_json_pager, listing=None) if is_json else find_pager
        pager: Callable[[], Pager] = partial(find, visit.page, next=choices.next)
        if not is_json and _loads_its_rows(visit.page, pager):
            return ListPage(None, pager)
        known = list(self._templates.of(visit.site.id))
        found = self._by_known_template(visit, shown, is_json) or self._by_new_template(visit, shown, is_json)
        visit.page.malformed_links |= shown.malformed_links
        if found is None:
            return ListPage(None, pager)
        template, listing = found
        if is_json:
            pager = partial(find_json_pager, visit.page, listing, choices.next)
        elif isinstance(template.wrapper, Wrapper):
            pager = partial(_carrying_heading, pager, shown, template.wrapper)
        if has_scrambled_cells(listing):
            visit.site.alarm(Status.INCOMPLETE, f"{SCRAMBLED}: {visit.page.url}", Action.READ_BY_HAND)
        listing = with_openings(visit.site, shown, listing)
        rows = self._known.identify(visit, listing, template.key_column)
        return ListPage(listing, pager, rows, has_new_layout=bool(known) and template not in known)

    def _by_known_template(self, visit: Visit, page: Page, is_json: bool) -> tuple[Template, Listing] | None:
        readings = []
        for template, listing in self._readings(visit, page, is_json):
            if listing.rows:
                self._stats["wrappers/reused"] += 1
                is_ailing = visit in self._first_pages and emptied_columns(visit.site, listing)
                better = self._by_new_template(visit, page, is_json, listing) if is_ailing else None
                return better or (template, listing)
            readings.append((template, listing))
        return (self._by_new_template(visit, page, is_json, readings[0][1]) or readings[0]) if readings else None

    def _readings(self, visit: Visit, page: Page, is_json: bool) -> Iterator[tuple[Template, Listing]]:
        """What each of the site's wrappers that fits makes of the page. One that gains a column is saved."""
        for template in list(self._templates.of(visit.site.id)):
            wrapper, width = template.wrapper, len(template.wrapper.columns)
            if isinstance(wrapper, JsonWrapper) == is_json and (listing := wrapper.apply(page)):
                if len(wrapper.columns) != width:
                    self._templates.save(visit.site.id, template)
                yield template, listing

    def _by_new_template(
        self, visit: Visit, page: Page, is_json: bool, rival: Listing | None = None
    ) -> tuple[Template, Listing] | None:
        """`rival` is what a known wrapper makes of the page: no rows, or rows that lack a column."""
        wrapper = (infer_json_wrapper if is_json else infer_wrapper)(page, visit.site.choices.rows)
        listing = wrapper and wrapper.apply(page)
        if not (wrapper and listing and listing.rows):
            return None
        if self._one_list_a_site and self._templates.of(visit.site.id):
            if (listing := self._as_successor(visit, page, wrapper, listing, rival)) is None:
                return None
            if visit in self._first_pages:
                visit.site.memory.redesigned = visit.run_number
        template = Template(wrapper, key_column(listing))
        self._templates.save(visit.site.id, template)
        self._stats["wrappers/inferred"] += 1
        return template, listing

    def _as_successor(
        self, visit: Visit, page: Page, wrapper: Wrapper | JsonWrapper, listing: Listing, rival: Listing | None
    ) -> Listing | None:
        """The rows under the old columns' names, if they are the site's list and better than the rival's."""
        site, recalled = visit.site, self._known.recall(visit, listing)
        old = self._templates.of(site.id)[0].wrapper.columns
        is_named = bool(site.choices.rows) and rival is None
        if not (is_named or _is_same_list(page, old, listing, bool(recalled), doubted=rival is not None)):
            return None
        wrapper.inherit(old, listing, recalled)
        listing = wrapper.apply(page) or listing
        is_no_better = rival and rival.rows and len(emptied_columns(site, listing)) >= len(emptied_columns(site, rival))
        return None if is_no_better else listing


def _carrying_heading(find: Callable[[], Pager], page: Page, wrapper: Wrapper) -> Pager:
    pager, heading = find(), wrapper.last_heading(page)
    return replace(pager, next=with_open_heading(page, pager.next, heading)) if pager.next and heading else pager


def _loads_its_rows(page: Page, pager: Callable[[], Pager]) -> bool:
    """Whether its rows are in the reply to the request that its pager gives."""
    following = pager().next if page.rendered or system_pager(page) else None
    return bool(following and following.memo.get("first"))


def _is_same_list(page: Page, old: list[Column], new: Listing, has_known_rows: bool, *, doubted: bool) -> bool:
    """A sidebar may have known rows or the same kinds of column, so in doubt it takes all three signs."""
    kinds = {column.role for column in old} & {Role.TITLE, Role.DATE, Role.PRICE}
    signs = (has_known_rows, kinds <= {column.role for column in new.columns}, not _is_aside(page))
    shows_gate = json_of(page) is None and gate_in_place_of_list(page) not in (None, Gate.SHELL)
    return sum(signs) >= len(signs) - (not (doubted or shows_gate))


def _is_aside(page: Page) -> bool:
    return json_of(page) is None and not is_list_page(page)


def notices_in_rows(visit: Visit, found: ListPage) -> Iterator[tuple[SeenRow, Page]]:
    """The rows of a JSON list that hold their notices' HTML and have no other page, each with that as a page."""
    if json_of(visit.page) is None or visit.site.detail:
        return
    for seen in found.rows:
        if not (seen.row.link or seen.opens) and (notice := notice_in(seen.row.fields, visit.page)):
            yield seen, notice
