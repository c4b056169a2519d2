"""Runs of page numbers: which one is the present page, and which link follows it."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from math import inf

from webcrawl.dom.markup import is_named
from webcrawl.page import Page
from webcrawl.paging.addresses import is_same_page, page_number, step_between
from webcrawl.paging.controls import Control, Meaning
from webcrawl.paging.surroundings import is_in_other_widget, with_wrapping
from webcrawl.parsing import Element

_MAX_RUNS = 200
_MAX_CHILDREN = 3000
_WIDGET_LEVELS = 4  # ancestors of a run that may name a calendar or a carousel
_PLAIN_NUMBERS = re.compile(r"[\s\[\]()<>|·,.…第页]*(\d{1,6})[\s\[\]()<>|·,.…页]*")


@dataclass(frozen=True)
class NumberRun:
    """`following` is None on the last page. With `marks_current`, the run itself marks the present page."""

    container: Element
    current: int
    following: Control | None
    marks_current: bool
    ahead: int = 0  # how many pages its last number lies beyond the present one


def runs_of(page: Page, controls: list[Control]) -> list[NumberRun]:
    groups: defaultdict[Element, list[Control]] = defaultdict(list)
    for control in controls:
        if control.says in (Meaning.NUMBER, Meaning.DOTS):
            groups[_container(control.element)].append(control)
    likely = [
        (container, group) for container, group in groups.items() if len(group) > 1 or _may_be_one_of_two(group[0])
    ]
    found = (_run(page, container, group) for container, group in likely[-_MAX_RUNS:])
    return [run for run in found if run]


def _may_be_one_of_two(control: Control) -> bool:
    """A lone number is a page's only in a list of two pages; others count replies."""
    return control.number in (1, 2)


def _container(element: Element) -> Element:
    """The nearest ancestor that holds more than this one control."""
    node = element
    for parent in element.iterancestors():
        if len(parent) > 1 or (parent.text or "").strip(" \n\t\r[(") or (node.tail or "").strip(" \n\t\r])"):
            return parent
        node = parent
    return node


def _run(page: Page, container: Element, group: list[Control]) -> NumberRun | None:
    if len(container) > _MAX_CHILDREN or is_in_other_widget(container, _WIDGET_LEVELS):
        return None
    shown = _shown(container, {control.element: control for control in group})
    direction = _direction([number for number, _ in shown if number is not None])
    if direction is None:
        return None
    place = _current_place(page, shown, direction)
    if place is None:
        return _by_address(page, container, group)
    current, last = shown[place][0] or 0, next(number for number, _ in reversed(shown) if number is not None)
    return NumberRun(container, current, _following(shown, place, direction), True, direction * (last - current))


def _direction(numbers: list[int]) -> int | None:
    """1 if the numbers count up, -1 if they count down, and None if they do not count."""
    steps = [later - earlier for earlier, later in pairwise(numbers)]
    direction = -1 if steps.count(-1) > steps.count(1) else 1
    return direction if direction in steps or numbers == [2] else None


def _following(shown: list[tuple[int | None, Control | None]], place: int, direction: int) -> Control | None:
    """The link of the next number, or else the dots that stand right after the present one."""
    wanted = (shown[place][0] or 0) + direction
    numbered = next((control for number, control in shown if number == wanted and control), None)
    return numbered or next((control for number, control in shown[place + 1 : place + 2] if number is None), None)


def _shown(container: Element, linked: dict[Element, Control]) -> list[tuple[int | None, Control | None]]:
    """The run's numbers and dots in order, each with its control if it is a link."""
    shown: list[tuple[int | None, Control | None]] = []

    def note(text: str | None) -> None:
        if text and (match := _PLAIN_NUMBERS.fullmatch(text)):
            shown.append((int(match[1]), None))

    note(container.text)
    for child in container:
        control = next((linked[node] for node in child.iter() if node in linked), None)
        if control:
            shown.append((control.number, control))
        elif child.tag != "select":
            note(re.sub(r"\(\w+\)", "", "".join(map(str, child.itertext()))))
        note(child.tail)
    return shown


def _current_place(page: Page, shown: list[tuple[int | None, Control | None]], direction: int) -> int | None:
    """The place of the present page: the number that is marked, is no link, or links here."""

    def in_turn(place: int) -> bool:
        number = shown[place][0] or 0
        before, after = shown[max(place - 1, 0)][0], shown[min(place + 1, len(shown) - 1)][0]
        return before == number - direction or after == number + direction or (before is None and place > 0)

    for is_current in (_has_mark, lambda _, control: control is None, _leads_nowhere):
        places = [n for n, (number, control) in enumerate(shown) if number is not None and is_current(page, control)]
        places = [place for place in places if in_turn(place)]
        if len(places) == 1:
            return places[0]
    return None


def _has_mark(page: Page, control: Control | None) -> bool:
    if control is None:
        return False
    nodes = with_wrapping(control.element, children=1)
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


def _by_address(page: Page, container: Element, group: list[Control]) -> NumberRun | None:
    """Where no number is marked, the one whose address is a step on from ours is next."""
    for control in group:
        url = page.link(control.element.get("href"))
        if not (url and control.number):
            continue
        if step_between(page.url, url) == 1 and control.number <= (page_number(url) or inf) + 1:
            return NumberRun(container, control.number - 1, control, marks_current=False)
    return None
