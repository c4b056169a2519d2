"""The request that a click makes, read from its script. Nothing is run: only the usual few statements are known."""

import re
from dataclasses import dataclass, field

from webcrawl.fetch import Fetch
from webcrawl.page import Page, view
from webcrawl.paging.addresses import is_parameter
from webcrawl.paging.forms import field_named, form_of, option_value, submit
from webcrawl.parsing import Element

_STRING = r"""(?:'(?:[^'\\\n]|\\.){0,900}'|"(?:[^"\\\n]|\\.){0,900}")"""
_TERM = re.compile(rf"{_STRING}|[\w$.]+|[-+]")
_POSTBACK = re.compile(
    r"""(?:__doPostBack|WebForm_PostBackOptions)\(\s*\\?['"]([^'"\\]+)\\?['"]\s*,\s*\\?['"]([^'"\\]*)"""
)
_CALL = re.compile(rf"(?<![\w$])([\w$]+)\s*\(((?:{_STRING}|[^()'\"]){{0,200}})\)")
_ARGUMENT = re.compile(rf"(?:{_STRING}|[^,'\"])+")
_VALUE = rf"((?:{_STRING}|[^;\n'\"{{}}]){{1,300}})"
_GOES_TO = re.compile(rf"location(?:\.href)?\s*=(?!=){_VALUE}|location\.(?:assign|replace)\s*\({_VALUE}\)")
_ACTION = re.compile(rf"\.action\s*=(?!=){_VALUE}|\.attr\(\s*['\"]action['\"]\s*,{_VALUE}\)")
_SETS = re.compile(rf"""([\w$]+)['"\])\s]{{0,6}}(?:\[0\])?\.(?:value\s*=(?!=){_VALUE}|val\({_VALUE}\))""")
_VARIABLE = re.compile(rf"(?<![\w$.])([A-Za-z_$][\w$]*)\s*=(?!=){_VALUE}")
_WRITES = re.compile(rf"document\.write(?:ln)?\(((?:{_STRING}|[^()'\"]){{1,300}})\)")
_BRACES = re.compile(r"[{}]")
_MAX_BODY = 4000
_MAX_CALL_DEPTH = 2
_MAX_SUM_DIGITS = 17
_NOT_A_PAGE = re.compile("total|count|max|per|size", re.IGNORECASE)


@dataclass
class _Effects:
    url: str | None = None
    action: str | None = None
    values: dict[str, str] = field(default_factory=dict)
    field: Element | None = None


@view
def script_text(page: Page) -> str:
    return "\n".join(script.text or "" for script in page.tree.iter("script"))


def script_of(control: Element) -> str:
    href = (control.get("href") or "").strip()
    parts = (control.get("onclick"), control.get("onchange"), href[11:] if href[:11].lower() == "javascript:" else None)
    return ";".join(part for part in parts if part)


def request_of(page: Page, control: Element, chosen: Element | None = None) -> Fetch | None:
    """What a click on the control asks for, or the choice of the option `chosen` in it."""
    script = script_of(control)
    if match := _POSTBACK.search(script):
        values = {"__EVENTTARGET": match[1], "__EVENTARGUMENT": match[2]}
        return _submitted(page, control, values | _own_value(control, chosen))
    known = {}
    if chosen is not None:
        script = re.sub(r"this\.options\[[^]]*\]\.value|\$\(this\)\.val\(\)", "this.value", script)
        known["this.value"] = option_value(chosen)
    effects = _Effects()
    _interpret(page, script, known, effects, depth=0)
    if effects.url:
        return link_request(page, effects.url)
    values = effects.values or _guessed(page, script, known, effects) or _own_value(control, chosen)
    if values or effects.action or control.get("formaction"):
        return _submitted(page, control if effects.field is None else effects.field, values, effects.action)
    return None


def link_request(page: Page, href: str) -> Fetch | None:
    url = page.link(href)
    return Fetch(url) if url else None


def written_by(script: str) -> str:
    """What a script's `document.write` calls put into the page. Of two branches, the last counts."""
    known: dict[str, str] = {}
    _assign(script, known)
    branch = re.split(r"\belse\b", script)[-1]
    written = (evaluate(match[1], known) for match in _WRITES.finditer(branch))
    return "".join(filter(None, written))


def address_for(script: str, number: int) -> str | None:
    """Where a pager widget's callback goes for this page, whatever it calls the number."""
    names = re.findall(r"[\w$.]*(?:[Cc]urr|[Pp]age|[Nn]um|[Ii]ndex)[\w$]*|\b[pn]\b", script)
    return _last_value(_GOES_TO, script, dict.fromkeys(names, str(number)))


