"""Reading statements and expressions in order, with the values that are known.

Both sides of a condition that is not known are read, and what they leave different becomes unknown.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from typing import Protocol

from tree_sitter import Node

from webcrawl.scripting.journal import Journal
from webcrawl.scripting.syntax import FUNCTIONS, parts, source
from webcrawl.scripting.values import (
    UNKNOWN,
    Function,
    Scope,
    Unknown,
    Value,
    as_number,
    as_text,
    call_method,
    joined,
    known,
    operate,
    truth,
    unescaped,
)

MAX_STEPS = 10_000  # nodes, for one script or one click
MAX_PAGE_STEPS = 500_000  # for all of one page's
_MAX_DEPTH = 80  # of nodes and calls
_CONSTANTS = {"true": True, "false": False, "null": None, "undefined": None}
_PLAIN_PATTERN = re.compile(r"/((?:[^\\^$.*+?()\[\]{}|/]|\\\W)+)/(g?)")
_TYPES = {str: "string", int: "number", bool: "boolean", Function: "function", type(None): "undefined"}
_UNSURE_RESULT = " unsure"  # a key in a function's scope that no variable has

Scopes = tuple[Scope, ...]


class Caution(Enum):
    SURE = auto()  # a value is right, or unknown
    GUESSING = auto()  # after a condition that is not known, a value is as its last branch leaves it
    DOUBTING = auto()  # the same, and no condition is taken for known


class Host(Protocol):
    """All that is not the script's own: the window, the document and the libraries."""

    def variable(self, name: str) -> Value: ...
    def get(self, target: Value, name: str) -> Value: ...
    def set(self, target: Value, name: str, value: Value) -> None: ...
    def call(self, target: Value, name: str, arguments: list[Value]) -> Value: ...


class TooLongError(Exception):
    pass


@dataclass(frozen=True)
class _Exit:
    """By `return`, `break` or `continue`."""

    kind: str
    value: Value = None


