"""The window, the document and the usual libraries: what a script can ask of them, and the requests that result."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from urllib.parse import urlsplit

from lxml import etree

from webcrawl.fetch import Fetch
from webcrawl.page import Page
from webcrawl.parsing import Element, parse_html
from webcrawl.scripting.elements import STEPS, Dataset, Elements, named_elements, select
from webcrawl.scripting.forms import form_of, submit, value_of
from webcrawl.scripting.reader import Caution, Reader
from webcrawl.scripting.syntax import only_definition
from webcrawl.scripting.values import (
    UNKNOWN,
    Function,
    Unknown,
    Value,
    as_number,
    as_text,
    call_built_in,
    is_built_in,
    joined,
    known,
)
from webcrawl.urls import origin_of

_WINDOW = Unknown("window")
_WINDOWS = ("window", "top", "parent", "self")
_GOES_TO = ("open", "showModalDialog", "navigate", "location.assign", "location.replace")
_ASKS_FOR_NOTHING = re.compile(r"alert|confirm|(?:console|event|Math|_hmt)\..*|layer\.(?:msg|alert|tips|close\w*)")
_TEXTS = ("text", "innerText", "textContent")
_CHAINED = ("appendTo", "css", "hide", "show", "off", "unbind", "addClass", "removeClass")
_SEARCH_STEPS = 20  # what it costs to look for elements, or for a function
_FRAME_LAYER = 2  # layer.open's `type` for a page in a frame
_CAPITAL = re.compile("[A-Z]")


@dataclass
class Effects:
    """`requests` has one for each branch that makes one; None where its address is not known."""

    requests: list[Fetch | None] = field(default_factory=list)
    unknown_calls: list[tuple[str, list[Value]]] = field(default_factory=list)
    filled: Fetch | None = None  # of a form whose fields were set, though we did not see it sent

    @property
    def is_understood(self) -> bool:
        return not self.unknown_calls and None not in self.requests


class Window:
    """`listeners` are the click handlers that scripts have bound. `scripts` is the source of all that it has loaded."""

    def __init__(self, page: Page, scripts: list[str], caution: Caution) -> None:
        self._page, self._scripts, self._is_sure = page, scripts, caution is Caution.SURE
        self.reader = Reader(self, caution)
        self.effects = Effects()
        self.written: dict[int, str] = {}  # by `document.write`, in order
        self.listeners: dict[Element, list[Function]] = {}
        self.attributes: dict[tuple[Element, str], Value] = {}  # those that scripts have set

    def variable(self, name: str) -> Value:
        if name in (*_WINDOWS, "this"):
            return _WINDOW
        if name == "document":
            return Elements((self._page.tree,))
        return self._named(name) or Unknown("$" if name == "jQuery" else name)

    def get(self, target: Value, name: str) -> Value:
        if isinstance(target, Elements):
            return self._property(target, name)
        if isinstance(target, Dataset):
            return self._attribute(target.node, _data_attribute(name))
        if target == _WINDOW:
            return self.variable(name)
        if target == Unknown("location"):
            return self._location(name)
        return self._named(name) or Unknown(f"{target.name}.{name}" if isinstance(target, Unknown) else "")

    def set(self, target: Value, name: str, value: Value) -> None:
        if name == "location" or (target == Unknown("location") and name == "href"):
            self._go_to(value)
        elif name == "onload":
            self._call_all([value])
        elif target == _WINDOW:
            self.reader.journal.write(self.reader.globals, name, value)
        elif isinstance(target, Elements):
            self._set_attribute(target, name, value)
        elif name == "action":  # of a form that we could not find
            self._set_attribute(Elements.of([form_of(self._page, self._page.tree)]), name, value)

    def call(self, target: Value, name: str, arguments: list[Value]) -> Value:
        if isinstance(target, Elements):
            return self._call_on_elements(target, name, arguments)
        is_member = isinstance(target, Unknown) and target != _WINDOW
        path = f"{target.name}.{name}" if is_member else name
        if is_built_in(path):
            return call_built_in(path, arguments)
        if path in _GOES_TO:
            self._go_to(arguments[0] if arguments else "")
            return _WINDOW
        if reading := _CALLS.get(path):
            return reading(self, *[*arguments, None, None][:2])
        return self._call_unknown(path, name, arguments)

    def form_request(self, form: Element | None, values: dict[str, str] | None = None) -> Fetch | None:
        """The request of a form as scripts have left it."""
        if form is None:
            return None
        changed = {key: as_text(value) for key, value in self.attributes.items()}
        fields = self._changed_fields(form)
        if self._is_sure and (None in fields.values() or changed.get((form, "action"), "") is None):
            return None
        sent = {name: text for name, text in fields.items() if text is not None} | (values or {})
        return submit(self._page, form, sent, changed.get((form, "action")), changed.get((form, "method")))

    def filled_form(self) -> Fetch | None:
        """The request of the form that a script has last changed."""
        changed = [node for node, name in self.attributes if name in ("value", "action")]
        if not changed:
            return None
        return self.form_request(changed[-1] if changed[-1].tag == "form" else self._form_of(changed[-1]))

    def _changed_fields(self, form: Element) -> dict[str, str | None]:
        nodes = [node for node, name in self.attributes if name == "value" and self._form_of(node) is form]
        names = [as_text(self._attribute(node, "name")) or node.get("id") for node in nodes]
        return {name: as_text(self.attributes[node, "value"]) for name, node in zip(names, nodes, strict=True) if name}

    def _form_of(self, node: Element) -> Element | None:
        holder: Element | None = self.attributes.get((node, " parent"))
        return form_of(self._page, node) if holder is None else holder

    def _named(self, name: str) -> Elements | None:
        node = named_elements(self._page).get(name)
        return None if node is None else Elements((node,))

    def _location(self, name: str) -> Value:
        url = self._page.url
        split = urlsplit(url)
        own = {"href": url, "origin": origin_of(url), "protocol": f"{split.scheme}:", "host": split.netloc}
        more = {"hostname": split.hostname, "pathname": split.path, "search": split.query and f"?{split.query}"}
        return known((own | more).get(name))

    def _go_to(self, address: Value) -> None:
        text = as_text(address)
        if text is None:
            self.effects.requests.append(None)
        elif text.strip("# ") and (url := self._page.link(text)):
            self.effects.requests.append(Fetch(url))

    def _call_all(self, arguments: list[Value], this: Value = _WINDOW, *given: Value) -> None:
        for function in (one for one in arguments if isinstance(one, Function)):
            self.reader.call(function, this, list(given))

    def _call_unknown(self, path: str, name: str, arguments: list[Value]) -> Value:
        self.reader.spend(_SEARCH_STEPS)
        if node := name and "$" not in path and only_definition(name, self._scripts):
            return self.reader.call(Function(node, ()), UNKNOWN, arguments)
        if not _ASKS_FOR_NOTHING.fullmatch(path):
            self.effects.unknown_calls.append((path, arguments))
        for callback in _callbacks(arguments):
            self.reader.maybe(partial(self.reader.call, callback, UNKNOWN, [UNKNOWN, UNKNOWN]))
        return UNKNOWN

    # Functions of the window and of libraries

    def _query(self, what: Value, within: Value) -> Value:
        if isinstance(what, Function):  # to be called when the page is ready
            self._call_all([what], _WINDOW, Unknown("$"))
        if not isinstance(what, str):
            return what if isinstance(what, Elements) else UNKNOWN
        self.reader.spend(_SEARCH_STEPS)
        if what.lstrip().startswith("<"):
            return Elements.of(parse_html(what).iterfind("body/*"))
        roots = within.nodes if isinstance(within, Elements) else (self._page.tree,)
        found = [node for root in roots for node in select(root, what)]
        return Elements.of(found or STEPS["getElementById"](self._page.tree, what))  # as a site's own `$` does

    def _open_layer(self, options: Value, _: Value) -> None:
        if isinstance(options, dict) and as_number(options.get("type")) == _FRAME_LAYER:
            content = options.get("content")
            self._go_to(content[0] if isinstance(content, list) and content else content)

    def _post_back(self, target: Value, argument: Value) -> None:
        form, values = form_of(self._page, self._page.tree), {"__EVENTTARGET": target, "__EVENTARGUMENT": argument}
        is_known = all(isinstance(value, str) for value in values.values())
        self.effects.requests.append(self.form_request(form, values) if is_known else None)

    def _later(self, callback: Value, _: Value) -> None:
        self._call_all([callback])

    # Elements

    def _attribute(self, node: Element, name: str) -> Value:
        own = value_of(node) if name == "value" else node.get(name.lower())
        return self.attributes.get((node, name), known(own))

    def _set_attribute(self, target: Elements, name: str, value: Value) -> None:
        if name == "onclick":
            self._listen(target, ["click", value])
        for node in target.nodes:
            self.reader.journal.write(self.attributes, (node, name), value)
            if name == "src" and node.tag in ("iframe", "frame"):
                self._go_to(value)

    def _property(self, target: Elements, name: str) -> Value:
        if (place := as_number(name)) is not None or name == "length":
            return len(target.nodes) if place is None else Elements(target.nodes[place:][:1])
        if name == "location":
            return Unknown(name)
        if not target.nodes:
            return UNKNOWN
        node = target.nodes[0]
        is_holder = node.tag in ("form", "html") and name not in ("action", "method")
        if is_holder and (named := target if name in ("all", "elements") else self._named(name)):
            return named
        return self._own_property(node, name)

    def _own_property(self, node: Element, name: str) -> Value:
        if name in STEPS:
            return Elements.of(STEPS[name](node, ""))
        if name in _TEXTS:
            return "".join(node.itertext()).strip()
        return Dataset(node) if name == "dataset" else self._attribute(node, name)

    def _call_on_elements(self, target: Elements, name: str, arguments: list[Value]) -> Value:
        if name in STEPS:
            self.reader.spend(_SEARCH_STEPS + len(target.nodes))
            css = as_text(arguments[0]) if arguments else ""
            return UNKNOWN if css is None else Elements.of(n for one in target.nodes for n in STEPS[name](one, css))
        if name in _ACCESSORS:
            return self._access(target, [*_ACCESSORS[name](arguments)])
        if name not in _METHODS:  # it may choose other elements, or ask something of these
            return target if name in _CHAINED else UNKNOWN
        result = _METHODS[name](self, target, arguments)
        return target if result is None else result

    def _access(self, target: Elements, arguments: list[Value]) -> Value:
        """Get an attribute by its name, or set it, or set several."""
        name, *value = arguments or [UNKNOWN]
        if not (value or isinstance(name, dict)):
            is_known = target.nodes and isinstance(name, str)
            read = self._own_property if name in _TEXTS else self._attribute
            return read(target.nodes[0], name) if is_known else UNKNOWN
        for key, one in name.items() if isinstance(name, dict) else [(str(name), value[0])]:
            self._set_attribute(target, key, one)
        return target

    def _listen(self, target: Elements, arguments: list[Value]) -> None:
        event, *rest = arguments or [None]
        if event in ("DOMContentLoaded", "load"):
            self._call_all(rest)
        if isinstance(event, str) and "click" in event:
            for node in _delegates(target, rest):
                self.listeners.setdefault(node, []).extend(_callbacks(rest))

    def _click(self, target: Elements, arguments: list[Value]) -> None:
        if arguments:
            self._listen(target, ["click", *arguments])
        elif target.nodes and target.nodes[0].tag == "a":
            self._go_to(self._attribute(target.nodes[0], "href"))
        elif target.nodes:
            self.effects.unknown_calls.append(("click", []))

    def _submit(self, target: Elements, arguments: list[Value]) -> None:
        if not arguments:
            self.effects.requests.append(self.form_request(target.nodes[0] if target.nodes else None))

    def _each(self, target: Elements, arguments: list[Value], *, index_first: bool) -> None:
        for place, node in enumerate(target.nodes):
            one = Elements((node,))
            self._call_all(arguments, one, *((place, one) if index_first else (one, place)))

    def _append(self, target: Elements, arguments: list[Value]) -> None:
        """Only a form's new fields matter."""
        if not (target.nodes and target.nodes[0].tag == "form"):
            return
        for given in (self._query(one, None) for one in arguments):
            if not isinstance(given, Elements):  # a field that we do not know
                self._set_attribute(target, "action", UNKNOWN)
            for node in given.nodes if isinstance(given, Elements) else ():
                self.reader.journal.write(self.attributes, (node, " parent"), target.nodes[0])
                self.reader.journal.write(self.attributes, (node, "value"), self._attribute(node, "value"))

    def _create(self, target: Elements, arguments: list[Value]) -> Value:
        tag = as_text(arguments[0]) if arguments else None
        return Elements((etree.Element(tag.lower()),)) if tag and tag.isascii() and tag.isalpha() else UNKNOWN

    def _write(self, target: Elements, arguments: list[Value]) -> None:
        self.reader.journal.write(self.written, len(self.written), joined(arguments) or "")

    def _load(self, target: Elements, arguments: list[Value]) -> None:
        if arguments and isinstance(arguments[0], str):
            self._go_to(arguments[0].partition(" ")[0] if len(arguments) == 1 else UNKNOWN)


