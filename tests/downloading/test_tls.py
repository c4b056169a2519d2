"""Loopback servers with certificates of our own making, all in one crawl."""

import ssl
from contextlib import ExitStack
from datetime import UTC, datetime

import certifi
import pytest
import trustme
from cryptography import x509
from OpenSSL import SSL, crypto

from demo.commands import crawl_command, run
from demo.server import Reply, serve
from demo.sites.notices import make_notices
from demo.sites.plain import PlainSite
from demo.sites.scripted import ScriptedSite
from webcrawl.downloading.failures import TlsFault, failure_from
from webcrawl.downloading.tls import Policy
from webcrawl.errors import InputError
from webcrawl.inputs.starts import read_urls_file
from webcrawl.inputs.tls import Tls
from webcrawl.tracking.actions import Action

pytestmark = pytest.mark.filterwarnings("ignore:ssl.TLSVersion")

PUBLIC, PRIVATE = trustme.CA(), trustme.CA()  # SSL_CERT_FILE names the first
INTERMEDIATE, PRIVATE_INTERMEDIATE = PUBLIC.create_child_ca(), PRIVATE.create_child_ca()


def server_context(issuer, host="127.0.0.1", *, version=None, ciphers=None, **dates):
    """It sends its own certificate, and no intermediate."""
    context, issued = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), issuer.issue_cert(host, **dates)
    with trustme.Blob(issued.private_key_pem.bytes() + issued.cert_chain_pems[0].bytes()).tempfile() as file:
        context.load_cert_chain(file)
    if version:
        context.minimum_version = context.maximum_version = version
        context.set_ciphers(ciphers or "ALL:@SECLEVEL=0")
    return context


def styled(request):
    if request.path == "/a.css":
        return Reply(".old { display: none }", content_type="text/css")
    reply = PlainSite(make_notices(5))(request)
    return Reply(reply.content + b'<link rel="stylesheet" href="/a.css">') if request.path == "/list" else reply


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    """By the name of each row: its `site` item, and the paths that its server was asked for."""
    folder, old = tmp_path_factory.mktemp("tls"), ssl.TLSVersion.TLSv1
    for name, authority in {"public": PUBLIC, "private": PRIVATE, "issuer": PRIVATE_INTERMEDIATE}.items():
        authority.cert_pem.write_to_path(folder / f"{name}.pem")
    (folder / "中间.cer").write_bytes(ssl.PEM_cert_to_DER_cert(INTERMEDIATE.cert_pem.bytes().decode()))
    past = {"not_before": datetime(2001, 1, 1, tzinfo=UTC), "not_after": datetime(2002, 1, 1, tzinfo=UTC)}
    servers = [  # rows that share a server would share its connections, were there one pool
        (server_context(PUBLIC), {"usual": "", "usual, with a file": "private.pem"}),
        (server_context(PRIVATE), {"private": "private.pem", "private, bare": "", "private, legacy": "legacy"}),
        (server_context(INTERMEDIATE), {"no chain": "中间.cer", "no chain, bare": ""}),
        (server_context(PRIVATE_INTERMEDIATE), {"issuer alone": "issuer.pem"}),
        (server_context(PUBLIC, version=old), {"old": "Legacy", "old, bare": ""}),
        (server_context(PUBLIC, version=ssl.TLSVersion.TLSv1_1), {"less old": "legacy"}),
        (server_context(PRIVATE, version=old), {"both": "legacy; private.pem", "both, one given": "private.pem"}),
        (server_context(PRIVATE, "other.example"), {"other host": "legacy; private.pem"}),
        (server_context(PUBLIC, "other.example"), {"other host, bare": ""}),
        (server_context(PRIVATE, **past), {"expired": "private.pem"}),
    ]
    lines, asked = ["name,url,tls"], {}
    with ExitStack() as stack:
        for context, rows in servers:
            server = stack.enter_context(serve(styled, context))
            lines += (f'"{name}",{server.url}/list?site={n},"{cell}"' for n, (name, cell) in enumerate(rows.items()))
            asked |= dict.fromkeys(rows, server.requests)
        (folder / "sites.csv").write_text("\n".join(lines), encoding="utf-8")
        command = crawl_command(urls_file=folder / "sites.csv", types="record")
        outcome = run(command, SSL_CERT_FILE=str(folder / "public.pem"))
    assert "Traceback" not in outcome.stderr
    return {site["site"]: (site, {request.path for request in asked[site["site"]]}) for site in outcome.of("site")}


