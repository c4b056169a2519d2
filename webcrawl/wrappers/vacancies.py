"""The places where a list would be if it had rows: a note that it has none, a bare header, an empty container."""

from collections.abc import Iterator
from itertools import islice

from webcrawl.dom.markup import is_named
from webcrawl.page import Page
from webcrawl.parsing import Element
from webcrawl.text.normalize import fold
from webcrawl.words import pattern

_MAX_NOTE = 120  # characters
_MIN_COLUMNS = 2
_CONTAINERS = frozenset({"div", "section", "main", "ul", "ol", "dl", "table", "tbody"})
_PLAIN_BLOCKS = frozenset({"div", "section"})
_NO_NOTES = frozenset({"a", "script", "style", "title", "option", "textarea", "button", "label"})


def find_vacancies(page: Page) -> Iterator[tuple[Element, str]]:
    """Each with the name of its kind."""
    has_script = page.tree.find(".//script") is not None
    for element in page.tree.iter("*"):
        text = (element.text or "").strip()
        if text:
            kind = _kind_of_note(element, text, has_script=has_script)
        elif element.tag in _CONTAINERS and not len(element):
            kind = _kind_of_empty(element, has_script=has_script)
        else:
            kind = "bare_header" if _is_bare_header(element) else None
        if kind:
            yield element, kind


def _kind_of_note(element: Element, text: str, *, has_script: bool) -> str | None:
    if len(text) > _MAX_NOTE or element.tag in _NO_NOTES:
        return None
    said = fold(text)
    if pattern("gates", "nothing").search(said) or pattern("columns", "no_rows").search(said):
        return "note"
    if pattern("paging", "total_pages").search(said) or pattern("paging", "total_rows").search(said):
        return "bare_pager"
    return "placeholder" if has_script and ("{{" in said or pattern("gates", "loading").search(said)) else None


def _kind_of_empty(element: Element, *, has_script: bool) -> str | None:
    """An id that is only partly a mount's, such as `searchResult`, is as often that of a box beside a full list."""
    mounts, name = pattern("gates", "mounts"), element.get("id", "").lower()
    if has_script and mounts.fullmatch(name):
        return "mount"
    is_for_rows = element.tag not in _PLAIN_BLOCKS or mounts.search(name) or is_named(element, "columns", "main")
    return "empty_container" if is_for_rows else None


def _is_bare_header(element: Element) -> bool:
    """A table whose one row names its columns."""
    rows = list(islice(element.iter("tr"), 2)) if element.tag == "table" else []
    if len(rows) != 1 or len(rows[0]) < _MIN_COLUMNS or rows[0].find(".//a") is not None:
        return False
    names = [fold("".join(map(str, cell.itertext()))) for cell in rows[0]]
    is_header = rows[0].find("td") is None or any(map(pattern("columns", "title").search, names))
    return is_header and not any(character.isdecimal() for name in names for character in name)
