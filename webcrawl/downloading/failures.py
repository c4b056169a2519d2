"""What went wrong with a request, and what that says of the page or of its host."""

import re
import time
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from enum import Enum, StrEnum, auto
from http.client import responses

from scrapy import exceptions
from scrapy.http import Response

from webcrawl.tracking.actions import Action

CUT_OFF = "the reply was cut off"
TIMED_OUT = "no reply came in time"


class Cause(Enum):
    TRANSIENT = auto()  # worth another try: a time-out, a server error
    THROTTLED = auto()  # the host asks us to slow down
    REFUSED = auto()  # the host does not want us: 403, a CAPTCHA, a login
    FORBIDDEN = auto()  # we may not ask: robots.txt, a private address
    GONE = auto()  # there is no such page
    UNREADABLE = auto()  # there is a page, but we cannot read it


@dataclass
class FetchError(exceptions.IgnoreRequest):
    """`wait` is the pause, in seconds, that the host asked for."""

    cause: Cause
    reason: str
    wait: float | None = None
    action: Action | None = None  # if not the usual one for its cause
    status: int | None = None  # HTTP's

    __hash__ = Exception.__hash__


class FalsePageError(FetchError):
    """Another page came with HTTP 200, in place of a detail page or a story."""


class TlsFault(StrEnum):
    UNTRUSTED = "its TLS certificate is not valid: its issuer is unknown; name the issuer's certificate in `tls`"
    OUT_OF_DATE = "its TLS certificate is not valid: it has expired, or its time has not begun"
    OTHER_HOST = "its TLS certificate is not valid: it is for another host name"
    LEGACY = "its TLS is old or weak; write legacy in `tls`"


_TLS_ACTIONS = {
    TlsFault.UNTRUSTED: Action.GIVE_CERTIFICATE,
    TlsFault.OUT_OF_DATE: Action.AWAIT_CERTIFICATE,
    TlsFault.OTHER_HOST: Action.USE_CERTIFIED_HOST,
    TlsFault.LEGACY: Action.ALLOW_LEGACY_TLS,
}
# OpenSSL's words for a handshake in which the two sides share no version, cipher or signature
_OLD_TLS = re.compile(
    "SSL routines.*(?:unsupported protocol|alert (?:protocol version|handshake failure|insufficient security)"
    "|unsafe legacy renegotiation|key too small|legacy sigalg|wrong signature type|wrong ssl version)"
)
_CAUSES = {401: Cause.REFUSED, 403: Cause.REFUSED, 407: Cause.REFUSED, 408: Cause.TRANSIENT, 412: Cause.REFUSED,
           418: Cause.REFUSED, 429: Cause.THROTTLED, 451: Cause.REFUSED}  # fmt: skip


def failure_in_reply(response: Response) -> FetchError | None:
    status = response.status
    if 200 <= status < 300:
        return None
    cause = _CAUSES.get(status, Cause.TRANSIENT if status >= 500 else Cause.GONE)
    return FetchError(
        cause, f"HTTP {status} {responses.get(status, '')}".strip(), _retry_after(response), status=status
    )


def failure_from(error: BaseException) -> FetchError:
    """The failure that a failed download stands for."""
    if isinstance(error, FetchError):
        return error
    text = " ".join(str(error).split())
    if fault := _tls_fault(text):
        return FetchError(Cause.UNREADABLE, fault.value, action=_TLS_ACTIONS[fault])
    if "size" in text.lower() and isinstance(error, exceptions.DownloadCancelledError | exceptions.IgnoreRequest):
        return FetchError(Cause.UNREADABLE, "it is larger than DOWNLOAD_MAXSIZE")
    if isinstance(error, exceptions.IgnoreRequest | ValueError):  # redirects in a circle, or to a malformed URL
        return FetchError(Cause.GONE, text)
    plain: dict[type[BaseException], str] = {
        exceptions.CannotResolveHostError: "its host name was not found",
        exceptions.DownloadConnectionRefusedError: "the connection was refused",
        exceptions.DownloadTimeoutError: TIMED_OUT,
        exceptions.ResponseDataLossError: CUT_OFF,
        exceptions.DownloadFailedError: "the connection broke",
    }
    return FetchError(Cause.TRANSIENT, plain.get(type(error)) or text[:200] or type(error).__name__)


def _tls_fault(text: str) -> TlsFault | None:
    """Scrapy passes on only the text of a handshake's error."""
    if _OLD_TLS.search(text):
        return TlsFault.LEGACY
    return next((fault for fault in TlsFault if fault in text), None)


def header(response: Response, name: str) -> str:
    return (response.headers.get(name) or b"").decode("latin-1").strip()


def _retry_after(response: Response) -> float | None:
    value = header(response, "Retry-After")
    if value.isdecimal():
        return float(value)
    with suppress(ValueError):
        return max(0.0, parsedate_to_datetime(value).timestamp() - time.time())
    return None
