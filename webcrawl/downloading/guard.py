"""A public site's link or redirect never leads to a private address."""

from ipaddress import IPv6Address, ip_address

from ada_url import URL
from scrapy import Request
from scrapy.exceptions import CannotResolveHostError
from scrapy.utils.defer import maybe_deferred_to_future
from twisted.internet.error import DNSLookupError

from webcrawl.downloading.failures import Cause, FetchError


class AddressGuard:
    """Lets a request reach a private address only if the user gave it, or a page at a private address led to it.

    The request's `source` meta key holds the URL of that page. Behind a proxy, names are the proxy's to resolve.
    """

    def __init__(self) -> None:
        self._private: set[str] = set()  # the private hosts that were rightly reached

    async def process_request(self, request: Request) -> None:
        host = _hostname(request.url)
        if not _is_private(host if request.meta.get("proxy") else await _address(host)):
            return
        source = request.meta.get("redirect_urls", [request.meta.get("source")])[-1]
        if source and (origin := _hostname(source)) not in self._private and not _is_private(origin):
            raise FetchError(Cause.FORBIDDEN, f"a public site may not lead to the private address {host}")
        self._private.add(host)


def _hostname(url: str) -> str:
    """The host in its one true spelling: 0x7f.1 and 2130706433 are both 127.0.0.1."""
    return str(URL(url).hostname).strip("[]").rstrip(".")


async def _address(host: str) -> str:
    """The address that the download will use, since it asks the same caching resolver."""
    from twisted.internet import reactor

    try:
        return host if ":" in host else await maybe_deferred_to_future(reactor.resolve(host))  # type: ignore[arg-type]
    except DNSLookupError as error:
        raise CannotResolveHostError(host) from error


def _is_private(host: str) -> bool:
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    if isinstance(address, IPv6Address) and address.ipv4_mapped:
        address = address.ipv4_mapped
    return not address.is_global
