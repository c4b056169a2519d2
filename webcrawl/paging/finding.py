"""The pager of an HTML page."""

from dataclasses import replace

from webcrawl.dom.markup import is_named
from webcrawl.dom.selectors import compile_selector
from webcrawl.dom.visible import text_of
from webcrawl.fetch import TURN, Fetch
from webcrawl.page import Page, view
from webcrawl.paging.addresses import is_same_page, step_between
from webcrawl.paging.choosing import ENOUGH, choices, declared_next
from webcrawl.paging.controls import Control, Says, controls_of, target_of
from webcrawl.paging.embedded import with_embedded_rows
from webcrawl.paging.numbers import runs_of
from webcrawl.paging.pager import Pager
from webcrawl.paging.scripts import script_of
from webcrawl.paging.systems import system_pager, widget_pager
from webcrawl.paging.totals import stated, stated_page, text_around
from webcrawl.parsing import Element


def find_pager(page: Page, next: str | None = None) -> Pager:
    """`next` is CSS or XPath for the control that leads on, which overrules inference."""
    if page.rendered:
        own = _inferred(page)
        has_turned = page.rendered.onward or (page.request and page.request.method == TURN)
        return replace(own, next=page.rendered.onward, stuck=None if has_turned else own.stuck)
    if next:
        return _chosen(with_embedded_rows(page), next)
    return _own(page)


@view
def _own(page: Page) -> Pager:
    scripted = system_pager(page)
    if scripted and (scripted.next is None or scripted.next.memo):
        return scripted
    shown = _inferred(with_embedded_rows(page))
    if scripted:
        return replace(scripted, next=shown.next or scripted.next)
    return shown if shown.next else widget_pager(page) or shown


def may_page_by_script(page: Page) -> bool:
    """Whether only a browser can tell if it goes on: it has a bound click, or a place for a pager or a loader."""
    if "<script" not in page.text or system_pager(page):
        return False
    inert = (
        c
        for c in controls_of(page)
        if c.says in (Says.NEXT, Says.OLDER) and not c.is_disabled and not target_of(page, c.element)
    )
    if any(not _says_last(text_around([control.element])) for control in inert):
        return True
    boxes = (node for node in page.tree.iter("div", "ul", "nav") if len(node) < 2 and node.keys())
    return any(
        is_named(node, "paging", "loader_class")
        or (not len(node) and not (node.text or "").strip() and is_named(node, "paging", "pager_class"))
        for node in boxes
    )


def _chosen(page: Page, selector: str) -> Pager:
    chosen = compile_selector(selector)(page.tree)
    for element in chosen:
        for control in (element, *element.iterdescendants("a"), *element.iterancestors("a")):
            if not Control(control, Says.NEXT).is_disabled and (fetch := target_of(page, control)):
                return _with_totals(fetch, [element])
    return Pager(is_unmatched=not chosen)


def _inferred(page: Page) -> Pager:
    controls = controls_of(page)
    runs = runs_of(page, controls)
    ranked = sorted(
        (c for c in choices(page, controls, runs) if c.score >= ENOUGH), key=lambda c: (not c.fetch, -c.score)
    )
    if not ranked:
        parts = [run.holder for run in runs if run.sure] or [
            c.element for c in controls if c.says in (Says.NEXT, Says.LAST)
        ]
        declared = declared_next(page)
        # A page with a pager that does not lead on is the last, whatever its head says.
        trusted = declared and not parts and not any(c.says in (Says.EARLIER, Says.NEWER) for c in controls)
        following = Fetch(declared) if declared and trusted and step_between(page.url, declared) == 1 else None
        return _with_totals(following, parts[:1])
    best = ranked[0]
    pager = _with_totals(best.fetch, [best.element])
    label = text_of(best.element) or ("next" if any(run.following for run in runs) else "")
    is_live = _is_live(page, best.element) or ("<script" in page.text and any(run.following for run in runs))
    if best.fetch is None and label and is_live and not _says_last(text_around([best.element])):
        return replace(pager, stuck=f"its '{label}' runs a script that we cannot follow")
    return pager


def _with_totals(fetch: Fetch | None, elements: list[Element]) -> Pager:
    text = text_around(elements)
    # A button that posts a form is often left working on the last page.
    return Pager(
        None if fetch and fetch.body and _says_last(text) else fetch,
        stated(text, "total_rows"),
        stated(text, "total_pages"),
    )


def _says_last(text: str) -> bool:
    pages = stated(text, "total_pages")
    return pages is not None and pages in (1, stated_page(text))


def _is_live(page: Page, element: Element) -> bool:
    """Whether a click would do something, as against a label that is left on the last page."""
    script = script_of(element).replace("void(0)", "").replace("return false", "").strip("; ")
    wired = any(name.startswith(("data-", "@", "v-on", "ng-")) for name in element.keys())  # noqa: SIM118
    href = element.get("href")
    leads_here = bool(href and href[0] != "#" and is_same_page(page.url, page.link(href) or ""))
    return not leads_here and (wired or element.tag == "button" or (bool(script) and "alert(" not in script))
