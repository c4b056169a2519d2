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
from webcrawl.paging.loaders import plain_submission
from webcrawl.paging.scripts import request_of
from webcrawl.paging.surroundings import with_wrapping
from webcrawl.parsing import Element
from webcrawl.scripting import Caution, click, script_of
from webcrawl.text.normalize import fold
from webcrawl.urls import without_fragment
from webcrawl.words import pattern

_MAX_LABEL = 40
_MAX_HINT = 80  # characters in a title or an alt
_MAX_CHILDREN = 4  # a link with more is a card, not a control
_MAX_FIRST_LABEL = 11
_URL_ATTRIBUTES = ("data-href", "data-url", "data-next", "data-next-url", "hx-get", "data-hx-get", "tagname")
_NUMBER = re.compile(r"[\[(<第]? ?(?:page |seite )?(\d{1,6}) ?[\])>页]?[,.]?")
_PAGE_ADDRESS = re.compile(r"(?:/page/|[?&]paged?=)\d")
_HINT = re.compile(r"[Nn]e?xt|NEXT|[Oo]lder|OLDER|xyy|/page/|paged?=")
_SCRIPTED = etree.XPath("//*[@onclick]")
_ARROWS = re.compile(r"^[\W_]+|[\W_]+$")
_ROW_COUNT = re.compile(r"^\d{1,4} | \d{1,4}$")
_ONE_ARROW = frozenset(">›→▶►▸❯⟩〉⇒⇨➔➜➤＞") | {"->", "-->"}
_TWO_ARROWS = frozenset({"»", ">>", "››", "≫", "》", "> >"})


class Meaning(Enum):
    NEXT = auto()
    OLDER = auto()
    EARLIER = auto()
    NEWER = auto()
    MORE = auto()  # of this list, of another, or of a story
    LAST = auto()
    OTHER = auto()  # the next of something else
    ARROW = auto()
    ARROWS = auto()  # the next page, the next ten, or the last
    DOTS = auto()
    NUMBER = auto()
    ADDRESS = auto()  # only its address says that it is a page
    NOTHING = auto()


_WORDED = (Meaning.NEXT, Meaning.OLDER, Meaning.EARLIER, Meaning.NEWER, Meaning.LAST, Meaning.MORE)
_COUNTED = (Meaning.NEXT, Meaning.OLDER, Meaning.NEWER)  # may say how many rows: "older 50"


@dataclass(slots=True)
class Control:
    element: Element
    says: Meaning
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
    controls = (_control(element, label) for element in _clickable(page) if (label := _label(element)) is not None)
    return [control for control in controls if control and (control.says is not Meaning.NOTHING or control.marked_next)]


def calls_missing_function(page: Page) -> bool:
    """Whether a control that may lead on calls a function that the page's scripts do not define."""
    onward = (one.element for one in controls_of(page) if one.says in (Meaning.NEXT, Meaning.ARROW, Meaning.NUMBER))
    scripted = [
        node for node in onward if script_of(node) and not page.link(node.get("href", "#").partition("#")[0] or None)
    ]
    effects = (click(page, node, Caution.GUESSING) for node in scripted)
    return any(one.unknown_calls and not any(one.requests) for one in effects)


def _control(element: Element, label: str) -> Control | None:
    says, number = meaning(label)
    if says is Meaning.NOTHING and not _HINT.search(_attribute_text(element, label)):
        return None
    control = Control(element, says, number)
    if says in (Meaning.NOTHING, Meaning.MORE, Meaning.ARROW, Meaning.ARROWS):
        _read_hints(control, worded=says in (Meaning.NOTHING, Meaning.MORE) and any(map(str.isalnum, label)))
    if control.says is Meaning.NOTHING and _PAGE_ADDRESS.search(element.get("href") or ""):
        control.says = Meaning.ADDRESS
    return control


def target_of(page: Page, element: Element) -> Fetch | None:
    """The request behind a link or a button, if it can be had without a browser."""
    href = (element.get("href") or "").strip()
    if href and not href.lower().startswith(("#", "javascript:")):
        url = page.link(href)
        return Fetch(without_fragment(url)) if url else None
    if script_of(element) or element.get("name") or element.get("formaction"):
        return request_of(page, element) or _target_in_attributes(page, element)
    return _target_in_attributes(page, element) or plain_submission(page, element)


