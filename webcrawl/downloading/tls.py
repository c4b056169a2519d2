"""Verified TLS on every system, and a site's own certificates and old protocols for that site alone."""

from contextlib import suppress
from functools import cached_property, partial
from ipaddress import ip_address
from typing import Any, NamedTuple

import certifi
from OpenSSL import SSL, crypto
from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response
from service_identity import CertificateError, VerificationError
from service_identity.cryptography import verify_certificate_hostname, verify_certificate_ip_address
from twisted.internet.interfaces import IOpenSSLClientConnectionCreator
from twisted.internet.ssl import CertificateOptions, TLSVersion
from twisted.protocols.tls import TLSMemoryBIOProtocol
from twisted.python.failure import Failure
from twisted.web.iweb import IPolicyForHTTPS
from zope.interface import implementer

from webcrawl.downloading.failures import TlsFault
from webcrawl.downloading.internals import handler_with
from webcrawl.inputs.tls import Tls

_LEGACY_CIPHERS = b"ALL:!aNULL:!eNULL:!PSK:!SRP:@SECLEVEL=0"  # any in which the server shows a certificate
_OP_LEGACY_SERVER_CONNECT = 0x4  # allows a server without secure renegotiation

# By OpenSSL's X509_V_ERR numbers. With any other, the chain does not lead to a certificate that we trust.
_FAULTS = {
    9: TlsFault.OUT_OF_DATE,  # CERT_NOT_YET_VALID
    10: TlsFault.OUT_OF_DATE,  # CERT_HAS_EXPIRED
    66: TlsFault.LEGACY,  # EE_KEY_TOO_SMALL
    67: TlsFault.LEGACY,  # CA_KEY_TOO_SMALL
    68: TlsFault.LEGACY,  # CA_MD_TOO_WEAK
}


class SiteTls(NamedTuple):
    """The meta key `tls` of every request that is made for a site with a `tls` cell."""

    site: int
    tls: Tls


class TlsHandler(BaseDownloadHandler):
    """A site with its own TLS has its own pool, so a connection that it accepted is never another site's."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        verifies = crawler.settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES")
        usual = self._handler(Tls()) if verifies else HTTP11DownloadHandler.from_crawler(crawler)
        self._handlers: dict[SiteTls | None, HTTP11DownloadHandler] = {None: usual}

    async def download_request(self, request: Request) -> Response:
        own = request.meta.get("tls")
        if own and own not in self._handlers:
            self._handlers[own] = self._handler(own.tls)
        return await self._handlers[own].download_request(request)

    async def close(self) -> None:
        for handler in self._handlers.values():
            await handler.close()

    def _handler(self, tls: Tls) -> HTTP11DownloadHandler:
        return handler_with(self.crawler, partial(Policy, tls))


@implementer(IPolicyForHTTPS)
class Policy:
    """Twisted's own has no place for OpenSSL's options, and does not say why a certificate failed."""

    def __init__(self, tls: Tls, options: dict[str, Any]) -> None:
        self._tls, self._options = tls, options

    def creatorForNetloc(self, hostname: bytes, port: int) -> "_Connector":
        return _Connector(self.context, hostname.decode("ascii").strip("[]").rstrip("."))

    @cached_property
    def context(self) -> SSL.Context:
        context = _legacy_context() if self._tls.is_legacy else CertificateOptions(**self._options).getContext()
        context.set_default_verify_paths()  # SSL_CERT_FILE, SSL_CERT_DIR, or the system's; Windows has none
        context.load_verify_locations(certifi.where())
        if self._tls.certificates:
            store = context.get_cert_store()
            assert store
            store.set_flags(crypto.X509StoreFlags.PARTIAL_CHAIN)  # they need not be roots
            for certificate in self._tls.certificates:
                store.add_cert(crypto.X509.from_cryptography(certificate))
        return context


def _legacy_context() -> SSL.Context:
    context = CertificateOptions(insecurelyLowerMinimumTo=TLSVersion.TLSv1_0, fixBrokenPeers=True).getContext()
    context.set_cipher_list(_LEGACY_CIPHERS)
    context.set_options(_OP_LEGACY_SERVER_CONNECT)
    return context


@implementer(IOpenSSLClientConnectionCreator)
class _Connector:
    def __init__(self, context: SSL.Context, host: str) -> None:
        self._context, self._host = context, host

    def clientConnectionForTLS(self, tlsProtocol: TLSMemoryBIOProtocol) -> SSL.Connection:
        connection = SSL.Connection(self._context)
        connection.set_app_data(tlsProtocol)  # type: ignore[no-untyped-call, unused-ignore]
        if not _is_address(self._host):
            connection.set_tlsext_host_name(self._host.encode())
        connection.set_verify(SSL.VERIFY_PEER, self._verify)
        return connection

    def _verify(self, connection: SSL.Connection, certificate: crypto.X509, error: int, depth: int, ok: int) -> bool:
        """OpenSSL calls this for each certificate of the chain. The server's own has depth 0."""
        if ok and (depth > 0 or self._is_for_host(certificate)):
            return True
        fault = TlsFault.OTHER_HOST if ok else _FAULTS.get(error, TlsFault.UNTRUSTED)
        connection.get_app_data().failVerification(Failure(SSL.Error(fault.value)))  # type: ignore[no-untyped-call]
        return False

    def _is_for_host(self, certificate: crypto.X509) -> bool:
        verify = verify_certificate_ip_address if _is_address(self._host) else verify_certificate_hostname
        with suppress(VerificationError, CertificateError, ValueError):
            verify(certificate.to_cryptography(), self._host)
            return True
        return False


def _is_address(host: str) -> bool:
    with suppress(ValueError):
        ip_address(host)
        return True
    return False
