"""The `tls` cell of a site's row: certificates to trust for that site, and whether it may use old protocols."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from webcrawl.errors import InputError
from webcrawl.text.normalize import fold

if TYPE_CHECKING:
    from cryptography.x509 import Certificate

MAX_FILE_BYTES = 4 * 1024 * 1024

_LEGACY = "legacy"


@dataclass(frozen=True)
class Tls:
    certificates: "tuple[Certificate, ...]" = ()
    is_legacy: bool = False


def read_tls(cell: str, folder: Path) -> Tls:
    """`legacy`, a file whose path starts from `folder`, or several of these with semicolons between them."""
    entries = [entry.strip().strip('"') for entry in re.split("[;；]", cell) if entry.strip()]
    files = [folder / Path(entry).expanduser() for entry in entries if fold(entry) != _LEGACY]
    return Tls(tuple(one for file in files for one in _certificates_in(file)), is_legacy=len(files) < len(entries))


def _certificates_in(path: Path) -> "list[Certificate]":
    from cryptography import x509

    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        way_out = f"write {_LEGACY}, or the name of a file of certificates"
        raise InputError(f"tls: {path} cannot be read ({error.strerror}); {way_out}") from None
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"tls: {path} is over the limit of {MAX_FILE_BYTES:,} bytes; name a file of certificates")
    try:
        is_pem = b"-----BEGIN" in content
        return x509.load_pem_x509_certificates(content) if is_pem else [x509.load_der_x509_certificate(content)]
    except (ValueError, x509.InvalidVersion):
        raise InputError(f"tls: {path} holds no certificate; save it as PEM or DER (.pem, .crt or .cer)") from None
