"""Pages that stand in place of the one asked for: a CAPTCHA, a login, a maintenance note, a script's empty shell."""

from enum import StrEnum

from webcrawl.dom.content import content_of, title_of
from webcrawl.dom.visible import text_of
from webcrawl.page import Page
from webcrawl.text.normalize import fold
from webcrawl.words import pattern

__all__ = ["Gate", "asks_password", "gate_in_place_of_detail", "gate_in_place_of_list", "is_bare", "says"]

_BRIEF = 400  # characters of text; a gate says little
_BARE = 10
_SHELL = 200  # characters of text, links included
_OPENING = 2000  # characters of content, in which a gate says what it is


class Gate(StrEnum):
    CAPTCHA = "a CAPTCHA or a check for robots"
    LOGIN = "a login form"
    MAINTENANCE = "a note that the site is out of service"
    NOTHING = "a note that there are no results"
    SHELL = "an empty shell that scripts would fill"


def gate_in_place_of_list(page: Page) -> Gate | None:
    """What a page that should have shown a list, and did not, shows instead."""
    said = _said(page)
    if says("captcha", said) or _has_challenge(page):
        return Gate.CAPTCHA
    if says("maintenance", said):
        return Gate.MAINTENANCE
    if says("nothing", said):
        return Gate.NOTHING
    if asks_password(page) or (len(said) < _BRIEF and says("wall", said)):
        return Gate.LOGIN
    return Gate.SHELL if _is_shell(page) else None


def gate_in_place_of_detail(page: Page) -> Gate | None:
    """The same for a page that may say anything, so only plain cases count."""
    if len(content_of(page)) > _BRIEF or next(page.tree.iter("textarea", "table", "article"), None) is not None:
        return None
    said = _said(page)
    if says("captcha", said):
        return Gate.CAPTCHA
    if asks_password(page) and says("login", fold(f"{title_of(page)} {page.url}")):
        return Gate.LOGIN
    return Gate.MAINTENANCE if says("maintenance", said) and len(text_of(page.tree)) < _SHELL else None


def is_bare(page: Page) -> bool:
    """Whether a page that may say anything has scripts, and next to nothing of its own."""
    if "<script" not in page.text or len(content_of(page)) > _SHELL:
        return False
    return len(text_of(page.tree)) < _BARE or _has_empty_mount(page)


def _is_shell(page: Page) -> bool:
    has_script = page.tree.find(".//script") is not None
    return has_script and (len(text_of(page.tree)) < _SHELL or _has_empty_mount(page))


def _said(page: Page) -> str:
    return fold(f"{title_of(page) or ''} {content_of(page)[:_OPENING]}")


def says(subject: str, text: str) -> bool:
    return bool(pattern("gates", subject).search(text))


def asks_password(page: Page) -> bool:
    return any(field.get("type", "").lower() == "password" for field in page.tree.iter("input"))


def _has_challenge(page: Page) -> bool:
    """A CAPTCHA widget that is not just part of a login or comment form."""
    named = (f"{node.get('class')} {node.get('id')} {node.get('src')}" for node in page.tree.iter("div", "img", "form"))
    in_form = asks_password(page) or page.tree.find(".//textarea") is not None
    return not in_form and any(says("widgets", names.lower()) for names in named)


def _has_empty_mount(page: Page) -> bool:
    """An element that a script is to render into, or a placeholder that it is to replace."""
    empty = (node for node in page.tree.iter("div", "ul", "tbody") if not len(node) and not (node.text or "").strip())
    mounts = any(says("mounts", (node.get("id") or "").lower()) for node in empty)
    return mounts or "{{" in content_of(page) or says("loading", _said(page))
