"""Submitting a form as a browser would, in the page's own encoding."""

from collections.abc import Iterator
from urllib.parse import urlencode

from webcrawl.fetch import FORM_TYPE, Fetch
from webcrawl.page import Page
from webcrawl.parsing import Element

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
    url = url.partition("#")[0]
    if (form.get("method") or "").lower() != "post":
        return Fetch(f"{url.partition('?')[0]}?{body}")
    return Fetch(url, "POST", body, {"Content-Type": FORM_TYPE})


def option_value(option: Element) -> str:
    return option.get("value", (option.text or "").strip())


def _fields(form: Element) -> Iterator[tuple[str, str]]:
    for field in form.iter("input", "select", "textarea"):
        name, kind = field.get("name"), (field.get("type") or "").lower()
        if not name or kind in _NOT_SENT or field.get("disabled") is not None:
            continue
        if field.tag == "select":
            options = list(field.iter("option"))
            chosen = [option for option in options if option.get("selected") is not None]
            yield from ((name, option_value(o)) for o in chosen or options[: field.get("multiple") is None])
        elif field.tag == "textarea":
            yield name, field.text or ""
        elif kind not in ("checkbox", "radio"):
            yield name, field.get("value", "")
        elif field.get("checked") is not None:
            yield name, field.get("value", "on")