def _target_in_attributes(page: Page, element: Element) -> Fetch | None:
    values = (value for name in _URL_ATTRIBUTES if (value := element.get(name)) and re.search(r"[/?]", value))
    return next((Fetch(url) for url in map(page.link, values) if url), None)


@lru_cache(maxsize=4096)
def meaning(label: str) -> tuple[Meaning, int | None]:
    text = fold(label)
    if match := _NUMBER.fullmatch(text):
        return Meaning.NUMBER, int(match[1])
    signs = text.strip("[]() ")
    if signs in _ONE_ARROW or signs in _TWO_ARROWS:
        return Meaning.ARROW if signs in _ONE_ARROW else Meaning.ARROWS, None
    if signs in ("...", ".."):
        return Meaning.DOTS, None
    words = _ARROWS.sub("", text)
    says = _meaning_of_words(words)
    if says is Meaning.NOTHING and (uncounted := _meaning_of_words(_ROW_COUNT.sub("", words))) in _COUNTED:
        return uncounted, None
    return says, None


def _meaning_of_words(words: str) -> Meaning:
    if not _any_word().match(words):
        return Meaning.NOTHING
    if pattern("paging", "other").match(words):
        return Meaning.OTHER
    return next((says for says in _WORDED if pattern("paging", says.name.lower()).fullmatch(words)), Meaning.NOTHING)


@cache
def _any_word() -> re.Pattern[str]:
    return re.compile("|".join(pattern("paging", says.name.lower()).pattern for says in (*_WORDED, Meaning.OTHER)))


def links_to_first(page: Page) -> Iterator[str]:
    """The links to a page 1, but for this page's own."""
    for anchor in page.tree.iter("a"):
        label = _ARROWS.sub("", (anchor.text or "").lower())
        if label == "1" or (len(label) <= _MAX_FIRST_LABEL and pattern("paging", "first").fullmatch(label)):
            url = without_fragment(page.link(anchor.get("href")) or "")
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


def _label(element: Element) -> str | None:
    """What the element shows; None if that is too much for a control."""
    if len(element) > _MAX_CHILDREN:
        return None
    if len(element):
        text = etree.tostring(element, method="text", encoding="unicode", with_tail=False)
    else:
        text = element.text or element.get("value") or ""
    label = " ".join(text.split())
    return label if len(label) <= _MAX_LABEL else None


def _attribute_text(element: Element, label: str) -> str:
    """Where a control whose label says nothing may have a hint. It spares most links a closer look."""
    parent = element.getparent()
    marks = f"{element.values()} {'' if parent is None else parent.get('class')}"
    if label:
        return marks
    if not len(element):
        return f"{marks} {meaning(_first_attribute(element, 'title', 'aria-label'))[0].name}"
    hints = (_first_attribute(node, "alt", "title", "aria-label") for node in (element, element[0]))
    return f"{marks} {element[0].values()} {[meaning(hint)[0].name for hint in hints if len(hint) < _MAX_LABEL]}"


def _first_attribute(element: Element, *names: str) -> str:
    return next(filter(None, map(element.get, names)), "")


def _read_hints(control: Control, *, worded: bool) -> None:
    """What a control that shows an arrow, a picture or unknown words says of itself elsewhere."""
    element = control.element
    nodes = with_wrapping(element, children=2)
    control.marked_next = "next" in (element.get("rel") or "").lower().split() or any(map(is_named_next, nodes))
    if worded and not control.marked_next:
        return
    for node in nodes:
        hint = _first_attribute(node, "title", "aria-label", "alt")
        says = meaning(re.split(r" [-–(] ?", hint)[0])[0] if 0 < len(hint) < _MAX_HINT else Meaning.NOTHING
        if says in (Meaning.NEXT, Meaning.OLDER, Meaning.LAST, Meaning.OTHER):
            control.says = says
            return
        control.marked_next |= "next" in (node.get("src") or "").rpartition("/")[2].lower()
