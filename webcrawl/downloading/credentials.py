"""What belongs to one host stays with it, through redirects too: its delay, and the user's headers and cookies."""

from base64 import b64encode
from dataclasses import dataclass, field, replace
from typing import Self
from urllib.parse import unquote, urlsplit

from scrapy import Request
from scrapy.crawler import Crawler

from webcrawl.fetch import Fetch
from webcrawl.inputs.secrets import Secrets, secrets_in
from webcrawl.paging.parameters import is_paging_header
from webcrawl.urls import host_of


def _is_public(name: str, value: str) -> bool:
    return name == "Content-Type" or is_paging_header(name, value)


@dataclass(frozen=True)
class Credentials:
    """The headers and the secrets that the user gave for one host. They are never stored or logged."""

    url: str
    headers: dict[str, str]
    secrets: Secrets = field(default_factory=Secrets)

    def __repr__(self) -> str:
        return f"<Credentials for {host_of(self.url)}>"

    @classmethod
    def split_from(cls, fetch: Fetch, secrets: Secrets | None = None) -> tuple[Fetch, Self]:
        """The request without its credentials, and those. `secrets` are by default all that its URL and body have."""
        secrets = secrets_in(fetch) if secrets is None else secrets
        headers = {name.title(): value for name, value in fetch.headers.items()}
        public = {name: headers.pop(name) for name, value in list(headers.items()) if _is_public(name, value)}
        url, parts = fetch.url, urlsplit(fetch.url)
        if parts.username is not None:
            login = f"{unquote(parts.username)}:{unquote(parts.password or '')}"
            headers.setdefault("Authorization", f"Basic {b64encode(login.encode()).decode()}")
            url = url.replace(parts.netloc, host_of(url), 1)
        fetch = secrets.mask_request(replace(fetch, url=url, headers=public))
        return fetch, cls(fetch.url, headers, secrets)

    def reach(self, url: str) -> bool:
        return host_of(url) == host_of(self.url) and (url.startswith("https:") or self.url.startswith("http:"))


class CredentialsMiddleware:
    """Reads the meta keys `site`, and `credentials`, of which the first that fits the request's host is used."""

    def __init__(self) -> None:
        self._filled_jars: set[tuple[int, str]] = set()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls()

    def process_request(self, request: Request) -> None:
        meta = request.meta
        host = meta["download_slot"] = host_of(request.url)
        if "site" not in meta:
            return
        for name in meta.pop("added_headers", ()):
            request.headers.pop(name, None)
        # A jar for each site, since servers keep the place in a list in the session.
        meta["cookiejar"] = meta["site"]
        credentials = next((given for given in meta["credentials"] if given.headers and given.reach(request.url)), None)
        if credentials is None:
            return
        headers = dict(credentials.headers)
        if cookies := headers.pop("Cookie", None):
            jar = meta["cookiejar"] = (meta["site"], host)
            if jar not in self._filled_jars:  # only once, for the server may renew them
                pairs = (pair.strip().partition("=") for pair in cookies.split(";"))
                request.cookies = [{"name": name, "value": value, "path": "/"} for name, _, value in pairs if name]
        request.headers.update(headers)
        meta["added_headers"] = list(headers)

    def process_response(self, request: Request, response: object) -> object:
        if request.cookies and "site" in request.meta:
            self._filled_jars.add(request.meta["cookiejar"])
        return response
