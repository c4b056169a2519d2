"""The secrets in a request's URL or body, and the placeholders that stand for them everywhere but on the wire."""

import html
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from urllib.parse import quote, unquote, unquote_plus

from webcrawl.fetch import Fetch
from webcrawl.jsonlists import placeholders
from webcrawl.urls import is_token
from webcrawl.words import pattern

_MIN_UNIQUE = 12  # characters; a shorter value may occur in a page by chance, so it is masked only after its name
_TOKEN_LENGTH = 20  # from which `is_token` takes a value for random
_RANDOM = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[!-~]{8,}|(?=.*[A-Z].*[A-Z])(?=.*[a-z])[!-~]{16,}|[A-Za-z\d]{20,}|\d{16,}")
_BASE64 = re.compile(r"(?=.*\d)(?=.*[A-Z])[A-Za-z\d+/]{24,}=*")
_BEARER = re.compile(
    r"eyJ[\w-]{6,}\.[\w-]{6,}\.[\w-]*|(?<=[Bb]earer )[!-~]{12,}|\b(?:sk|ghp|glpat|xox[bp])[_-](?=[\w-]*\d)[\w-]{20,}",
    re.ASCII,
)
_PAIR = re.compile(r"(?:^|[?&;#])([^?&;#=\s\"]+)=([^&#]*?)(?=[&#]|$|[;?][\w.-]+=)")
_JSON_MEMBER = re.compile(r'"([^"\\]+)"\s*:\s*\[?\s*("(?:[^"\\]|\\.)*"|\d+)')
_PART = re.compile(r'\bname="([^"]+)"\r?\n(?:[^\r\n]+\r?\n)*\r?\n([^\r\n]*)')
_AFTER_NAME = r'(?:\]|%5D)?(?:=|%3D|\\*"\s*:\s*\[?\s*\\*"|%22%3A%22|\\*"(?:\r?\n|\\r|\\n)+)'


@dataclass(frozen=True)
class Secret:
    """`in_url` is the value as a URL or a form writes it."""

    name: str
    value: str = field(repr=False)
    in_url: str = field(repr=False)
    is_number: bool = False  # in JSON, where its placeholder needs quotes
    placeholder: str = ""

    @property
    def in_json(self) -> str:
        return json.dumps(self.value)[1:-1]

    @cached_property
    def _written(self) -> re.Pattern[bytes]:
        """The value in any spelling, as group 2."""
        forms = dict.fromkeys([self.value, unquote(self.in_url)])
        value = "|".join([re.escape(self.in_url), *("".join(map(_spellings, form)) for form in forms)])
        if len(self.value) >= _MIN_UNIQUE:
            return re.compile(f"()({value})".encode())
        name = f"(?:{re.escape(self.name)}|{re.escape(quote(self.name))})"
        return re.compile(rf"({name}{_AFTER_NAME})({value})(?![\w-])".encode())

    def mask(self, data: bytes) -> bytes:
        placeholder = self.placeholder.encode()
        if self.is_number:
            member = rf'("{re.escape(self.name)}"\s*:\s*\[?\s*){self.value}\b'
            data = re.sub(member.encode(), rb'\1"' + placeholder + b'"', data)
        return self._written.sub(rb"\g<1>" + placeholder, data)


@dataclass(frozen=True)
class Secrets:
    found: tuple[Secret, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.found)

    def __add__(self, other: "Secrets") -> "Secrets":
        return Secrets(tuple(dict.fromkeys(self.found + other.found)))

    def mask_bytes(self, data: bytes) -> bytes:
        for secret in sorted(self.found, key=lambda secret: -len(secret.value)):
            data = secret.mask(data)
        return data

    def mask(self, text: str) -> str:
        return self.mask_bytes(text.encode("utf-8", "surrogatepass")).decode("utf-8", "surrogatepass")

    def mask_request(self, fetch: Fetch) -> Fetch:
        return replace(fetch, url=self.mask(fetch.url), body=self.mask(fetch.body))

    def unmask(self, text: str) -> str:
        """A URL, a body or a request's key, with each value written as its place requires."""
        is_json, is_multipart = bool(_JSON_MEMBER.search(text)), bool(_PART.search(text))
        for secret in sorted(self.found, key=lambda secret: -len(secret.placeholder)):
            if secret.is_number:
                text = text.replace(f'"{secret.placeholder}"', secret.value)
            if is_multipart or is_json:
                text = text.replace(f"={secret.placeholder}", f"={secret.in_url}")
            value = secret.value if is_multipart else secret.in_json if is_json else secret.in_url
            text = text.replace(secret.placeholder, value)
        return text


