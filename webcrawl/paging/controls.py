"""The links and buttons of a page that could belong to a pager, with what each says."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, lru_cache

from lxml import etree

from webcrawl.dom.markup import is_named
from webcrawl.fetch import Fetch
from webcrawl.page import Page
from webcrawl.paging.scripts import request_of, script_of
from webcrawl.parsing import Element
from webcrawl.text.normalize import fold
from webcrawl.words import pattern

_MAX_LABEL = 40
_NUMBER = re.compile(r"[\[(<第]? ?(?:page |seite )?(\d{1,6}) ?[\])>页]?[,.]?")
_PAGE_ADDRESS = re.compile(r"(?:/page/|[?&]paged?=)\d")
_HINT = re.compile(r"[Nn]e?xt|NEXT|[Oo]lder|OLDER|xyy|/page/|paged?=")
_SCRIPTED = etree.XPath("//*[@onclick]")
_ARROWS = re.compile(r"^[\W_]+|[\W_]+$")
_ONE_ARROW = frozenset(">›→▶►▸❯⟩〉⇒⇨➔➜➤＞") | {"->", "-->"}
_TWO_ARROWS = frozenset({"»", ">>", "››", "≫", "》", "> >"})


class Says(Enum):
    NEXT = auto()
    OLDER = auto()
    EARLIER = auto()
    NEWER = auto()
    LAST = auto()
    OTHER = auto()  # the next of something else
    ARROW = auto()
    ARROWS = auto()  # the next page, the next ten, or the last
    DOTS = auto()
    NUMBER = auto()
    ADDRESS = auto()  # only its address says that it is a page
    NOTHING = auto()


@dataclass(slots=True)
class Control:
    element: Element
    says: Says
    number: int | None = None
    marked_next: bool = False  # by its class

    @property
    def is_disabled(self) -> bool:
        nodes = (self.element, self.element.getparent())
        return any(
            node is not None
            and (
                is_named(node, "paging", "disabled_class")
                or "disabled" in node.attrib
                or node.get("aria-disabled") == "true"
            )
            for node in nodes
        )


def controls_of(page: Page) -> list[Control]:
    controls = []
    for element in _clickable(page):
        label = _label(element)
        if len(label) > _MAX_LABEL:
            continue
        says, number = meaning(label)
        if says is Says.NOTHING and not _HINT.search(_marks(element, label)):
            continue
        control = Control(element, says, number)
        if says in (Says.NOTHING, Says.ARROW, Says.ARROWS):
            _read_hints(control, worded=says is Says.NOTHING and any(map(str.isalnum, label)))
        if control.says is Says.NOTHING and _PAGE_ADDRESS.search(element.get("href") or ""):
            control.says = Says.ADDRESS
        if control.says is not Says.NOTHING or control.marked_next:
            controls.append(control)
    return controls


def target_of(page: Page, element: Element) -> Fetch | None:
    """The request behind a link or a button, if it can be had without a browser."""
    href = (element.get("href") or "").strip()
    if href and href[0] != "#" and not href.lower().startswith("javascript:"):
        return ((url := page.link(href)) and Fetch(url.partition("#")[0])) or None
    if fetch := request_of(page, element) if script_of(element) or element.get("name") else None:
        return fetch
    noted = (element.get(name) for name in ("data-href", "data-url", "data-next", "tagname"))
    return next(
        (Fetch(url) for value in noted if value and re.search(r"[/?]", value) and (url := page.link(value))), None
    )


@lru_cache(maxsize=4096)
def meaning(label: str) -> tuple[Says, int | None]:
    text = fold(label)
    if match := _NUMBER.fullmatch(text):
        return Says.NUMBER, int(match[1])
    signs = text.strip("[]() ")
    if signs in _ONE_ARROW or signs in _TWO_ARROWS:
        return Says.ARROW if signs in _ONE_ARROW else Says.ARROWS, None
    if signs in ("...", ".."):
        return Says.DOTS, None
    words = _ARROWS.sub("", text)
    if not _any_word().match(words):
        return Says.NOTHING, None
    if pattern("paging", "other").match(words):
        return Says.OTHER, None
    kinds = (Says.NEXT, Says.OLDER, Says.EARLIER, Says.NEWER, Says.LAST)
    return next((says for says in kinds if pattern("paging", says.name.lower()).fullmatch(words)), Says.NOTHING), None


@cache
def _any_word() -> re.Pattern[str]:
    return re.compile(
        "|".join(pattern("paging", kind).pattern for kind in ("next", "older", "earlier", "newer", "last", "other"))
    )


def links_to_first(page: Page) -> Iterator[str]:
    """The links to a page 1, but for this page's own."""
    for anchor in page.tree.iter("a"):
        label = _ARROWS.sub("", (anchor.text or "").lower())
        if label == "1" or (len(label) < 12 and pattern("paging", "first").fullmatch(label)):
            url = (page.link(anchor.get("href")) or "").partition("#")[0]
            if url and url != page.url:
                yield url


def is_named_next(element: Element) -> bool:
    return is_named(element, "paging", "next_class") and not is_named(element, "paging", "previous_class")


def _clickable(page: Page) -> Iterator[Element]:
    yield from page.tree.iter("a", "button")
    yield from (
        field for field in page.tree.iter("input") if field.get("type", "").lower() in ("submit", "button", "image")
    )
    yield from (node for node in _SCRIPTED(page.tree) if node.tag not in ("a", "button", "input"))


def _label(element: Element) -> str:
    text = element.text or element.get("value") or ""
    if len(element):
        text = (
            "-" * 99
            if len(element) > 4
            else etree.tostring(element, method="text", encoding="unicode", with_tail=False)
        )
    return " ".join(text.split())


def _marks(element: Element, label: str) -> str:
    """Where a control whose label says nothing may have a hint. It spares most links a closer look."""
    parent = element.getparent()
    marks = f"{element.values()} {'' if parent is None else parent.get('class')}"
    if label or not len(element):
        return marks if label else f"{marks} {meaning(element.get('title') or element.get('aria-label') or '')[0].name}"
    hints = (node.get("alt") or node.get("title") or node.get("aria-label") or "" for node in (element, element[0]))
    return f"{marks} {element[0].values()} {[meaning(hint)[0].name for hint in hints if len(hint) < _MAX_LABEL]}"


def _read_hints(control: Control, *, worded: bool) -> None:
    """What a control that shows an arrow, a picture or unknown words says of itself elsewhere."""
    element = control.element
    parent = element.getparent()
    nodes = [element, *element[:2], *([parent] if parent is not None and len(parent) == 1 else [])]
    control.marked_next = "next" in (element.get("rel") or "").lower().split() or any(map(is_named_next, nodes))
    if worded and not control.marked_next:
        return
    for node in nodes:
        hint = node.get("title") or node.get("aria-label") or node.get("alt")
        says = meaning(re.split(r" [-–(] ?", hint)[0])[0] if hint and len(hint) < 80 else Says.NOTHING
        if says in (Says.NEXT, Says.OLDER, Says.LAST, Says.OTHER):
            control.says = says
            return
        control.marked_next |= "next" in (node.get("src") or "").rpartition("/")[2].lower()
