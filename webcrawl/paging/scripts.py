"""The request that a pager's control makes by script. The reply will show whether it was right, so we may guess."""

import re

from webcrawl.fetch import Fetch
from webcrawl.page import Page, view
from webcrawl.paging.addresses import is_parameter
from webcrawl.parsing import Element
from webcrawl.scripting import Caution, Effects, click, evaluate, script_of
from webcrawl.scripting.forms import form_of, option_value, submit
from webcrawl.scripting.values import as_text
from webcrawl.text.normalize import has_digit

_POSTBACK = re.compile(
    r"""(?:__doPostBack|WebForm_PostBackOptions)\(\s*\\?['"]([^'"\\]+)\\?['"]\s*,\s*\\?['"]([^'"\\]*)"""
)
_VALUE = r"""((?:'(?:[^'\\\n]|\\.){0,900}'|"(?:[^"\\\n]|\\.){0,900}"|[^;\n'"{}]){1,300})"""
_GOES_TO = re.compile(rf"location(?:\.href)?\s*=(?!=){_VALUE}|location\.(?:assign|replace)\s*\({_VALUE}\)")
_NOT_A_PAGE = re.compile("total|count|max|per|size", re.IGNORECASE)
_ENDING = 12  # characters of an address, in which it has its page's number


@view
def script_text(page: Page) -> str:
    return "\n".join(script.text or "" for script in page.tree.iter("script"))


def request_of(page: Page, control: Element, chosen: Element | None = None) -> Fetch | None:
    """What a click on the control asks for, or the choice of the option `chosen` in it."""
    script, own = script_of(control), _own_value(control, chosen)
    if match := _POSTBACK.search(script):
        return _submitted(page, control, {"__EVENTTARGET": match[1], "__EVENTARGUMENT": match[2]} | own)
    effects, value = Effects(), None if chosen is None else option_value(chosen)
    # A script's guards may go by totals that it only learns in a browser.
    for caution in (Caution.GUESSING, Caution.DOUBTING) if script else ():
        effects = click(page, control, caution, value=value)
        if fetch := _likeliest(effects):
            return fetch
    submits = own or control.get("formaction")
    return _guessed(page, effects) or (_submitted(page, control, own) if submits else None)


def link_request(page: Page, href: str) -> Fetch | None:
    url = page.link(href)
    return Fetch(url) if url else None


def address_for(script: str, number: int) -> str | None:
    """Where a pager widget's callback goes for this page, whatever it calls the number."""
    names = re.findall(r"[\w$.]*(?:[Cc]urr|[Pp]age|[Nn]um|[Ii]ndex)[\w$]*|\b[pn]\b", script)
    found = [evaluate(match[1] or match[2], dict.fromkeys(names, number)) for match in _GOES_TO.finditer(script)]
    return max(filter(None, reversed(found)), key=_ends_in_number, default=None)


def _ends_in_number(address: str) -> bool:
    return has_digit(address[-_ENDING:])


def _likeliest(effects: Effects) -> Fetch | None:
    """Of several addresses, the first is usually that of a special case: page 1."""
    requests = filter(None, reversed(effects.requests))
    return max(requests, key=lambda fetch: _ends_in_number(fetch.url), default=effects.filled)


def _guessed(page: Page, effects: Effects) -> Fetch | None:
    """For a function that we do not have: its number goes into the field that is named like a page's."""
    arguments = (as_text(one) for _, given in effects.unknown_calls for one in given)
    number = next((value for value in arguments if value and value.isdecimal()), None)
    fields = list(filter(_is_page_field, page.tree.iter("input")))
    if number is None or not fields:
        return None
    field = max(fields, key=lambda one: one.get("type", "").lower() == "hidden")
    return _submitted(page, field, {field.get("name", ""): number})


def _is_page_field(element: Element) -> bool:
    name = element.get("name") or "-"
    return is_parameter("page", name) and not _NOT_A_PAGE.search(name)


def _own_value(control: Element, chosen: Element | None) -> dict[str, str]:
    name, kind = control.get("name"), (control.get("type") or "submit").lower()
    if not name or control.tag not in ("input", "button", "select"):
        return {}
    if chosen is not None:
        return {name: option_value(chosen)}
    return {f"{name}.x": "1", f"{name}.y": "1"} if kind == "image" else {name: control.get("value", "")}


def _submitted(page: Page, inside: Element, values: dict[str, str]) -> Fetch | None:
    form = form_of(page, inside)
    return None if form is None else submit(page, form, values, inside.get("formaction"), inside.get("formmethod"))
