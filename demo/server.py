"""Serving a sample site on loopback. A site is a function from a request to a reply."""

import ssl
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass(frozen=True)
class Request:
    """`target` is the path with its query, or a whole URL when the site stands in for a proxy."""

    target: str
    method: str = "GET"
    body: bytes = b""
    headers: dict[str, str] = field(default_factory=dict)  # names in lower case

    @property
    def path(self) -> str:
        return urlsplit(self.target).path

    def query(self, encoding: str = "utf-8") -> dict[str, str]:
        return dict(parse_qsl(urlsplit(self.target).query, keep_blank_values=True, encoding=encoding))

    def form(self, encoding: str = "utf-8") -> dict[str, str]:
        return dict(parse_qsl(self.body.decode("ascii"), keep_blank_values=True, encoding=encoding))


@dataclass(frozen=True)
class Reply:
    """A body given as text is sent as UTF-8."""

    body: str | bytes = ""
    status: int = 200
    content_type: str = "text/html; charset=utf-8"
    headers: dict[str, str] = field(default_factory=dict)

    @property
    def content(self) -> bytes:
        return self.body.encode() if isinstance(self.body, str) else self.body


NOT_FOUND = Reply("<h1>Not found</h1>", 404)

Site = Callable[[Request], Reply]


@dataclass(frozen=True)
class Served:
    url: str  # without a final slash
    requests: list[Request]


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


@contextmanager
def serve(site: Site, tls: ssl.SSLContext | None = None) -> Iterator[Served]:
    """Serve the site on a free port until the block ends, and keep the requests that it gets."""
    requests: list[Request] = []

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def handle(self) -> None:
            with suppress(ConnectionError, ssl.SSLError):  # a crawler may hang up, or be killed
                super().handle()

        def do_GET(self) -> None:
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            request = Request(self.path, self.command, body, {k.lower(): v for k, v in self.headers.items()})
            requests.append(request)
            reply = site(request)
            self.send_response(reply.status)
            usual = {"Content-Type": reply.content_type, "Content-Length": str(len(reply.content))}
            for name, value in (usual | reply.headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply.content)

        def do_POST(self) -> None:
            self.do_GET()

        def log_message(self, format: str, *args: object) -> None:
            pass

    with _Server(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield Served(f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}", requests)
        finally:
            server.shutdown()