def evaluate(expression: str, known: dict[str, str]) -> str | None:
    """The value of strings, numbers and known names joined by + and -."""
    inner = re.sub(r"(?:parseInt|Number|String|encodeURI(?:Component)?)\(", "(", expression)
    inner = re.sub(r"\(([\w$]+\s*[-+]\s*\d+)\)", lambda part: f"'{evaluate(part[1], known) or '?'}'", inner)
    result: str | None = None
    sign, textual = "+", False
    for term in _TERM.findall(inner):
        if term in "+-":
            sign = term
            continue
        value = _term_value(term, known)
        if value is None or value == "?":
            return None
        textual |= term[0] in "'\""
        if result and not textual and _are_numbers(result, value):
            result = str(int(result) + int(f"{sign}{value}"))
        else:
            result = (result or "") + value
    return result


def _term_value(term: str, known: dict[str, str]) -> str | None:
    if term[0] in "'\"":
        return re.sub(r"\\(\W)", r"\1", term[1:-1])
    return term if term.isdecimal() else known.get(term)


def _are_numbers(one: str, other: str) -> bool:
    return one.isdecimal() and other.isdecimal() and len(one + other) <= _MAX_SUM_DIGITS


def _interpret(page: Page, script: str, known: dict[str, str], effects: _Effects, depth: int) -> None:
    _assign(script, known)
    # Of several addresses, the first is usually that of a special case: page 1.
    effects.url = _last_value(_GOES_TO, script, known) or effects.url
    effects.action = _last_value(_ACTION, script, known) or effects.action
    for match in _SETS.finditer(script):
        target, value = field_named(page, match[1]), evaluate(match[2] or match[3], known)
        if target is not None and value is not None:
            effects.values[target.get("name") or match[1]], effects.field = value, target
    if depth < _MAX_CALL_DEPTH:
        _follow_calls(page, script, known, effects, depth)


def _follow_calls(page: Page, script: str, known: dict[str, str], effects: _Effects, depth: int) -> None:
    for call in _CALL.finditer(script):
        if function := _function(page, call[1]):
            names, body = function
            given = (evaluate(argument, _globals(page) | known) for argument in _ARGUMENT.findall(call[2]))
            passed = {name: value for name, value in zip(names, given, strict=False) if value is not None}
            _interpret(page, body, _globals(page) | passed, effects, depth + 1)


def _assign(script: str, known: dict[str, str]) -> None:
    for match in _VARIABLE.finditer(script):
        if match[1] not in known and (value := evaluate(match[2], known)) is not None:
            known[match[1]] = value


def _last_value(statement: re.Pattern[str], script: str, known: dict[str, str]) -> str | None:
    values = [evaluate(match[1] or match[2], known) for match in statement.finditer(script)]
    return max(filter(None, reversed(values)), key=lambda value: any(map(str.isdigit, value[-12:])), default=None)


@view
def _globals(page: Page) -> dict[str, str]:
    declared = re.finditer(rf"\b(?:var|let|const)\s+([\w$]+)\s*=\s*({_STRING}|\d+)\s*[;,\n]", script_text(page))
    return {match[1]: match[2].strip("'\"") for match in declared}


def _function(page: Page, name: str) -> tuple[list[str], str] | None:
    """The parameters and body of a function that the page itself defines."""
    text, name = script_text(page), re.escape(name)
    head = re.search(rf"(?:function\s+{name}|\b{name}\s*[:=]\s*function)\s*\(([^()]*)\)\s*\{{", text)
    if not head:
        return None
    depth = 1
    for brace in _BRACES.finditer(text, head.end(), head.end() + _MAX_BODY):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return [part.strip() for part in head[1].split(",")], text[head.end() : brace.start()]
    return None


def _guessed(page: Page, script: str, known: dict[str, str], effects: _Effects) -> dict[str, str]:
    """For a function in a file that we do not fetch: its number goes into the field that is named like a page's."""
    arguments = (evaluate(one, known) for call in _CALL.finditer(script) for one in _ARGUMENT.findall(call[2]))
    number = next((value for value in arguments if value and value.isdecimal()), None)
    fields = list(filter(_is_page_field, page.tree.iter("input")))
    if number is None or not fields or script.strip().startswith("void"):
        return {}
    effects.field = max(fields, key=lambda one: one.get("type", "").lower() == "hidden")
    return {effects.field.get("name", ""): number}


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


def _submitted(page: Page, inside: Element, values: dict[str, str], action: str | None = None) -> Fetch | None:
    form = form_of(page, inside)
    if form is None:
        return None
    return submit(page, form, values, action or inside.get("formaction"), inside.get("formmethod"))
