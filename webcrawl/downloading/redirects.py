"""Redirects that Scrapy does not follow: the `Refresh` header, and a page that is only a script which leads on."""

import re

from scrapy import Request
from scrapy.downloadermiddlewares.redirect import BaseRedirectMiddleware
from scrapy.http import Response
from scrapy.settings import BaseSettings

from webcrawl.dom.visible import text_of
from webcrawl.downloading.failures import failure_in_reply, header
from webcrawl.page import Page
from webcrawl.text.normalize import byte_size
from webcrawl.urls import without_fragment

_MAX_BODY = 8192  # bytes of a page that only leads on
_MAX_TEXT = 200  # bytes of what it says meanwhile
_MAX_LINKS = 2
_REFRESH = re.compile(r"""(\d+)[\d.]*\s*[;,\s]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.IGNORECASE)
_COMMENT = re.compile(r"/\*.*?\*/|(?:^|(?<=[\s;{}]))//[^\n]*", re.DOTALL)
_VALUE = r"""(?:\\?["'`](?P<url>[^"'`\n]*?)\\?["'`]|(?P<name>[\w$]+))(?=[ \t]*(?:[;,)}"'\r\n]|$))"""
_GOES = r"(?<![\w$])(?<!var )location(?:(?:\.href)?\s*=(?!=)|\.(?:replace|assign)\s*\()\s*"
_GOES_TO = re.compile(_GOES + _VALUE)
_FUNCTION = re.compile(r"function\s+([\w$]+)|([\w$]+)(?<!onload)\s*=\s*function")
_TIMER = re.compile(r"set(?:Timeout|Interval)")
_DELAY = re.compile(r",\s*(\d+)\s*\)")  # in milliseconds
_CONDITION = re.compile(r"\b(?:if|switch|catch)\s*\(|&&|\|\|")
# What depends on the visitor is for a browser. A script that sets a cookie may be a check for robots.
_NEEDS_VISITOR = re.compile(r"navigator|screen\.|innerWidth|cookie|Storage|click|submit|confirm\(|fetch\(|ajax|XMLHttp")
_QUOTED_ADDRESS = re.compile(r"""(["'])[^"'\s()]*\1""")


class PageRedirectMiddleware(BaseRedirectMiddleware):
    """Only for the frontier's own requests: the browser runs its pages' scripts itself."""

    enabled_setting = "METAREFRESH_ENABLED"

    def __init__(self, settings: BaseSettings) -> None:
        super().__init__(settings)
        self._max_delay = settings.getint("METAREFRESH_MAXDELAY")

    def process_response(self, request: Request, response: Response) -> Request | Response:
        if "task" not in request.meta or request.meta.get("dont_redirect") or failure_in_reply(response):
            return response
        url = refresh_target(response, self._max_delay) or _script_target_in(response, self._max_delay)
        if url is None or without_fragment(url) == without_fragment(response.url):
            return response
        return self._redirect(self._redirect_request_using_get(request, response, url), request, "page redirect")


def refresh_target(response: Response, max_delay: float) -> str | None:
    refresh = _REFRESH.match(header(response, "Refresh"))
    return Page("", response.url).link(refresh[2]) if refresh and float(refresh[1]) < max_delay else None


def _script_target_in(response: Response, max_delay: float) -> str | None:
    if len(response.body) > _MAX_BODY or b"location" not in response.body:
        return None
    return script_target(Page.decode(response.body, response.url, header(response, "Content-Type")), max_delay)


def script_target(page: Page, max_delay: float) -> str | None:
    """Where a page with nothing of its own sends every visitor. The script is read, and never run."""
    if not page.text.lstrip().startswith("<"):
        return None
    scripts = page.document.xpath("//script/text() | //body/@onload")
    code = _COMMENT.sub("", "\n".join(scripts))
    targets = {_address(match, code) for match in _GOES_TO.finditer(code)}
    if len(targets) != 1 or not _always_runs(_QUOTED_ADDRESS.sub("''", code), code, max_delay) or _has_content(page):
        return None
    return page.link(targets.pop())


def _address(goes_to: re.Match[str], code: str) -> str | None:
    url = goes_to["url"]
    if name := goes_to["name"]:
        values = list(re.finditer(rf"(?<![\w$.]){re.escape(name)}\s*\+?=(?!=)\s*(?:{_VALUE})?", code))
        url = values[0]["url"] if len(values) == 1 else None
    return url.replace("\\/", "/") if url and "${" not in url else None


def _always_runs(statements: str, code: str, max_delay: float) -> bool:
    """`statements` is the code without its addresses. A countdown is the one condition that always comes true."""
    is_timed = bool(_TIMER.search(statements))
    is_late = is_timed and any(float(delay) >= max_delay * 1000 for delay in _DELAY.findall(statements))
    is_conditional = bool(_CONDITION.search(statements)) and not is_timed
    never_called = any(code.count(named or assigned) == 1 for named, assigned in _FUNCTION.findall(statements))
    return not (is_late or is_conditional or never_called or _NEEDS_VISITOR.search(statements))


def _has_content(page: Page) -> bool:
    has_rows_or_form = next(page.tree.iter("li", "form", "iframe"), None) is not None
    return has_rows_or_form or byte_size(text_of(page.tree)) > _MAX_TEXT or len(page.tree.findall(".//a")) > _MAX_LINKS
