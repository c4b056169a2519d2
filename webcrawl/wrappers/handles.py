"""What a row's markup holds for the site's own scripts: a handler's arguments, ids, `data-` attributes and inputs."""

import re
from collections.abc import Iterable, Iterator

from webcrawl.parsing import Element

_MAX_HANDLES = 16
_MAX_SCRIPT = 500  # characters
_HANDLERS = ("onclick", "ondblclick", "href")
_CALL = re.compile(r"\(([^()]*)\)")
_ARGUMENT = re.compile(r"""[^\s,'"]+""")
_KEY = re.compile(r"[\w$:.=+/{}-]{1,100}", re.ASCII)


def handles_in(row: Iterable[Element]) -> dict[str, str]:
    """By names that are the same in every row. Which of them names the row, if any does, is not judged here."""
    handles: dict[str, str] = {}
    for node in (node for head in row for node in head.iter("*")):
        for name, value in _handles_of(node):
            if len(handles) < _MAX_HANDLES and _KEY.fullmatch(value):
                handles.setdefault(f"{node.tag!s} {name}", value)
    return handles


def _handles_of(node: Element) -> Iterator[tuple[str, str]]:
    for name, value in node.items():
        if name in _HANDLERS and (name != "href" or value.lower().startswith("javascript:")):
            arguments = _ARGUMENT.findall(" ".join(_CALL.findall(value[:_MAX_SCRIPT])))
            yield from ((f"{name} {place}", argument) for place, argument in enumerate(arguments))
        elif name == "href":
            yield "anchor", value.partition("#")[2]
        elif name == "value":
            yield re.sub(r"\d", "", node.get("name", name)), value
        elif name.startswith("data-") or name.endswith(("id", "key")):
            yield name, value
