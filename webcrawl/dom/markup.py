"""What an element's tag, class and id say of it."""

import re
from functools import lru_cache

from webcrawl.parsing import Element
from webcrawl.words import pattern

FORMATTING = frozenset("b big em font i mark nobr s small strong sub sup u wbr".split())
HEADINGS = frozenset("h1 h2 h3 h4 h5 h6".split())
LINKING = frozenset({"href", "onclick", "data-href", "data-url", "data-link"})

_DIGITS = re.compile(r"\d+")
_NAME_PARTS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
_GENERATED = re.compile(r"(?:\d+[a-zA-Z]+){2}|[a-fA-F\d]{8}")
_SCRIPTED_LINK = re.compile(
    r"""(?:location(?:\.href)?\s*=|(?:open|assign|replace)\s*\()\s*['"]([^'"\s]+)['"]\s*(?!\s*\+)"""
    r"""|\(\s*['"]((?:https?:|\.{0,2}/)[^'"\s]+|[^'"\s]+\.(?:s?html?|aspx?|jsp|php|do|action)(?:\?[^'"\s]*)?)['"]\s*[,)]"""
)


def step_of(element: Element) -> str:
    """The tag with its first telling class: the same for the elements that one line of a template makes."""
    return step(str(element.tag), element.get("class"))


def landmark_of(element: Element) -> str:
    """`step_of`, and whatever else tells two containers apart."""
    tag = element.tag
    if tag in ("html", "body"):
        return str(tag)
    step, name = step_of(element), element.get("id")
    if name and not _DIGITS.search(name):
        return f"{step}#{name}"
    return f"{step}@{width}" if step == tag and (width := element.get("width")) else step


def is_named(element: Element, subject: str, kind: str) -> bool:
    """Whether a word of its class or id is in the list `kind` of words/`subject`.toml."""
    return has_name(element.get("class"), element.get("id"), subject, kind)


def href_of(element: Element) -> str | None:
    """Where a click on the element leads, if that is written in the element itself."""
    href = element.get("href", "")
    if href and _is_address(href):
        return href
    script = f"{href};{element.get('onclick', '')}"
    if len(script) > 8 and (match := _SCRIPTED_LINK.search(script)):
        return match[1] or match[2]
    return element.get("data-href") or element.get("data-url") or element.get("data-link")


def _is_address(href: str) -> bool:
    return "javascript:" not in href[:16].lower() and (href[0] != "#" or href[1:2] in ("/", "!"))


@lru_cache(maxsize=8192)
def step(tag: str, classes: str | None) -> str:
    states = pattern("columns", "states")
    for name in (classes or "").split():
        if not (states.fullmatch(name.lower()) or _GENERATED.search(name)):
            return f"{tag}.{_DIGITS.sub('', name)}"
    return tag


@lru_cache(maxsize=8192)
def has_name(classes: str | None, name: str | None, subject: str, kind: str) -> bool:
    if not (classes or name):
        return False
    wanted = pattern(subject, kind)
    # "has-sidebar" is on the column beside the sidebar.
    names = (n for n in f"{classes or ''} {name or ''}".split() if not n.startswith(("has", "with", "no-", "no_")))
    return any(
        wanted.fullmatch(part.lower())
        for one in names
        if not _GENERATED.search(one)
        for part in _NAME_PARTS.findall(one)
    )