class Reader:
    def __init__(self, host: Host, caution: Caution) -> None:
        self._host, self._caution = host, caution
        self.journal = Journal()
        self.globals: Scope = {}
        self._steps = self._page_steps = self._depth = 0

    def spend(self, steps: int) -> None:
        self._steps += steps
        self._page_steps += steps
        if self._steps > MAX_STEPS or self._page_steps > MAX_PAGE_STEPS or self._depth > _MAX_DEPTH:
            raise TooLongError

    def within_limit(self, reading: Callable[[], object]) -> bool:
        """The result is whether it came to its end."""
        self._steps = self._depth = 0
        with suppress(TooLongError):
            reading()
            return True
        return False

    def run(self, node: Node | None, scopes: Scopes) -> _Exit | None:
        result = self.value(node, scopes)
        return result if isinstance(result, _Exit) else None

    def value(self, node: Node | None, scopes: Scopes) -> Value:
        if node is None:
            return None
        self.spend(1)
        if node.type in _CONSTANTS:
            return _CONSTANTS[node.type]
        self._depth += 1
        result = _READINGS.get(node.type, Reader._unknown)(self, node, scopes)
        self._depth -= 1
        return result

    def call(self, function: Function, this: Value, arguments: list[Value]) -> Value:
        node = function.node
        scope: Scope = {} if node.type == "arrow_function" else {"this": this, "arguments": arguments}
        scopes = (scope, *function.scopes)
        lone = node.child_by_field_name("parameter")
        for place, parameter in enumerate([lone] if lone else parts(node.child_by_field_name("parameters"))):
            name = source(parameter.child_by_field_name("left") or parameter)
            scope[name] = arguments[place] if place < len(arguments) else self._field(parameter, "right", scopes)
        result = self._field(node, "body", scopes)
        return UNKNOWN if scope.get(_UNSURE_RESULT) else result.value if isinstance(result, _Exit) else result

    def maybe(self, reading: Callable[[], object]) -> None:
        """For what may never happen, as a callback."""
        self._either(reading, lambda: None, ())

    def _field(self, node: Node, name: str, scopes: Scopes) -> Value:
        return self.value(node.child_by_field_name(name), scopes)

    def _either(self, first: Callable[[], Value], second: Callable[[], Value], scopes: Scopes) -> Value:
        mark, guessing = len(self.journal), self._caution is not Caution.SURE
        one, first_changes = first(), self.journal.undo(mark)
        other, second_changes = second(), self.journal.undo(mark)
        self.journal.merge(first_changes, second_changes, guessing=guessing)
        exits = [result for result in (one, other) if isinstance(result, _Exit)]
        if not exits:
            return other if guessing else UNKNOWN
        if scopes and not guessing:
            self.journal.write(scopes[0], _UNSURE_RESULT, True)
        return other if len(exits) > 1 else None

    def _holds(self, value: Value) -> bool | None:
        return None if self._caution is Caution.DOUBTING else truth(value)

    # Statements

    def _block(self, node: Node, scopes: Scopes) -> _Exit | None:
        statements = parts(node)
        for one in statements:
            if one.type == "function_declaration":
                self._declare(source(one.child_by_field_name("name")), Function(one, scopes), scopes)
        return self._statements(statements, scopes)

    def _statements(self, statements: list[Node], scopes: Scopes) -> _Exit | None:
        return next(filter(None, (self.run(one, scopes) for one in statements)), None)

    def _declare(self, name: str, value: Value, scopes: Scopes) -> None:
        self.journal.write(scopes[0] if scopes else self.globals, name, value)

    def _declarator(self, node: Node, scopes: Scopes) -> None:
        self._declare(source(node.child_by_field_name("name")), self._field(node, "value", scopes), scopes)

    def _exit(self, node: Node, scopes: Scopes) -> _Exit:
        return _Exit(node.type, self._last(node, scopes))

    def _try(self, node: Node, scopes: Scopes) -> Value:
        return self._field(node, "body", scopes)

    def _if(self, node: Node, scopes: Scopes) -> Value:
        first, second = (partial(self._field, node, name, scopes) for name in ("consequence", "alternative"))
        holds = self._holds(self._field(node, "condition", scopes))
        return self._either(first, second, scopes) if holds is None else first() if holds else second()

    def _switch(self, node: Node, scopes: Scopes) -> _Exit | None:
        subject, cases = self._field(node, "value", scopes), parts(node.child_by_field_name("body"))

        def run_from(place: int) -> _Exit | None:
            left = self._statements([s for case in cases[place:] for s in case.children_by_field_name("body")], scopes)
            return None if left and left.kind == "break_statement" else left

        default = next((place for place, case in enumerate(cases) if case.type == "switch_default"), len(cases))
        for place, case in enumerate(cases):
            fits = place != default and truth(operate("===", subject, self._field(case, "value", scopes)))
            if fits:
                return run_from(place)
            if fits is None:
                self.maybe(partial(run_from, place))
        return run_from(default)

    def _loop(self, node: Node, scopes: Scopes) -> _Exit | None:
        body = partial(self.run, node.child_by_field_name("body"), scopes)
        for is_sure in (self._keys if node.type == "for_in_statement" else self._rounds)(node, scopes):
            if not is_sure:
                self.maybe(body)
            elif (left := body()) and left.kind != "continue_statement":
                return None if left.kind == "break_statement" else left
        return None

    def _rounds(self, node: Node, scopes: Scopes) -> Iterator[bool]:
        self._field(node, "initializer", scopes)
        while holds := truth(self._field(node, "condition", scopes)):
            yield True
            self._field(node, "increment", scopes)
        if holds is None:
            yield False

    def _keys(self, node: Node, scopes: Scopes) -> Iterator[bool]:
        holder = self._field(node, "right", scopes)
        is_of = source(node.child_by_field_name("operator")) == "of"
        for key in list(holder) if isinstance(holder, list if is_of else dict) else [UNKNOWN]:
            self._declare(source(node.child_by_field_name("left")), key, scopes)
            yield key is not UNKNOWN

    # Expressions

    def _unknown(self, node: Node, scopes: Scopes) -> Value:
        return Function(node, scopes) if node.type in FUNCTIONS else UNKNOWN

    def _last(self, node: Node, scopes: Scopes) -> Value:
        values = [self.value(part, scopes) for part in parts(node)]
        return values[-1] if values else None

    def _string(self, node: Node, scopes: Scopes) -> Value:
        return unescaped(source(node)[1:-1])

    def _template(self, node: Node, scopes: Scopes) -> Value:
        pieces = [
            self._last(part, scopes) if part.type == "template_substitution" else unescaped(source(part))
            for part in parts(node)
        ]
        return known(joined(pieces))

    def _number(self, node: Node, scopes: Scopes) -> Value:
        return known(as_number(source(node)))

    def _pattern(self, node: Node, scopes: Scopes) -> Value:
        """Only one that stands for a fixed text."""
        if not (plain := _PLAIN_PATTERN.fullmatch(source(node))):
            return UNKNOWN
        return re.compile(re.escape(unescaped(plain[1]))) if plain[2] else unescaped(plain[1])

    def _array(self, node: Node, scopes: Scopes) -> Value:
        return [self.value(part, scopes) for part in parts(node)]

    def _object(self, node: Node, scopes: Scopes) -> Value:
        def key_of(part: Node) -> str:
            return source(part.child_by_field_name("key") or part.child_by_field_name("name") or part).strip("'\"")

        return {key_of(part): self.value(part.child_by_field_name("value") or part, scopes) for part in parts(node)}

    def _holder_of(self, name: str, scopes: Scopes) -> Scope | None:
        return next((scope for scope in (*scopes, self.globals) if name in scope), None)

    def _variable(self, node: Node, scopes: Scopes) -> Value:
        holder = self._holder_of(name := source(node), scopes)
        return self._host.variable(name) if holder is None else holder[name]

    def _place(self, node: Node | None, scopes: Scopes) -> tuple[Value, str]:
        """What holds a variable or a property, and its name there."""
        if node is None or node.type not in ("member_expression", "subscript_expression"):
            holder = self._holder_of(source(node), scopes)
            return Unknown("window") if holder is None else holder, source(node)
        target = self._field(node, "object", scopes)
        name = source(node.child_by_field_name("property")) or as_text(self._field(node, "index", scopes))
        if name is None:
            return UNKNOWN, ""
        return self.globals if target == Unknown("window") and name in self.globals else target, name

    def _member(self, node: Node, scopes: Scopes) -> Value:
        return self._get(*self._place(node, scopes))

    def _get(self, target: Value, name: str) -> Value:
        if isinstance(target, dict):
            return target.get(name, UNKNOWN)  # a script that we did not read may have added it
        if isinstance(target, str | list):
            place = as_number(name)
            is_within = place is not None and 0 <= place < len(target)
            return target[place or 0] if is_within else len(target) if name == "length" else UNKNOWN
        return self._host.get(target, name)

    def _put(self, target: Value, name: str, value: Value) -> Value:
        if isinstance(target, dict):
            self.journal.write(target, name, value)
        else:
            self._host.set(target, name, value)
        return value

    def _assign(self, node: Node, scopes: Scopes) -> Value:
        target, name = self._place(node.child_by_field_name("left"), scopes)
        value = self._field(node, "right", scopes)
        if sign := source(node.child_by_field_name("operator")):
            value = operate(sign.removesuffix("="), self._get(target, name), value)
        return self._put(target, name, value)

    def _update(self, node: Node, scopes: Scopes) -> Value:
        target, name = self._place(node.child_by_field_name("argument"), scopes)
        before = known(as_number(self._get(target, name)))
        after = self._put(target, name, operate(source(node.child_by_field_name("operator"))[0], before, 1))
        return after if source(node)[0] in "+-" else before

    def _unary(self, node: Node, scopes: Scopes) -> Value:
        sign, value = source(node.child_by_field_name("operator")), self._field(node, "argument", scopes)
        if sign == "typeof":
            return known(_TYPES.get(type(value)))
        if sign == "!":
            return UNKNOWN if truth(value) is None else not truth(value)
        return None if sign == "void" else operate(sign, 0, known(as_number(value)))

    def _binary(self, node: Node, scopes: Scopes) -> Value:
        sign, left = source(node.child_by_field_name("operator")), self._field(node, "left", scopes)
        right = partial(self._field, node, "right", scopes)
        if sign not in ("&&", "||"):
            return operate(sign, left, right())
        if truth(left) is not None:
            return right() if truth(left) == (sign == "&&") else left
        if (other := node.child_by_field_name("right")) and other.type == "object":  # var site = site || {}
            return right()
        self.maybe(right)
        return UNKNOWN

    def _call(self, node: Node, scopes: Scopes) -> Value:
        callee = node.child_by_field_name("function")
        is_named = callee is not None and callee.type in ("identifier", "member_expression", "subscript_expression")
        target, name = self._place(callee, scopes) if is_named else ({"": self.value(callee, scopes)}, "")
        arguments = [self.value(part, scopes) for part in parts(node.child_by_field_name("arguments"))]
        if isinstance(target, str | int | list) and name != "forEach":
            return call_method(target, name, arguments)
        if isinstance(target, dict) and isinstance(function := target.get(name), Function) and name != "$":
            return self.call(function, target, arguments)
        return self._host.call(target, name, arguments)


_READINGS: dict[str, Callable[[Reader, Node, Scopes], Value]] = {
    kind: reading
    for kinds, reading in {
        "program statement_block": Reader._block,
        "variable_declarator": Reader._declarator,
        "return_statement break_statement continue_statement throw_statement": Reader._exit,
        "try_statement labeled_statement": Reader._try,
        "if_statement ternary_expression": Reader._if,
        "switch_statement": Reader._switch,
        "for_statement for_in_statement while_statement": Reader._loop,
        "variable_declaration lexical_declaration expression_statement else_clause": Reader._last,
        "parenthesized_expression sequence_expression": Reader._last,
        "string": Reader._string,
        "template_string": Reader._template,
        "number": Reader._number,
        "regex": Reader._pattern,
        "array": Reader._array,
        "object": Reader._object,
        "identifier this shorthand_property_identifier": Reader._variable,
        "member_expression subscript_expression": Reader._member,
        "assignment_expression augmented_assignment_expression": Reader._assign,
        "update_expression": Reader._update,
        "unary_expression": Reader._unary,
        "binary_expression": Reader._binary,
        "call_expression": Reader._call,
    }.items()
    for kind in kinds.split()
}
