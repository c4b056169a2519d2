"""Submitting a form as a browser would, by the HTML standard's rules for form owners and the entry list."""

import re
from collections.abc import Iterator
from urllib.parse import urlencode

from w3lib.encoding import resolve_encoding

from webcrawl.fetch import FORM_TYPE, Fetch
from webcrawl.page import Page, view
from webcrawl.parsing import Element, parse_html
from webcrawl.urls import without_fragment, without_query

_FIELDS = ("input", "select", "textarea")
_OWNED = (*_FIELDS, "button", "a")  # a link's script submits the form that it is written in
_BUTTONS = frozenset({"submit", "button", "image", "reset"})
_FORM_END = re.compile(r"</form\s*>", re.IGNORECASE)
_END_MARK = "form-end"
_LINE_BREAK = re.compile(r"\r\n?|\n")
_SPACES = re.compile(r"[ \t\n\f\r]+")


def value_of(element: Element) -> str | None:
    """As a script reads it."""
    if element.tag in ("select", "textarea"):
        return next(iter(_values(element, _kind(element))), "")
    return element.get("value", "" if element.tag == "input" else None)


def form_of(page: Page, element: Element) -> Element | None:
    """The element's form. A script may submit one from outside, so the page's only form will do."""
    forms = list(page.tree.iter("form"))
    return forms[0] if len(forms) == 1 else _owner(page, element)


def submit(
    page: Page, form: Element, values: dict[str, str], action: str | None = None, method: str | None = None
) -> Fetch | None:
    """The form's request, with `values` in place of those fields' own."""
    url = page.link(action or form.get("action") or page.url)
    if url is None:
        return None
    encoding = _encoding(page, form)
    pairs = [(name, values.get(name, value)) for name, value in _entries(page, form, encoding)]
    pairs += [pair for pair in values.items() if pair not in pairs]
    body = urlencode(pairs, encoding=encoding, errors="xmlcharrefreplace")
    if (method or form.get("method") or "").lower() != "post":
        return Fetch(f"{without_query(url)}?{body}")
    return Fetch(without_fragment(url), "POST", body, {"Content-Type": FORM_TYPE})


def option_value(option: Element) -> str:
    return option.get("value", _SPACES.sub(" ", "".join(map(str, option.itertext()))).strip(" "))


def _encoding(page: Page, form: Element) -> str:
    accepted = map(resolve_encoding, form.get("accept-charset", "").split())
    encoding: str = next(filter(None, accepted), page.encoding)
    return "utf-8" if encoding.startswith("utf-16") else encoding


def _owner(page: Page, element: Element) -> Element | None:
    if (name := element.get("form")) is not None:
        return next((form for form in page.tree.iter("form") if form.get("id") == name), None)
    return _written_in(page).get(element, next(element.iterancestors("form"), None))


@view
def _written_in(page: Page) -> dict[Element, Element | None]:
    """The form between whose tags each control is written, though a `</div>` or a table may have closed it earlier.

    The tree does not show where `</form>` stood, so the page is parsed again with a mark there.
    """
    marked = parse_html(_FORM_END.sub(f"<{_END_MARK}></{_END_MARK}>", page.text))
    elements = page.tree.iter("form", *_OWNED)
    owners: dict[Element, Element | None] = {}
    form = None
    for twin in marked.iter("form", _END_MARK, *_OWNED):
        element = None if twin.tag == _END_MARK else next(elements, None)
        if element is None:
            form = None
        elif element.tag != twin.tag:
            return {}
        elif next(twin.iterancestors("template", "noscript", "datalist"), None) is not None:
            owners[element] = None
        elif form is not None:  # a form that opens inside another is ignored
            owners[element] = form
        elif element.tag == "form":
            form = element
    return owners


def _entries(page: Page, form: Element, encoding: str) -> Iterator[tuple[str, str]]:
    is_made_by_script = form.getroottree().getroot() is not page.tree
    owned = (field for field in page.tree.iter(*_FIELDS) if _owner(page, field) is form)
    for field in _sent([one for one in (form.iter(*_FIELDS) if is_made_by_script else owned) if one.get("name")]):
        name, kind = field.get("name", ""), _kind(field)
        is_charset = (kind, name.lower()) == ("hidden", "_charset_")
        for value in [encoding.upper()] if is_charset else _values(field, kind):
            yield name, _LINE_BREAK.sub("\r\n", value)


def _sent(fields: list[Element]) -> Iterator[Element]:
    """Of the radio buttons of one name that are marked as checked, the last is."""
    checked = {field.get("name"): field for field in fields if _kind(field) == "radio" and "checked" in field.attrib}
    for field in fields:
        is_overruled = _kind(field) == "radio" and checked.get(field.get("name")) is not field
        if not (_kind(field) in _BUTTONS or is_overruled or _is_disabled(field)):
            yield field


def _kind(field: Element) -> str:
    return field.get("type", "text").lower() if field.tag == "input" else str(field.tag)


def _is_disabled(field: Element) -> bool:
    """A disabled fieldset disables all that is not in its first legend."""
    around = list(field.iterancestors("fieldset", "legend"))
    fieldsets = (node for node in around if node.tag == "fieldset" and "disabled" in node.attrib)
    return "disabled" in field.attrib or any(fieldset.find("legend") not in around for fieldset in fieldsets)


def _values(field: Element, kind: str) -> list[str]:
    if kind == "select":
        return [option_value(option) for option in _selected(field) if _is_enabled(option)]
    if kind == "textarea":
        return [(field.text or "").removeprefix("\n")]
    if kind in ("checkbox", "radio"):
        return [field.get("value", "on")] if "checked" in field.attrib else []
    value = "" if kind == "file" else field.get("value", "")
    return [value if kind == "hidden" else _LINE_BREAK.sub("", value)]


def _selected(select: Element) -> list[Element]:
    """A drop-down list with no option marked shows its first enabled one; a list box shows none."""
    options = list(select.iter("option"))
    marked = [option for option in options if "selected" in option.attrib]
    if "multiple" in select.attrib:
        return marked
    is_drop_down = select.get("size", "").strip() in ("", "0", "1")
    return marked[-1:] or (list(filter(_is_enabled, options))[:1] if is_drop_down else [])


def _is_enabled(option: Element) -> bool:
    return not any("disabled" in node.attrib for node in (option, *option.iterancestors("optgroup")))
