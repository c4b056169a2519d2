"""A request has its secrets only while it is on the wire, and a reply loses them before anything reads it."""

import logging
from collections import defaultdict

from scrapy import Request
from scrapy.http import Response

from webcrawl.downloading.credentials import Credentials
from webcrawl.downloading.internals import change_in_place
from webcrawl.fetch import Fetch
from webcrawl.inputs.arguments import Arguments
from webcrawl.inputs.secrets import Secrets, secrets_in
from webcrawl.tracking.moves import Start

_ECHOING_HEADERS = ("Location", "Refresh", "Link", "ETag", "Content-Type", "Content-Disposition")


def split_starts(requests: list[Fetch], arguments: Arguments) -> list[tuple[Start, list[Credentials]]]:
    """Requests that differ in nothing but their secrets stay different sites, as two accounts are."""
    keys = [Credentials.split_from(typed)[0].key for typed in requests]
    alike = defaultdict(set)
    for typed, key in zip(requests, keys, strict=True):
        alike[key].add(typed.key)
    return [_split(typed, arguments, has_twin=len(alike[key]) > 1) for typed, key in zip(requests, keys, strict=True)]


def _split(typed: Fetch, arguments: Arguments, *, has_twin: bool) -> tuple[Start, list[Credentials]]:
    secrets = secrets_in(typed)
    request, own = Credentials.split_from(typed, secrets)
    curl = next((curl for curl in arguments.curls if curl.request is typed), None)
    detail, credentials = None, [own]
    if curl and curl.detail:
        detail, for_detail = Credentials.split_from(curl.detail, secrets_in(curl.detail, secrets))
        credentials.append(for_detail)
        secrets += for_detail.secrets
    return Start(typed, request, detail, secrets, arguments.choices_for(typed).name, has_twin), credentials


def secrets_of(request: Request) -> Secrets:
    """All those of its site."""
    return sum((given.secrets for given in request.meta.get("credentials", ())), Secrets())


def keep_out_of_log(secrets: Secrets) -> None:
    """Scrapy's download handlers log the request that is on the wire."""

    def mask(record: logging.LogRecord) -> bool:
        record.msg, record.args = secrets.mask(record.getMessage()), None
        if record.exc_info:
            record.exc_text = secrets.mask(logging.Formatter().formatException(record.exc_info))
        return True

    for handler in logging.getLogger().handlers if secrets else ():
        handler.addFilter(mask)


class SecretsMiddleware:
    """Reads the meta key `credentials`. It changes the request in place: a new one would pass all middlewares again."""

    def process_request(self, request: Request) -> None:
        allowed = (given.secrets for given in request.meta.get("credentials", ()) if given.reach(request.url))
        if secrets := sum(allowed, Secrets()):
            request.meta["masked"] = (request.url, request.body)
            body = secrets.unmask(request.body.decode("utf-8", "surrogateescape"))
            change_in_place(request, secrets.unmask(request.url), body.encode("utf-8", "surrogateescape"))

    def process_response(self, request: Request, response: Response) -> Response:
        was_unmasked = "masked" in request.meta
        _mask_again(request)
        if not (secrets := secrets_of(request)):
            return response
        for name in _ECHOING_HEADERS:
            if values := response.headers.getlist(name):
                response.headers.setlist(name, list(map(secrets.mask_bytes, values)))
        return response.replace(url=request.url) if was_unmasked else response

    def process_exception(self, request: Request, exception: Exception) -> None:
        _mask_again(request)


class EchoMiddleware:
    """Masks the secrets that a reply's body repeats."""

    def process_response(self, request: Request, response: Response) -> Response:
        secrets = secrets_of(request)
        return response.replace(body=secrets.mask_bytes(response.body)) if secrets else response


def _mask_again(request: Request) -> None:
    if masked := request.meta.pop("masked", None):
        change_in_place(request, *masked)
