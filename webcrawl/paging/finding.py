"""The pager of an HTML page."""

from dataclasses import replace
from itertools import chain

from webcrawl.dom.markup import is_named
from webcrawl.dom.selectors import compile_selector
from webcrawl.dom.visible import text_of
from webcrawl.fetch import TURN, Fetch
from webcrawl.page import Page, view
from webcrawl.paging.addresses import is_same_page, step_between
from webcrawl.paging.choosing import MIN_SCORE, Choice, choices, declared_next
from webcrawl.paging.controls import Control, Meaning, controls_of, target_of
from webcrawl.paging.embedded import with_embedded_rows
from webcrawl.paging.numbers import NumberRun, runs_of
from webcrawl.paging.pager import Pager
from webcrawl.paging.surroundings import is_named_pager, with_ancestors
from webcrawl.paging.systems import system_pager, widget_pager
from webcrawl.paging.totals import stated, stated_page, text_around
from webcrawl.parsing import Element
from webcrawl.scripting import script_of

_PAGER_LEVELS = 3  # from a control up to the box that holds its numbers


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
    boxes = (node for node in page.tree.iter("div", "ul", "nav") if len(node) < 2 and node.keys())
    return any(_has_bound_click(page, control) for control in controls_of(page)) or any(map(_is_placeholder, boxes))


def _has_bound_click(page: Page, control: Control) -> bool:
    """A live "next" that names no target: a script elsewhere must be listening."""
    if control.says not in (Meaning.NEXT, Meaning.OLDER) or control.is_disabled:
        return False
    return not target_of(page, control.element) and not _says_last(text_around([control.element]))


def _is_placeholder(box: Element) -> bool:
    is_empty = not len(box) and not (box.text or "").strip()
    return is_named(box, "paging", "loader_class") or (is_empty and is_named_pager(box))


def _chosen(page: Page, selector: str) -> Pager:
    chosen = compile_selector(selector)(page.tree)
    for element in chosen:
        for control in (element, *element.iterdescendants("a"), *element.iterancestors("a")):
            if not Control(control, Meaning.NEXT).is_disabled and (fetch := target_of(page, control)):
                return _with_totals(fetch, [element])
    return Pager(is_unmatched=not chosen)


def _inferred(page: Page) -> Pager:
    controls = controls_of(page)
    runs = runs_of(page, controls)
    likely = (choice for choice in choices(page, controls, runs) if choice.score >= MIN_SCORE)
    best = min(likely, key=lambda choice: (not choice.fetch, -choice.score), default=None)
    if best is None:
        return _without_next_control(page, controls, runs)
    pager = replace(_with_totals(best.fetch, [best.element]), pages_ahead=_pages_ahead(best.element, runs))
    return pager if best.fetch else replace(pager, stuck=_why_stuck(page, best, runs))


def _pages_ahead(control: Element, runs: list[NumberRun]) -> int | None:
    around = set(with_ancestors(control, _PAGER_LEVELS))
    near = (run for run in runs if run.marks_current and {run.container, run.container.getparent()} & around)
    return next((run.ahead for run in near), None)


def _without_next_control(page: Page, controls: list[Control], runs: list[NumberRun]) -> Pager:
    """A page with a pager that does not lead on is the last, whatever its head says."""
    numbers = (run.container for run in runs if run.marks_current)
    words = (control.element for control in controls if control.says in (Meaning.NEXT, Meaning.LAST))
    part = next(chain(numbers, words), None)
    if part is not None:
        return replace(_with_totals(None, [part]), pages_ahead=0)
    leads_back = any(control.says in (Meaning.EARLIER, Meaning.NEWER) for control in controls)
    return _with_totals(None if leads_back else _next_by_head(page), [])


def _next_by_head(page: Page) -> Fetch | None:
    declared = declared_next(page)
    return Fetch(declared) if declared and step_between(page.url, declared) == 1 else None


def _why_stuck(page: Page, best: Choice, runs: list[NumberRun]) -> str | None:
    """For a control with no request. None if it is only a label that is left on the last page."""
    has_later_number = any(run.following for run in runs)
    label = text_of(best.element) or ("next" if has_later_number else "")
    is_live = _is_live(page, best.element) or (has_later_number and "<script" in page.text)
    if label and is_live and not _says_last(text_around([best.element])):
        return f"its '{label}' runs a script that we cannot follow"
    return None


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
