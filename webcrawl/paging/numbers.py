"""Runs of page numbers: which one is the present page, and which link follows it."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

from webcrawl.dom.markup import is_named
from webcrawl.page import Page
from webcrawl.paging.addresses import is_same_page, page_number, step_between
from webcrawl.paging.controls import Control, Says
from webcrawl.parsing import Element

_MAX_RUNS = 200
_PLAIN_NUMBERS = re.compile(r"[\s\[\]()<>|·,.…第页]*(\d{1,6})[\s\[\]()<>|·,.…页]*")


@dataclass(frozen=True)
class Run:
    """`following` is None on the last page. It is `sure` if the run itself marks the present page."""

    holder: Element
    current: int
    following: Control | None
    sure: bool


def runs_of(page: Page, controls: list[Control]) -> list[Run]:
    groups: defaultdict[Element, list[Control]] = defaultdict(list)
    for control in controls:
        if control.says in (Says.NUMBER, Says.DOTS):
            groups[_holder(control.element)].append(control)
    likely = [(holder, group) for holder, group in groups.items() if len(group) > 1 or _may_be_one_of_two(group[0])]
    found = (_run(page, holder, group) for holder, group in likely[-_MAX_RUNS:])
    return [run for run in found if run]


def _may_be_one_of_two(control: Control) -> bool:
    """A lone number is a page's only in a list of two pages; others count replies."""
    return control.number in (1, 2)


def _holder(element: Element) -> Element:
    """The nearest ancestor that holds more than this one control."""
    node = element
    for parent in element.iterancestors():
        if len(parent) > 1 or (parent.text or "").strip(" \n\t\r[(") or (node.tail or "").strip(" \n\t\r])"):
            return parent
        node = parent
    return node


def _run(page: Page, holder: Element, group: list[Control]) -> Run | None:
    if len(holder) > 3000 or any(is_named(node, "paging", "other_class") for node in _near(holder)):
        return None
    linked = {control.element: control for control in group}
    shown = _shown(holder, linked)
    numbers = [number for number, _ in shown if number is not None]
    steps = [later - earlier for earlier, later in pairwise(numbers)]
    way = -1 if steps.count(-1) > steps.count(1) else 1
    if way not in steps and numbers != [2]:
        return None
    place = _marked(page, shown, way)
    sure = place is not None
    if place is None:
        return _by_address(page, holder, group, numbers)
    current = shown[place][0] or 0
    after = shown[place + 1 : place + 2]
    following = next((control for number, control in shown if number == current + way and control), None)
    if following is None and after and after[0][0] is None:
        following = after[0][1]
    return Run(holder, current, following, sure)


def _near(holder: Element) -> list[Element]:
    return [holder, *list(holder.iterancestors())[:4]]


def _shown(holder: Element, linked: dict[Element, Control]) -> list[tuple[int | None, Control | None]]:
    """The run's numbers and dots in order, each with its control if it is a link."""
    shown: list[tuple[int | None, Control | None]] = []

    def note(text: str | None) -> None:
        if text and (match := _PLAIN_NUMBERS.fullmatch(text)):
            shown.append((int(match[1]), None))

    note(holder.text)
    for child in holder:
        control = next((linked[node] for node in child.iter() if node in linked), None)
        if control:
            shown.append((control.number, control))
        elif child.tag != "select":
            note(re.sub(r"\(\w+\)", "", "".join(map(str, child.itertext()))))
        note(child.tail)
    return shown


def _marked(page: Page, shown: list[tuple[int | None, Control | None]], way: int) -> int | None:
    """The place of the present page: the number that is marked, is no link, or links here."""

    def in_turn(place: int) -> bool:
        number = shown[place][0] or 0
        before, after = shown[max(place - 1, 0)][0], shown[min(place + 1, len(shown) - 1)][0]
        return before == number - way or after == number + way or (before is None and place > 0)

    for is_current in (_has_mark, lambda _, control: control is None, _leads_nowhere):
        places = [n for n, (number, control) in enumerate(shown) if number is not None and is_current(page, control)]
        places = [place for place in places if in_turn(place)]
        if len(places) == 1:
            return places[0]
    return None


def _has_mark(page: Page, control: Control | None) -> bool:
    if control is None:
        return False
    element, parent = control.element, control.element.getparent()
    nodes = [element, *element[:1], *([parent] if parent is not None and len(parent) == 1 else [])]
    return any(is_named(node, "paging", "current_class") or node.get("aria-current") for node in nodes)


def _leads_nowhere(page: Page, control: Control | None) -> bool:
    if control is None or control.element.get("onclick"):
        return False
    href = (control.element.get("href") or "#").strip()
    return (
        href == "#"
        or href.startswith(("javascript:void", "javascript:;"))
        or is_same_page(page.url, page.link(href) or "")
    )


def _by_address(page: Page, holder: Element, group: list[Control], numbers: list[int]) -> Run | None:
    """Where no number is marked, the one whose address is a step on from ours is next."""
    for control in group:
        url = page.link(control.element.get("href"))
        if (
            url
            and control.number
            and step_between(page.url, url) == 1
            and control.number <= (page_number(url) or 10**6) + 1
        ):
            return Run(holder, control.number - 1, control, sure=False)
    return None
