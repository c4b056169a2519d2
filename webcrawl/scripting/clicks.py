"""What a click on an element does, once the page's scripts have been read."""

import re
from functools import partial

from webcrawl.page import Page, view
from webcrawl.parsing import Element
from webcrawl.scripting.elements import Elements
from webcrawl.scripting.reader import Caution
from webcrawl.scripting.syntax import parse, parse_kept
from webcrawl.scripting.values import Value, as_text
from webcrawl.scripting.window import Effects, Window

_SCHEME = "javascript:"
_IS_CODE = re.compile(r"|module|.*(?:java|ecma|j)script.*", re.IGNORECASE)
_STRING_OR_NAME = re.compile(r"""'[^']*'|"[^"]*"|[\w$.]+""")
_CHOSEN_OPTION = re.compile(r"this\.options\[[^]]*\]\.value")
_NOWHERE = Page("")


def script_of(control: Element) -> str:
    return ";".join(_handlers(control))


def _handlers(control: Element) -> list[str]:
    href = (control.get("href") or "").strip()
    in_href = href[len(_SCHEME) :] if href.lower().startswith(_SCHEME) else None
    return list(filter(None, (*map(control.get, ("onclick", "ondblclick", "onchange")), in_href)))


def click(page: Page, element: Element, caution: Caution = Caution.SURE, *, value: str | None = None) -> Effects:
    """The effects of the element's own handlers. `value` is that of the option that is chosen in it."""
    window, this = _loaded(page, caution), Elements((element,))
    reader, scripts = window.reader, _handlers(element)
    event = {"target": this, "currentTarget": this, "srcElement": this}
    window.effects, mark = Effects(), len(reader.journal)

    def read() -> None:
        for script in scripts:
            reader.run(parse(_CHOSEN_OPTION.sub("this.value", script)), ({"this": this, "event": event},))
        for listener in window.listeners.get(element, [])[:]:
            reader.call(listener, this, [event])

    if value is not None:
        reader.journal.write(window.attributes, (element, "value"), value)
    unchanged = dict(window.attributes)
    if not reader.within_limit(read):
        window.effects.requests.append(None)
    if not window.effects.requests and window.attributes != unchanged:
        window.effects.filled = window.filled_form()
    reader.journal.undo(mark)
    return window.effects


def is_listened_to(page: Page, element: Element) -> bool:
    """Whether a script has bound a handler to its clicks."""
    return _binds_clicks(page) and element in _loaded(page, Caution.SURE).listeners


def script_urls(page: Page) -> list[str]:
    return list(
        dict.fromkeys(url for node in page.document.iter("script") if (url := page.link(node.get("src") or None)))
    )


def written_by(script: str) -> str:
    """What a script's `document.write` calls put into the page. Of two unknown branches, the last counts."""
    window = Window(_NOWHERE, [], Caution.GUESSING)
    window.reader.within_limit(partial(window.reader.run, parse(script), ()))
    return "".join(window.written.values())


def evaluate(expression: str, numbers: dict[str, int]) -> str | None:
    """The text of an expression in which these variables and properties are known."""
    window, results = Window(_NOWHERE, [], Caution.GUESSING), list[Value]([None])
    expression = _STRING_OR_NAME.sub(lambda match: str(numbers.get(match[0], match[0])), expression)
    statement = parse(f"({expression})").named_child(0)
    window.reader.within_limit(lambda: results.append(window.reader.value(statement, ())))
    return as_text(results[-1])


@view
def _scripts(page: Page) -> list[str]:
    """In the page's order, with those of its files that we have."""
    nodes = (node for node in page.tree.iter("script") if _IS_CODE.fullmatch(node.get("type", "")))
    texts = (page.script_files.get(page.link(n.get("src")) or "") if n.get("src") else n.text for n in nodes)
    return list(filter(None, texts))


@view
def _binds_clicks(page: Page) -> bool:
    return any("click" in script for script in _scripts(page))


@view
def _windows(page: Page) -> dict[Caution, Window]:
    return {}


def _loaded(page: Page, caution: Caution) -> Window:
    if caution not in _windows(page):
        _windows(page)[caution] = window = Window(page, _scripts(page), caution)
        for script in _scripts(page):
            window.reader.within_limit(partial(window.reader.run, parse_kept(script), ()))
    return _windows(page)[caution]
