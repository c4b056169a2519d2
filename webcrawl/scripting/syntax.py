"""A script's syntax tree, by tree-sitter, which reads on past an error."""

import re
from collections.abc import Iterable
from functools import lru_cache

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser

FUNCTIONS = ("function_declaration", "function_expression", "arrow_function", "method_definition")

_JAVASCRIPT = Language(tree_sitter_javascript.language())


def parse(script: str) -> Node:
    return Parser(_JAVASCRIPT).parse(script.encode("utf-8", "replace")).root_node


parse_kept = lru_cache(maxsize=32)(parse)  # a site's pages share their scripts


def source(node: Node | None) -> str:
    return (node.text or b"").decode("utf-8", "replace") if node else ""


def parts(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if not child.is_extra] if node else []


def only_definition(name: str, scripts: Iterable[str]) -> Node | None:
    """The function of this name, however deep it lies, if there is just one."""
    word = re.escape(name)
    head = re.compile(rf"(?:\b{word}\s*[:=]\s*(?=function\b)|(?=function\s+{word}\s*\())".encode())
    found = [
        (script, match.end())
        for script in scripts
        if name in script
        for match in head.finditer(script.encode("utf-8", "replace"))
    ]
    if len(found) != 1:
        return None
    script, start = found[0]
    node = parse_kept(script).named_descendant_for_byte_range(start, start + len("function"))
    return node if node and node.type in FUNCTIONS else None
