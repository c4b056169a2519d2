"""Requests that a browser copied "as cURL", for bash or for Windows' cmd. They are parsed, never run."""

import re
from base64 import b64encode
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

from webcrawl.errors import InputError
from webcrawl.fetch import FORM_TYPE, Fetch
from webcrawl.inputs.shells import words_of
from webcrawl.inputs.spreadsheets import read_text
from webcrawl.inputs.starts import read_start_url
from webcrawl.jsonlists import placeholders

# We say who we are, and make our own connection and conditions.
_NOT_COPIED = re.compile(
    r"user-agent|sec-.*|host|content-length|connection|accept-encoding|if-.*|te|priority|range|proxy-.*|authority|",
    re.IGNORECASE,
)
_MAX_COMMANDS = 2  # the list, and one detail
_DATA = ("-d", "--data", "--data-raw", "--data-binary", "--data-ascii", "--data-urlencode", "--json")
_HEADERS = {"-b": "Cookie", "--cookie": "Cookie", "-e": "Referer", "--referer": "Referer", "-A": "", "--user-agent": ""}
_WITH_VALUE = (*_DATA, *_HEADERS, "-H", "--header", "-X", "--request", "--url", "-u", "--user")
_FLAGS = re.compile(r"--(?:compressed|insecure|location|globoff|silent|get|http[\d.]+|path-as-is)|-[kLgsSivG]+")
_START = re.compile(r"^[ \t]*(?:\$ )?curl(?:\.exe)?(?=\s)", re.IGNORECASE | re.MULTILINE)
_JOINERS = (";", "&", "&&")  # between the commands of "Copy all"


@dataclass(frozen=True)
class CurlFile:
    request: Fetch = field(repr=False)
    detail: Fetch | None = field(default=None, repr=False)


def read_curl(path: Path) -> CurlFile:
    text = re.sub(r"\r\n?", "\n", read_text(path))
    commands = _START.split(text)[1:]
    if not 1 <= len(commands) <= _MAX_COMMANDS:
        way_out = "in the browser's network panel choose Copy as cURL (bash), for the list and at most one detail"
        raise InputError(f"{path} has {len(commands) or 'no'} curl commands; {way_out}")
    try:
        request, *details = [_request(words_of(command)) for command in commands]
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None
    if details and not placeholders(details[0]):
        raise InputError(f"{path}: in the second request, write the column's name in place of the row's value: {{id}}")
    return CurlFile(request, *details)


def _request(words: list[str]) -> Fetch:
    options = _options(words)
    url, headers = _url(options), _headers(options)
    data = [_data(name, value) for name, value in options if name in _DATA]
    if data and _values(options, "-G", "--get"):
        url, data = f"{url}{'&' if '?' in url else '?'}{'&'.join(data)}", []
    if body := "&".join(data):
        headers.setdefault("Content-Type", "application/json" if _values(options, "--json") else FORM_TYPE)
    return Fetch(url, _method(options, default="POST" if data else "GET"), _with_line_ends(body, headers), headers)


def _with_line_ends(body: str, headers: dict[str, str]) -> str:
    """Those of a multipart body are CRLF, which cmd cannot spell."""
    is_multipart = headers.get("Content-Type", "").lower().startswith("multipart/")
    return body.replace("\n", "\r\n") if is_multipart and "\r" not in body else body


def _values(options: list[tuple[str, str]], *names: str) -> list[str]:
    return [value for name, value in options if name in names]


def _url(options: list[tuple[str, str]]) -> str:
    urls = _values(options, "--url")
    if len(urls) != 1:
        raise InputError(f"a curl command must have one URL, and this has {len(urls)}")
    # Brackets and braces are patterns to curl, so browsers escape them.
    return read_start_url(re.sub(r"\\([\[\]{}])", r"\1", urls[0]))


def _method(options: list[tuple[str, str]], default: str) -> str:
    method = next(iter(_values(options, "-X", "--request")), default).upper()
    if method not in ("GET", "POST"):
        raise InputError(f"a crawl only reads, with GET or POST, and this request is a {method}")
    return method


def _options(words: list[str]) -> list[tuple[str, str]]:
    options, rest = [], (word for word in words if word not in _JOINERS)
    for word in rest:
        if word in _WITH_VALUE:
            options.append((word, next(rest, "")))
        elif word[:2] in _WITH_VALUE:
            options.append((word[:2], word[2:]))
        elif word.startswith("-") and not _FLAGS.fullmatch(word):
            raise InputError(f"curl's option {word.partition('=')[0]} is not supported; leave it out")
        else:
            options.append((word, "") if word.startswith("-") else ("--url", word))
    return options


def _headers(options: list[tuple[str, str]]) -> dict[str, str]:
    headers = {}
    for option, value in options:
        name = _HEADERS.get(option, "")
        if option in ("-H", "--header"):
            name, _, value = value.partition(":")
        elif option in ("-u", "--user"):
            name, value = "Authorization", f"Basic {b64encode(value.encode()).decode()}"
        if value.strip() and not _NOT_COPIED.fullmatch(name.strip()):
            headers[name.strip().title()] = " ".join(value.split())
    return headers


def _data(option: str, value: str) -> str:
    if value.startswith("@") and option != "--data-raw":
        raise InputError(f"{option} names a file; put the data itself there")
    if option != "--data-urlencode":
        return value
    name, sign, content = value.partition("=")
    return f"{name}={quote(content, safe='')}" if sign else quote(value, safe="")
