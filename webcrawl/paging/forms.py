"""Submitting a form as a browser would, in the page's own encoding."""

from collections.abc import Iterator
from urllib.parse import urlencode

from webcrawl.fetch import FORM_TYPE, Fetch
from webcrawl.page import Page
from webcrawl.parsing import Element
from webcrawl.urls import without_fragment, without_query

_NOT_SENT = frozenset({"submit", "button", "image", "reset", "file"})


def field_named(page: Page, name: str) -> Element | None:
    return next(
        (field for field in page.tree.iter("input", "select") if name in (field.get("name"), field.get("id"))), None
    )


def form_of(page: Page, element: Element | None) -> Element | None:
    """The form around an element. A form that opens inside a table holds nothing, so the page's only one will do."""
    around = None if element is None else next(element.iterancestors("form"), None)
    forms = list(page.tree.iter("form"))
    return around if around is not None else forms[0] if len(forms) == 1 else None


def submit(page: Page, form: Element, values: dict[str, str], action: str | None = None) -> Fetch | None:
    """The form's request, with `values` in place of those fields' own."""
    url = page.link(action or form.get("action") or page.url)
    if url is None:
        return None
    holder = form if next(form.iter("input", "select"), None) is not None else page.tree
    pairs = [(name, values.get(name, value)) for name, value in _fields(holder)]
    pairs += [pair for pair in values.items() if pair not in pairs]
    body = urlencode(pairs, encoding=page.encoding, errors="xmlcharrefreplace")
    if (form.get("method") or "").lower() != "post":
        return Fetch(f"{without_query(url)}?{body}")
    return Fetch(without_fragment(url), "POST", body, {"Content-Type": FORM_TYPE})


def option_value(option: Element) -> str:
    return option.get("value", (option.text or "").strip())


def _fields(form: Element) -> Iterator[tuple[str, str]]:
    for field in form.iter("input", "select", "textarea"):
        name, kind = field.get("name"), (field.get("type") or "").lower()
        if name and kind not in _NOT_SENT and field.get("disabled") is None:
            yield from ((name, value) for value in _values(field, kind))


def _values(field: Element, kind: str) -> list[str]:
    if field.tag == "select":
        options = list(field.iter("option"))
        chosen = [option for option in options if option.get("selected") is not None]
        return list(map(option_value, chosen or options[: field.get("multiple") is None]))
    if field.tag == "textarea":
        return [field.text or ""]
    if kind in ("checkbox", "radio"):
        return [] if field.get("checked") is None else [field.get("value", "on")]
    return [field.get("value", "")]