def _callbacks(arguments: list[Value]) -> list[Function]:
    options = [value for one in arguments if isinstance(one, dict) for value in one.values()]
    return [one for one in (*arguments, *options) if isinstance(one, Function)]


def _delegates(target: Elements, arguments: list[Value]) -> list[Element]:
    """The elements whose events a listener is for: those of its selector, if it has one."""
    css = next((one for one in arguments if isinstance(one, str)), None)
    return [node for root in target.nodes for node in select(root, css)] if css else list(target.nodes)


def _data_attribute(name: Value) -> Value:
    return "data-" + _CAPITAL.sub(lambda capital: f"-{capital[0].lower()}", name) if isinstance(name, str) else UNKNOWN


_CALLS: dict[str, Callable[[Window, Value, Value], Value]] = {
    "$": Window._query,
    "jQuery": Window._query,
    "layer.open": Window._open_layer,
    "layui.layer.open": Window._open_layer,
    "__doPostBack": Window._post_back,
    "setTimeout": Window._later,
}
# From a call's arguments to an attribute's name and its new value, if it has one
_ACCESSORS: dict[str, Callable[[list[Value]], list[Value]]] = {
    **dict.fromkeys(("attr", "prop", "getAttribute", "setAttribute"), list),
    "val": lambda arguments: ["value", *arguments],
    "text": lambda arguments: ["text", *arguments],
    "html": lambda arguments: ["html", *arguments],
    "data": lambda arguments: [*map(_data_attribute, arguments[:1]), *arguments[1:]],
}
_METHODS: dict[str, Callable[[Window, Elements, list[Value]], Value]] = {
    **dict.fromkeys(("on", "bind", "live", "addEventListener"), Window._listen),
    **dict.fromkeys(("append", "appendChild"), Window._append),
    **dict.fromkeys(("write", "writeln"), Window._write),
    "click": Window._click,
    "createElement": Window._create,
    "each": partial(Window._each, index_first=True),
    "forEach": partial(Window._each, index_first=False),
    "eq": lambda window, target, arguments: window.get(target, as_text([*arguments, 0][0]) or ""),
    "first": lambda window, target, arguments: Elements(target.nodes[:1]),
    "last": lambda window, target, arguments: Elements(target.nodes[-1:]),
    "load": Window._load,
    "ready": lambda window, target, arguments: window._call_all(arguments),
    "submit": Window._submit,
}