@pytest.mark.parametrize(
    "name", ["usual", "usual, with a file", "private", "no chain", "issuer alone", "old", "less old", "both"]
)
def test_a_site_is_read_with_its_robots_txt_and_style_sheet(name, crawled):
    site, paths = crawled[name]
    assert site["status"] == "ok"
    assert paths >= {"/robots.txt", "/list", "/a.css"}


@pytest.mark.parametrize(
    ("name", "fault", "action"),
    [
        ("private, bare", TlsFault.UNTRUSTED, Action.GIVE_CERTIFICATE),
        ("private, legacy", TlsFault.UNTRUSTED, Action.GIVE_CERTIFICATE),
        ("no chain, bare", TlsFault.UNTRUSTED, Action.GIVE_CERTIFICATE),
        ("old, bare", TlsFault.LEGACY, Action.ALLOW_LEGACY_TLS),
        ("both, one given", TlsFault.LEGACY, Action.ALLOW_LEGACY_TLS),
        ("other host", TlsFault.OTHER_HOST, Action.USE_CERTIFIED_HOST),
        ("other host, bare", TlsFault.OTHER_HOST, Action.USE_CERTIFIED_HOST),
        ("expired", TlsFault.OUT_OF_DATE, Action.AWAIT_CERTIFICATE),
    ],
)
def test_a_refusal_says_what_to_do_and_no_other_row_lifts_it(name, fault, action, crawled):
    site, _ = crawled[name]
    assert (site["status"], site["pages"], site["reason"], site["action"]) == ("down", 0, fault, action)


@pytest.mark.usefixtures("chromium")
def test_the_browsers_requests_have_the_sites_tls(tmp_path):
    PRIVATE.cert_pem.write_to_path(tmp_path / "ca.pem")
    with serve(ScriptedSite(make_notices(8)), server_context(PRIVATE, "localhost")) as server:
        (tmp_path / "sites.csv").write_text(f"url,tls\n{server.url.replace('127.0.0.1', 'localhost')}/list,ca.pem")
        outcome = run(crawl_command(urls_file=tmp_path / "sites.csv", types="record"))
    assert (outcome.site["status"], len(outcome.of("record"))) == ("ok", 8)


def test_there_are_roots_where_the_system_has_none(monkeypatch, tmp_path):
    monkeypatch.setattr(SSL.Context, "set_default_verify_paths", lambda context: None)
    monkeypatch.setattr(certifi, "where", lambda: str(tmp_path / "roots.pem"))
    PUBLIC.cert_pem.write_to_path(tmp_path / "roots.pem")
    issued = x509.load_pem_x509_certificate(INTERMEDIATE.cert_pem.bytes())
    context = Policy(Tls(), {}).context
    chain = crypto.X509StoreContext(
        context.get_cert_store(), crypto.X509.from_cryptography(issued)
    ).get_verified_chain()
    assert len(chain) == 2


@pytest.mark.parametrize("is_legacy", [False, True])
def test_only_legacy_allows_a_server_without_secure_renegotiation(is_legacy):
    assert bool(Policy(Tls(is_legacy=is_legacy), {}).context.set_options(0) & 0x4) == is_legacy


def test_an_error_that_only_mentions_a_certificate_is_no_tls_fault():
    assert failure_from(ValueError("bad URL: /certificate")).reason == "bad URL: /certificate"


@pytest.mark.parametrize(
    ("cell", "message"), [("off", "cannot be read .* write legacy, or"), ("sites.csv", "holds no certificate")]
)
def test_a_bad_cell_is_refused_by_its_line(cell, message, tmp_path):
    (tmp_path / "sites.csv").write_text(f"url,tls\nhttps://example.org/,{cell}")
    with pytest.raises(InputError, match=f"line 2: tls: .*{message}"):
        read_urls_file(tmp_path / "sites.csv")