def secrets_in(fetch: Fetch, beside: Secrets | None = None) -> Secrets:
    """A value that is one of `beside` gets the same placeholder, and any other a new one."""
    known = {secret.value: secret.placeholder for secret in beside.found} if beside else {}
    found = []
    for secret in (*_in_pairs(fetch.url), *_in_body(fetch.body), *_by_shape("", fetch.url.partition("?")[0])):
        if not (secret.value.startswith("SECRET-") or placeholders(Fetch(secret.value))):
            placeholder = known.setdefault(secret.value, _placeholder(secret, set(known.values())))
            found.append(replace(secret, placeholder=placeholder))
    return Secrets(tuple(dict.fromkeys(found)))


def without_secrets(text: str) -> str:
    """A URL, or a message that quotes some."""
    return sum((secrets_in(Fetch(word.rstrip("',"))) for word in text.split()), Secrets()).mask(text)


def _placeholder(secret: Secret, taken: set[str]) -> str:
    stem = f"SECRET-{re.sub(r'[^A-Za-z0-9_]', '', secret.name) or 'value'}"
    if is_token(secret.name, secret.in_url):  # it is no part of a request's key, so its placeholder must be none
        stem = f"{stem}-0".ljust(_TOKEN_LENGTH, "0")
    return next(name for n in count(1) if (name := stem if n == 1 else f"{stem}-{n}") not in taken)


def _spellings(sign: str) -> str:
    """A pattern for one character as a URL, a URL within a URL, JSON or HTML may write it."""
    if sign.isascii() and sign.isalnum():
        return sign
    percent = "".join(f"%(?:25)?{byte:02x}" for byte in sign.encode("utf-8", "replace"))
    plain = [html.escape(sign), json.dumps(sign)[1:-1], f"\\{sign}", *["+"] * (sign == " "), sign]
    numbered = rf"\\u{ord(sign):04x}|&#0*{ord(sign)};|&#x0*{ord(sign):x};"
    return f"(?i:{percent}|{numbered}|{'|'.join(map(re.escape, dict.fromkeys(plain)))})"


def _in_body(body: str) -> Iterable[Secret]:
    if parts := _PART.findall(body):
        return (secret for name, value in parts for secret in _in_field(name, value, quote(value, safe="")))
    return _in_json(body) if body.lstrip().startswith(("{", "[")) else _in_pairs(body)


def _in_pairs(text: str) -> Iterator[Secret]:
    for name, written in _PAIR.findall(text):
        yield from _in_field(unquote_plus(name), unquote_plus(written), written)


def _in_json(text: str) -> Iterator[Secret]:
    """It is not parsed whole, since a detail request's placeholders may make it invalid."""
    for name, written in _JSON_MEMBER.findall(text):
        try:
            value = str(json.loads(written, strict=False))
        except ValueError:
            value = written.strip('"')
        for secret in _in_field(name, value, quote(value, safe="", errors="replace")):
            yield replace(secret, is_number=written.isdecimal())


def _in_field(name: str, value: str, in_url: str) -> Iterator[Secret]:
    name = name.rstrip("[]").rpartition("[")[2].rpartition(".")[2]
    plain = re.sub(r"[_-]", "", name.lower())
    is_named = pattern("secrets", "secret").fullmatch(plain)
    if not value or (pattern("secrets", "position").fullmatch(plain) and not is_named):
        return
    is_random = _RANDOM.fullmatch(value) or _BASE64.fullmatch(in_url)  # its + may not have been escaped
    if is_named or (is_random and pattern("secrets", "secret_if_random").fullmatch(plain)):
        yield Secret(name, value, in_url)
    elif value.lstrip().startswith(("{", "[")):
        yield from _in_json(value)
    elif "?" in value:
        yield from _in_pairs(value)
    else:
        yield from _by_shape(name, value)


def _by_shape(name: str, text: str) -> Iterator[Secret]:
    return (Secret(name, value, quote(value, safe="")) for value in _BEARER.findall(text))
